"""Lines up two transcribers' words, whoever they say is speaking."""

from functools import cached_property

import numpy as np

from chatcompare.arrays import Bools, Ints, gaps, places_in_runs, where
from chatcompare.compare.coding.realigning import with_more_words
from chatcompare.compare.coding.ties import least_differing
from chatcompare.compare.coding.tokens import (
    BLANK,
    DISFLUENT,
    EDGE,
    FLUENT,
    UNINTELLIGIBLE,
    UNTRANSCRIBED,
    Pairs,
    SideTokens,
)
from chatcompare.compare.readings.matching import MatchedWords


def pair_in_order(left: Ints, right: Ints) -> Pairs:
    """Indices that pair the first of each key with the other side's first, and so on."""
    left_order, right_order = left.argsort(kind="stable"), right.argsort(kind="stable")
    left, right = left.take(left_order), right.take(right_order)
    partners = right.searchsorted(left) + places_in_runs(left)
    exists = partners < right.searchsorted(left, "right")
    return np.stack((left_order[exists], right_order.take(partners[exists])))


class LinedUp:
    """`anchors` are the tokens that both sides have, with the edges, and `shared` are without.

    The others lie in *gaps*, each numbered by the anchor before it. There they are `opposite` a
    different token, or else `alone`.
    """

    def __init__(self, matched: MatchedWords, *, disfluent_words_count: bool) -> None:
        blind = matched.blind
        left = SideTokens(matched.speech[0], blind.left, matched.pairs[0])
        right = SideTokens(matched.speech[1], blind.right, matched.pairs[1])
        self.sides = left, right
        self.last_counted_type = DISFLUENT if disfluent_words_count else FLUENT
        anchors = np.sort(
            [np.append(side.edges, side.of_columns[blind.is_equal]) for side in self.sides],
            kind="stable",
        )
        on_left, on_right = with_more_words(self.sides, anchors)
        on_right = least_differing(right, on_right, left, on_left)
        self.anchors = np.stack((least_differing(left, on_left, right, on_right), on_right))
        self.shared = self.anchors[:, left.types.take(self.anchors[0]) != EDGE]
        self.opposite, self.alone = self._pair_the_rest()

    def _in_gaps(self, side: int) -> Ints:
        is_free = self.sides[side].types != BLANK
        is_free[self.anchors[side]] = False
        return where(is_free)

    def _gaps_of(self, side: int, tokens: Ints) -> Ints:
        numbers: Ints = self.anchors[side].searchsorted(tokens) - 1
        return numbers

    def _pair_the_rest(self) -> tuple[Pairs, list[Ints]]:
        """Within each gap, and as far as possible within the same utterance of it."""
        tokens = [self._in_gaps(0), self._in_gaps(1)]
        types = [side.types.take(each) for side, each in zip(self.sides, tokens, strict=True)]
        is_word = [each <= self.last_counted_type for each in types]
        is_unclear = [each == UNINTELLIGIBLE for each in types]
        numbers = [self._gaps_of(k, each) for k, each in enumerate(tokens)]
        parts = [self._parts(k, tokens[k], numbers[k]) for k in (0, 1)]
        is_free = [np.ones(len(each), np.bool_) for each in tokens]
        found = []
        for keys, wanted in (
            (parts, [each == UNTRANSCRIBED for each in types]),
            (parts, is_unclear),
            (parts, is_word),
            (parts, [is_unclear[0], is_word[1]]),
            (parts, [is_word[0], is_unclear[1]]),
            (numbers, is_word),
        ):
            chosen = [where(wanted[k] & is_free[k]) for k in (0, 1)]
            pairs = pair_in_order(keys[0].take(chosen[0]), keys[1].take(chosen[1]))
            for k in (0, 1):
                is_free[k][chosen[k].take(pairs[k])] = False
            found.append(np.stack([tokens[k].take(chosen[k].take(pairs[k])) for k in (0, 1)]))
        return np.hstack(found), [tokens[k][is_free[k]] for k in (0, 1)]

    def _parts(self, side: int, tokens: Ints, numbers: Ints) -> Ints:
        """Keys that are equal for tokens in corresponding utterances of one gap.

        These are the utterance before the gap, the one after it and those in between, which
        correspond one by one if the sides have as many.
        """
        first, last = (self.anchor_slots.take(numbers + step, axis=1) for step in (0, 1))
        spans, places = last - first, self.sides[side].slots.take(tokens) - first[side]
        uneven = np.where(places == spans[side], 2, 1) * (places > 0)
        width = max(len(each) for each in self.sides) + 2
        keys: Ints = numbers * width + np.where(spans[0] == spans[1], places, uneven)
        return keys

    @cached_property
    def anchor_slots(self) -> Pairs:
        return self.slots_of(self.anchors)

    def slots_of(self, pairs: Pairs) -> Pairs:
        return np.stack([self.sides[k].slots.take(pairs[k]) for k in (0, 1)])

    def types_of(self, pairs: Pairs) -> Pairs:
        return np.stack([self.sides[k].types.take(pairs[k]) for k in (0, 1)])

    @cached_property
    def written_words(self) -> Pairs:
        """`shared`, with a word that both sides write as one but is several tokens given once."""
        is_new = np.ones(self.shared.shape[1], np.bool_)
        left, right = (gaps(self.sides[k].positions.take(self.shared[k])) for k in (0, 1))
        is_new[1:] = (left != 0) | (right != 0)
        return self.shared[:, is_new]

    def is_untranscribed_opposite(self, side: int, tokens: Ints) -> Bools:
        """Whether the other side has `www` in the gap of each of these tokens."""
        marks = where(self.sides[1 - side].types == UNTRANSCRIBED)
        return np.isin(self._gaps_of(side, tokens), self._gaps_of(1 - side, marks))
