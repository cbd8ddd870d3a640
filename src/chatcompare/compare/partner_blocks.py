"""Makes each speaker pair's columns from an alignment that may have ignored speakers."""

import numpy as np

from chatcompare.arrays import Bools, Ints, gaps, run_bounds, where
from chatcompare.compare.columns import NO_TOKEN, Block
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair


class PartnerBlocks:
    """`partners` has each left token's right token, if any. `is_taken` is by right token."""

    def __init__(self, left: Side, partners: Ints, is_taken: Bools) -> None:
        self._left, self._partners, self._is_taken = left, partners, is_taken
        has_partner = partners != NO_TOKEN
        # For each right token, the file order of the left word that begins in it.
        self._left_order = np.full(len(is_taken), NO_TOKEN)
        self._left_order[partners[has_partner]] = left.order[has_partner]

    def of(self, pair: SpeakerPair) -> list[Block]:
        """The pair's left words with their partners, and its right words that have none."""
        lefts = np.arange(pair.on_left.start, pair.on_left.stop)
        alone = where(~self._is_taken[pair.on_right])
        follows = np.maximum.accumulate(self._left_order[pair.on_right]).take(alone)
        places = self._left.order[pair.on_left].searchsorted(follows, "right")
        on_left = np.insert(lefts, places, NO_TOKEN)
        on_right = np.insert(self._partners[pair.on_left], places, alone + pair.on_right.start)
        if not len(on_left):
            return []
        continues = _continues(on_left) & _continues(on_right)
        bounds = run_bounds(np.concatenate(([0], (~continues).cumsum())))
        starts = bounds[:-1]
        columns = on_left.take(starts), on_right.take(starts), gaps(bounds)
        return list(zip(*(each.tolist() for each in columns), strict=True))


def _continues(tokens: Ints) -> Bools:
    """Whether each column but the first can be in one block with the column before."""
    is_missing = tokens == NO_TOKEN
    continues: Bools = np.where(is_missing[:-1], is_missing[1:], gaps(tokens) == 1)
    return continues
