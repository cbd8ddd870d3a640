"""A transcript's words as arrays: their usual reading, and where there are others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, where
from chatcompare.compare.readings.choices import Choices

NO_WORD = -1


class Track(NamedTuple):
    """A row of tokens, or one side of an alignment, where NO_WORD marks an empty place."""

    positions: Ints
    forms: Ints
    flags: Ints
    speakers: Ints

    def take(self, indices: Ints) -> Track:
        """A copy of these entries. An index of NO_WORD gives an empty place."""
        missing = where(indices == NO_WORD)
        columns = [
            each.take(indices) if len(each) else np.empty(len(indices), each.dtype) for each in self
        ]
        for column, empty in zip(columns, (NO_WORD, NO_WORD, 0, NO_WORD), strict=True):
            column[missing] = empty
        return Track(*columns)

    @staticmethod
    def chained(tracks: Sequence[Track]) -> Track:
        if len(tracks) == 1:
            return tracks[0]
        return Track(*map(np.concatenate, zip(*tracks, strict=True)))


class Words(NamedTuple):
    """The usual reading of a side, with its optional words, in file order."""

    track: Track
    choices: Ints  # For each token: NO_CHOICE, CONTINUED, or the choice in `table` that it begins.
    imposed: Bools  # Its place, such as inside a retrace, makes each of its readings optional.
    table: Choices

    def only(self, kept: Bools) -> Words:
        track = Track(*(each[kept] for each in self.track))
        return Words(track, self.choices[kept], self.imposed[kept], self.table)
