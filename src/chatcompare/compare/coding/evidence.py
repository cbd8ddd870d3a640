"""Turns the differences that were found into passages."""

from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from chatcompare.arrays import Ints, ending_in, pick, where
from chatcompare.compare.coding.findings import Differences
from chatcompare.compare.coding.tokens import EDGE, Pairs
from chatcompare.compare.coding.words import LinedUp
from chatcompare.compare.columns import NO_TOKEN
from chatcompare.compare.passages import Codes, Places, gather_passages
from chatcompare.compare.results import Change, Passage
from chatcompare.compare.sides import Tokens


def passages_of(words: LinedUp, differences: Sequence[Differences]) -> list[list[Passage]]:
    """For each pair of files."""
    tokens = np.hstack([each.tokens for each in differences])
    sizes = [each.tokens.shape[1] for each in differences]
    columns = _Columns(words, tokens)
    order = columns.differences
    kinds = pick([each.kind for each in differences], np.arange(len(sizes)).repeat(sizes)[order])
    of_utterances = np.repeat([each.of_utterances for each in differences], sizes).take(order)
    vocabulary = words.sides[0].transcript.lexicon.folded.values

    def described(k: int, places: Places) -> tuple[Places, Codes, Codes]:
        texts: Codes = [*pick(vocabulary, words.sides[k].forms.take(tokens[k].take(order)))]
        for index in where(of_utterances | (tokens[k].take(order) == NO_TOKEN)).tolist():
            places[index] = texts[index] = None
        values = chain.from_iterable(
            each.values[k] if each.values else repeat(None, size)
            for each, size in zip(differences, sizes, strict=True)
        )
        return places, texts, pick(list(values), order)

    def changes(left_at: Places, right_at: Places) -> list[Change]:
        left, right = described(0, left_at), described(1, right_at)
        return list(
            map(Change, kinds, left[0], right[0], left[1], right[1], left[2], right[2], strict=True)
        )

    def texts(side: Tokens, tokens: Ints) -> list[str]:
        return pick(vocabulary, side.forms.take(tokens))

    return gather_passages(columns, columns.chosen, texts, changes)


class _Columns:
    """A column for each difference and for the shared words around it, with no edges.

    `chosen` are the columns of the differences, and `differences` says which each one is.
    """

    def __init__(self, words: LinedUp, differing: Pairs) -> None:
        self._words = words
        left, right = words.sides
        # A token that only the right has goes after the anchor before it.
        by_right = words.anchors[1].searchsorted(differing[1]) - 1
        is_placed = differing[0] != NO_TOKEN
        before = np.where(is_placed, words.anchors[0].searchsorted(differing[0]) - 1, by_right)
        is_near = np.zeros(words.anchors.shape[1], np.bool_)
        is_near[before] = is_near[before + 1] = True
        near = words.anchors[:, is_near & (left.types.take(words.anchors[0]) != EDGE)]
        keys = np.append(near[0], np.where(is_placed, differing[0], words.anchors[0].take(before)))
        tokens = np.hstack((near, differing))
        order = np.lexsort((tokens[1], keys))
        self.chosen = where(order >= near.shape[1])
        self.differences = order.take(self.chosen) - near.shape[1]

        self.pair_at = left.files_of(keys.take(order))
        self.file_bounds: Ints = self.pair_at.searchsorted(np.arange(len(left.edges)))
        tokens = tokens[:, order]
        on_left, on_right = np.where(tokens == NO_TOKEN, NO_TOKEN, tokens - self.pair_at - 1)
        self.tokens = on_left, on_right
        self._said = [where(side.types != EDGE) for side in words.sides]
        one, other = (
            Tokens(side.transcript, side.positions.take(said), side.forms.take(said))
            for side, said in zip((left, right), self._said, strict=True)
        )
        self.sides = one, other

    def speakers_at(self, columns: Ints, anchors: tuple[Ints, Ints]) -> tuple[Codes, Codes]:
        left, right = (
            pick(
                [*side.codes, None], ending_in(side.speaker_of_row, -1).take(side.slot_rows[slots])
            )
            for side, said, tokens in zip(self._words.sides, self._said, anchors, strict=True)
            # A missing anchor leads to the first edge, which has no speaker.
            for slots in [side.slots.take(ending_in(said, 0).take(tokens))]
        )
        return left, right
