"""Finds the time that speakers share, and then the errors that a speaker map leaves."""

from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, bounds_of, ending_in, gaps, ranges
from chatcompare.compare.diarize.segments import Segments, Voices

NOBODY = -1


class Errors(NamedTuple):
    """One speaker wrong in one segment, with the span of each side or `NOBODY`.

    Missed speech has no right span, a false alarm has no left one, and confusion has both.
    """

    segments: Ints
    left: Ints
    right: Ints


class Meetings:
    """Each left speaker with each right speaker who speaks in the same segment."""

    def __init__(self, segments: Segments) -> None:
        self.segments = segments
        self.voices = left, right = segments.voices(0), segments.voices(1)
        order, bounds = segments.together(right.segments)
        sizes = gaps(bounds).take(left.segments)
        self._entries = (
            np.arange(len(sizes)).repeat(sizes),
            order.take(ranges(bounds.take(left.segments), sizes)),
        )
        self._speakers = left.speakers.take(self._entries[0]), right.speakers.take(self._entries[1])

        # The files' matrices are kept in one array, row after row.
        on_left, on_right = segments.sides
        self._shapes = gaps(on_left.speaker_bounds), gaps(on_right.speaker_bounds)
        rows = bounds_of(self._shapes[1].take(on_left.file_of_speaker))
        first_columns = on_right.speaker_bounds.take(on_left.file_of_speaker)
        cells = (rows[:-1] - first_columns).take(self._speakers[0]) + self._speakers[1]
        self._shared = segments.time_by(cells, left.segments.take(self._entries[0]), int(rows[-1]))
        self._matrix_bounds = rows.take(on_left.speaker_bounds)

    def shared_ms(self, file: int) -> Ints:
        """A row for each left speaker of the file, and a column for each right one."""
        cells = self._shared[self._matrix_bounds[file] : self._matrix_bounds[file + 1]]
        return cells.reshape(self._shapes[0][file], self._shapes[1][file])

    def errors(self, left_rows: Ints, right_rows: Ints) -> Errors:
        """Partners have the same row, and a speaker who is not scored has `NOBODY`."""
        agrees = left_rows.take(self._speakers[0]) == right_rows.take(self._speakers[1])
        left, right = (
            _wrong(voices, entries[agrees], rows != NOBODY)
            for voices, entries, rows in zip(
                self.voices, self._entries, (left_rows, right_rows), strict=True
            )
        )
        # Within a segment, the first wrong speaker of each side are confused, then the second.
        left_order, left_bounds = self.segments.together(left.segments)
        right_order, right_bounds = self.segments.together(right.segments)
        confused = np.minimum(gaps(left_bounds), gaps(right_bounds))
        opposite = np.full(len(left.spans), NOBODY)
        taken = right_order.take(ranges(right_bounds[:-1], confused))
        opposite[left_order.take(ranges(left_bounds[:-1], confused))] = taken
        alarms = right.select(np.delete(np.arange(len(right.spans)), taken))
        return Errors(
            np.append(left.segments, alarms.segments),
            np.append(left.spans, np.full(len(alarms.spans), NOBODY)),
            np.append(ending_in(right.spans, NOBODY).take(opposite), alarms.spans),
        )


def _wrong(voices: Voices, agreeing: Ints, is_scored: Bools) -> Voices:
    is_wrong = is_scored.take(voices.speakers)
    is_wrong[agreeing] = False
    return voices.select(is_wrong)


def kinds_of(errors: Errors) -> Ints:
    """Indices into `ERROR_KINDS`."""
    kinds: Ints = (errors.right != NOBODY) * (1 + (errors.left != NOBODY))
    return kinds
