"""Which utterance of one side is which of the other."""

from collections.abc import Sequence

import numpy as np

from chatcompare.arrays import Ints, count_values, where
from chatcompare.compare.coding.tokens import FLUENT, UNINTELLIGIBLE, UNTRANSCRIBED, Pairs
from chatcompare.compare.coding.words import LinedUp, pair_in_order


def match_utterances(words: LinedUp) -> Pairs:
    """The slots of the matched utterances, in the left's order."""
    pairs = np.hstack((words.anchors, words.opposite))
    # A disfluent word that the other side lacks says nothing of where the utterance belongs.
    alone = [
        side.per_slot(tokens[side.types.take(tokens) == FLUENT])
        for side, tokens in zip(words.sides, words.alone, strict=True)
    ]
    sizes = [words.sides[k].per_slot(pairs[k]) + alone[k] for k in (0, 1)]
    by_words = _by_words(words, pairs, sizes, alone)
    matched = np.hstack((by_words, _by_position(words, by_words, sizes)))
    matched = matched[:, words.sides[0].slot_utterances.take(matched[0]) >= 0]
    return matched[:, matched[0].argsort()]


def _by_words(words: LinedUp, pairs: Pairs, sizes: Sequence[Ints], alone: Sequence[Ints]) -> Pairs:
    """Those of which each has over half of its words opposite the other's, and the edges."""
    width = len(sizes[1])
    left, right = words.slots_of(pairs)
    keys, types = left * width + right, words.types_of(pairs)
    cells, opposite = count_values(keys)
    slots = np.stack(np.divmod(cells, width))
    is_matched = np.ones(len(cells), np.bool_)
    for k in (0, 1):
        # One `xxx` may stand for several words.
        takes_the_rest = np.isin(cells, keys[types[1 - k] == UNINTELLIGIBLE])
        found = opposite + takes_the_rest * alone[k].take(slots[k])
        is_matched &= 2 * found > sizes[k].take(slots[k])
    slots = slots[:, is_matched]
    for k in (0, 1):
        slots = slots[:, np.bincount(slots[k]).take(slots[k]) == 1]
    return slots


def _by_position(words: LinedUp, matched: Pairs, sizes: Sequence[Ints]) -> Pairs:
    """Those with no words, between the same matched neighbours.

    Where one side has more of them there, a speaker's own are paired first. One with `www`
    may stand for any speech, so it matches only its like.
    """
    slots = [where(each == 0) for each in sizes]
    between = [
        2 * np.sort(matched[k]).searchsorted(slots[k])
        + (side.per_slot(side.types == UNTRANSCRIBED).take(slots[k]) > 0)
        for k, side in enumerate(words.sides)
    ]
    left, right = (np.bincount(each, minlength=2 * matched.shape[1]) for each in between)
    rows = len(words.sides[0].speaker_of_row)
    keys = [
        between[k] * rows + (left != right).take(between[k]) * side.slot_rows.take(slots[k])
        for k, side in enumerate(words.sides)
    ]
    first = pair_in_order(*keys)
    rest = [np.delete(np.arange(len(slots[k])), first[k]) for k in (0, 1)]
    second = pair_in_order(between[0].take(rest[0]), between[1].take(rest[1]))
    return np.stack([slots[k].take(np.append(first[k], rest[k].take(second[k]))) for k in (0, 1)])
