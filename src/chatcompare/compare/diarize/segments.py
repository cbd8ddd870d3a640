"""Cuts recordings into segments, within which nothing begins or ends on either side."""

from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, bounds_of, count_values, gaps, ranges, where
from chatcompare.compare.diarize.options import DiarizeOptions
from chatcompare.compare.diarize.turns import Turns

# Each left speaker of a segment meets each right one, so the work grows as their product.
MAX_MEETINGS_PER_TURN = 32
_FREE_MEETINGS = 100_000


class Voices(NamedTuple):
    """An entry for each speaker of one side in each scored segment, in the order of its spans."""

    segments: Ints
    spans: Ints
    speakers: Ints

    def select(self, chosen: Ints | Bools) -> Voices:
        return Voices(*(each[chosen] for each in self))


class Segments:
    """The recordings lie end to end on one clock, each from its offset.

    Segment i runs from `edges[i]` to `edges[i + 1]`. `scored_ms` is its length, or 0.
    """

    def __init__(self, left: Turns, right: Turns, options: DiarizeOptions) -> None:
        self.sides = left, right
        self._lengths = np.maximum(left.extents_ms()[1], right.extents_ms()[1])
        self.offsets = bounds_of(self._lengths + 1)
        spans = [self.on_clock(each.files, *each.spans[1:]) for each in self.sides]
        windows, collars = self._windows(), self._collars(options.collar_ms)
        times = np.concatenate([*spans, windows, collars], axis=1).ravel()
        self.edges = count_values(np.append(times, self.offsets))[0]
        self.file_bounds = self.edges.searchsorted(self.offsets)
        self.files = np.arange(len(self._lengths)).repeat(gaps(self.file_bounds))

        self._spans = [self.edges.searchsorted(each) for each in spans]
        on_left, on_right = map(self._depth, self._spans)
        in_scope = self._depth(self.edges.searchsorted(windows)) > 0
        self.out_of_scope_ms = [  # Of speaker time, for each side and file.
            np.add.reduceat(depth * gaps(self.edges) * ~in_scope, self.file_bounds[:-1])
            for depth in (on_left, on_right)
        ]
        is_scored = in_scope & (self._depth(self.edges.searchsorted(collars)) == 0)
        if options.skip_overlap:
            is_scored &= on_left < 2

        meetings = np.add.reduceat((on_left + 1) * (on_right + 1), self.file_bounds[:-1])
        turns = np.bincount(np.append(left.files, right.files), minlength=len(meetings))
        self.is_crowded: Bools = meetings > MAX_MEETINGS_PER_TURN * turns + _FREE_MEETINGS
        self.lacks_bullets = left.lacks_bullets | right.lacks_bullets
        self._is_compared = ~(self.is_crowded | self.lacks_bullets)
        self.scored_ms = gaps(self.edges) * (is_scored & self._is_compared.take(self.files))

    def on_clock(self, files: Ints, starts_ms: Ints, ends_ms: Ints) -> Ints:
        """A row of starts and a row of ends, kept within their recordings."""
        within = np.clip(np.stack((starts_ms, ends_ms)), 0, self._lengths.take(files))
        times: Ints = within + self.offsets.take(files)
        return times

    def voices(self, side: int) -> Voices:
        turns, (firsts, ends) = self.sides[side], self._spans[side]
        sizes = (ends - firsts) * self._is_compared.take(turns.files)
        segments = ranges(firsts, sizes)
        scored = where(self.scored_ms.take(segments))
        spans = np.arange(len(sizes)).repeat(sizes).take(scored)
        return Voices(segments.take(scored), spans, turns.spans.speakers.take(spans))

    def time_by(self, owners: Ints, segments: Ints, count: int) -> Ints:
        """The scored time of these segments, added up for each of `count` owners."""
        totals = np.zeros(count, np.int64)
        np.add.at(totals, owners, self.scored_ms.take(segments))
        return totals

    def together(self, segments: Ints) -> tuple[Ints, Ints]:
        """The order that sorts entries by segment, and where each segment's then begin."""
        sizes = np.bincount(segments, minlength=len(self.files))
        return segments.argsort(kind="stable"), bounds_of(sizes)

    def _windows(self) -> Ints:
        of_files = zip(self.sides[0].transcript.windows_ms, self._lengths.tolist(), strict=True)
        rows = [
            (file, *window)
            for file, (windows, length) in enumerate(of_files)
            for window in ([(0, length)] if windows is None else windows)
        ]
        return self.on_clock(*np.array(rows, np.int64).reshape(-1, 3).T)

    def _collars(self, collar_ms: int) -> Ints:
        if not collar_ms:
            return np.empty((2, 0), np.int64)
        left = self.sides[0]
        speakers, starts, ends = left.spans.joined()
        files, boundaries = np.tile(left.file_of_speaker.take(speakers), 2), np.append(starts, ends)
        return self.on_clock(files, boundaries - collar_ms, boundaries + collar_ms)

    def _depth(self, stretches: Ints) -> Ints:
        """How many of these stretches, given by their edges, cover each segment."""
        begun, ended = (np.bincount(each, minlength=len(self.edges)) for each in stretches)
        depth: Ints = (begun - ended).cumsum()[:-1]
        return depth
