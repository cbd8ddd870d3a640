"""An alignment of two sides: each column has a token of one side or of both."""

from collections.abc import Mapping
from itertools import accumulate, chain

import numpy as np

from chatcompare.arrays import Bools, Ints, ending_in, pick, ranges, slices
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair

NO_TOKEN = -1

# Where a run of columns starts on the left and on the right (or NO_TOKEN), and its length.
Block = tuple[int, int, int]


class Columns:
    """For each column: the `left` and `right` token, and the index of its speaker pair.

    `bounds` says where each speaker pair's columns start, and `file_bounds` each pair of files'.
    `is_blind` says of each pair of files whether its words were aligned ignoring speakers.
    """

    def __init__(
        self,
        sides: tuple[Side, Side],
        pairs: list[list[SpeakerPair]],
        blocks: list[list[Block]],
        is_blind: list[bool],
    ) -> None:
        """`pairs` has a list for each pair of files, and `blocks` one for each speaker pair."""
        self.sides, self.is_blind = sides, is_blind
        self.pairs = list(chain.from_iterable(pairs))
        numbers = np.fromiter(chain.from_iterable(chain.from_iterable(blocks)), np.intp)
        left_starts, right_starts, sizes = numbers.reshape(-1, 3).T
        self.left = _tokens(left_starts, sizes)
        self.right = _tokens(right_starts, sizes)
        pair_sizes = [sum([block[2] for block in of_pair]) for of_pair in blocks]
        self.pair_at: Ints = np.arange(len(self.pairs)).repeat(pair_sizes)
        self.bounds = np.array([0, *accumulate(pair_sizes)])
        self.first_pairs = np.array([0, *accumulate(map(len, pairs))])
        self.file_bounds: Ints = self.bounds.take(self.first_pairs)

    def __len__(self) -> int:
        return len(self.left)

    @property
    def tokens(self) -> tuple[Ints, Ints]:
        return self.left, self.right

    def right_speakers(self, columns: Ints, tokens: Ints) -> Ints:
        """Who says these right tokens or, for a missing one, the column's pair's right speaker.

        Where speakers were ignored, a word's own may not be the left speaker's partner.
        """
        right = self.sides[1]
        paired = [
            file.first_speaker + list(file.spans).index(pair.right)
            if pair.right in file.spans
            else NO_TOKEN
            for file, pairs in zip(right.files, slices(self.pairs, self.first_pairs), strict=True)
            for pair in pairs
        ]
        own = right.bounds.searchsorted(tokens, "right") - 1
        return np.where(tokens == NO_TOKEN, np.take(paired, self.pair_at.take(columns)), own)

    def speakers_at(
        self, columns: Ints, anchors: tuple[Ints, Ints]
    ) -> tuple[list[str | None], list[str | None]]:
        pairs = pick(self.pairs, self.pair_at.take(columns))
        right = [pair.right for pair in pairs]
        if any(self.is_blind):
            right = pick([*self.sides[1].codes, None], self.right_speakers(columns, anchors[1]))
        return [pair.left for pair in pairs], right

    def of_file(self, index: int) -> slice:
        return slice(*self.file_bounds[index : index + 2].tolist())

    def counts(self, values: Mapping[str, Ints | Bools]) -> list[list[dict[str, int]]]:
        """For each pair of files and each of its speaker pairs, the sums of its columns' values."""
        sums = np.zeros((len(values), len(self.pairs)), np.int64)
        filled = self.bounds[:-1] < self.bounds[1:]
        starts = self.bounds[:-1][filled]
        for row, each in zip(sums, values.values(), strict=True):
            row[filled] = np.add.reduceat(each, starts, dtype=np.int64)
        named = [dict(zip(values, row, strict=True)) for row in sums.T.tolist()]
        return slices(named, self.first_pairs)


def _tokens(starts: Ints, sizes: Ints) -> Ints:
    tokens = ranges(starts, sizes)
    tokens[(starts == NO_TOKEN).repeat(sizes)] = NO_TOKEN
    return tokens


def of_tokens(values: Ints, tokens: Ints, missing: int = 0) -> Ints:
    """Each token's value, or `missing` for NO_TOKEN."""
    return ending_in(values, missing).take(tokens)
