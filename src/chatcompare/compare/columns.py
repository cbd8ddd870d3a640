"""An alignment of two sides: each column has a token of one side or of both."""

from functools import cached_property
from itertools import accumulate

import numpy as np

from chatcompare.arrays import Ints, ending_in, ranges
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair

NO_TOKEN = -1

# Where a run of columns starts on the left and on the right (or NO_TOKEN), and its length.
Block = tuple[int, int, int]


class Columns:
    """For each column: the `left` and `right` token, and the index of its speaker pair."""

    def __init__(
        self, sides: tuple[Side, Side], pairs: list[SpeakerPair], blocks: list[list[Block]]
    ) -> None:
        self.sides = sides
        self.pairs = pairs
        joined = [block for of_pair in blocks for block in of_pair]
        left_starts, right_starts, sizes = np.array(joined, np.intp).reshape(-1, 3).T
        self.left = _tokens(left_starts, sizes)
        self.right = _tokens(right_starts, sizes)
        pair_sizes = [sum([block[2] for block in of_pair]) for of_pair in blocks]
        self.pair_at = np.arange(len(pairs)).repeat(pair_sizes)
        self.bounds: list[int] = [0, *accumulate(pair_sizes)]

    def __len__(self) -> int:
        return len(self.left)

    @property
    def tokens(self) -> tuple[Ints, Ints]:
        return self.left, self.right

    @cached_property
    def spans(self) -> list[slice]:
        return list(map(slice, self.bounds, self.bounds[1:]))


def _tokens(starts: Ints, sizes: Ints) -> Ints:
    tokens = ranges(starts, sizes)
    tokens[(starts == NO_TOKEN).repeat(sizes)] = NO_TOKEN
    return tokens


def of_tokens(values: Ints, tokens: Ints, missing: int = 0) -> Ints:
    """Each token's value, or `missing` for NO_TOKEN."""
    return ending_in(values, missing).take(tokens)
