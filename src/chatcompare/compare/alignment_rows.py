"""An alignment comparison's token rows and passages."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from chatcompare.arrays import Bools, Ints, or_none, pick, where
from chatcompare.chat.timing import Timing, WordTimes
from chatcompare.compare.columns import Columns
from chatcompare.compare.modes import TIMING_STATES
from chatcompare.compare.passages import Places, gather_passages, written_texts
from chatcompare.compare.results import Passage, pieces
from chatcompare.compare.token_rows import RowFrame

LARGEST_SHOWN = 20

_STATE_NAMES = list(TIMING_STATES)


class WordTiming(Struct, gc=False, omit_defaults=True):
    state: str
    start_ms: int | None = None
    end_ms: int | None = None
    wor_slots: int | None = None
    main_words: int | None = None
    mismatches: int | None = None


class TimedToken(Struct, gc=False):
    left_speaker: str | None
    right_speaker: str | None
    utterance: int
    token: int
    text: str
    left_timing: WordTiming
    right_timing: WordTiming
    start_delta_ms: int | None
    end_delta_ms: int | None
    left_line: int | None
    right_line: int | None


class TimeChange(Struct, gc=False):
    differences: tuple[str, ...]
    left_at: int | None
    right_at: int | None
    text: str
    left_timing: WordTiming
    right_timing: WordTiming


class Times:
    """One side's times. For each column: `states`, `bounds_ms` (starts, ends), `out_of_order`."""

    def __init__(self, word_times: WordTimes, words: Ints, columns: Columns) -> None:
        self._word_times = word_times
        self._utterances = word_times.utterances.take(words)
        self.states = word_times.states.take(words)
        self.is_timed = self.states == Timing.TIMED
        self.bounds_ms = np.stack(
            (word_times.starts_ms.take(words), word_times.ends_ms.take(words))
        )
        timed = where(self.is_timed)
        goes_back = (np.diff(self.bounds_ms.take(timed, 1)) < 0).any(0)
        self.out_of_order = np.zeros(len(words), np.bool_)
        self.out_of_order[timed[1:]] = goes_back & (np.diff(columns.pair_at.take(timed)) == 0)

    def fields(self, chosen: slice | Ints) -> tuple[list[str], list[int | None], list[int | None]]:
        untimed = ~self.is_timed[chosen]
        starts, ends = self.bounds_ms[:, chosen]
        return (
            pick(_STATE_NAMES, self.states[chosen]),
            or_none(starts, untimed),
            or_none(ends, untimed),
        )

    def timings(self, chosen: slice | Ints, fields: Sequence[list[Any]] = ()) -> list[WordTiming]:
        timings = list(map(WordTiming, *(fields or self.fields(chosen))))
        states, utterances, counts = self.states[chosen], self._utterances[chosen], self._word_times
        for index in where(states >= Timing.WOR_TIER_DRIFTED).tolist():
            timing, utterance = timings[index], utterances[index]
            if states[index] == Timing.WOR_TIER_DRIFTED:
                timing.wor_slots = int(counts.slot_counts[utterance])
                timing.main_words = int(counts.word_counts[utterance])
            else:
                timing.mismatches = int(counts.mismatches[utterance])
        return timings


_REASONS = ("timing_state", "start", "end", "left_order", "right_order")
_REASON_SETS = [
    tuple(reason for bit, reason in enumerate(_REASONS) if code >> bit & 1)
    for code in range(1 << len(_REASONS))
]


class AlignmentRows:
    def __init__(self, columns: Columns, left: Times, right: Times) -> None:
        self._columns = columns
        self._left, self._right = left, right
        self._frame = RowFrame(columns)
        side = columns.sides[0]
        self._last: tuple[slice | None, list[list[Any]]] = None, []
        self._texts = pick(side.transcript.lexicon.folded.values, side.forms.take(columns.left))
        self._untimed: Bools = ~(left.is_timed & right.is_timed)
        self._deltas = np.abs(right.bounds_ms - left.bounds_ms)

    def _fields(self, piece: slice) -> list[list[Any]]:
        """Each side's state, start and end, then both deltas. CSV and JSON both ask for them."""
        if self._last[0] != piece:
            deltas = (or_none(each[piece], self._untimed[piece]) for each in self._deltas)
            self._last = piece, [*self._left.fields(piece), *self._right.fields(piece), *deltas]
        return self._last[1]

    def csv(self, span: slice, start: str) -> Iterator[str]:
        for piece in pieces(span):
            texts = self._frame.text_cells(self._texts[piece])
            yield self._frame.csv(start, piece, texts, _plain_cells(self._fields(piece)))

    def tokens(self, span: slice) -> Iterator[list[TimedToken]]:
        for piece in pieces(span):
            fields = self._fields(piece)
            timings = self._left.timings(piece, fields[:3]), self._right.timings(piece, fields[3:6])
            yield list(
                map(
                    TimedToken,
                    *self._frame.fields(piece, self._texts[piece], *timings, *fields[6:]),
                )
            )

    def _notable_deltas(self, threshold_ms: int) -> Bools:
        """Those above the threshold and, so that a small shift is seen too, a file's largest."""
        deltas = self._deltas * ~self._untimed
        notable: Bools = deltas > threshold_ms
        for start, end in pairwise(self._columns.file_bounds.tolist()):
            of_file = deltas[:, start:end]
            larger = of_file.max(0, initial=0)
            if np.count_nonzero(larger > threshold_ms) < LARGEST_SHOWN:
                largest = (-larger).argsort(kind="stable")[:LARGEST_SHOWN]
                notable[:, start + largest] |= of_file[:, largest] > 0
        return notable

    def passages(self, threshold_ms: int) -> list[list[Passage]]:
        left, right = self._left, self._right
        # A state that holds for a whole utterance is shown once, at its first word.
        worst = np.maximum(left.states, right.states)
        is_first = self._columns.sides[0].places.take(self._columns.left) == 0
        odd_state = (left.states != right.states) | (worst >= Timing.WOR_TIER_DRIFTED)
        reasons = (
            odd_state & (is_first | (worst == Timing.UNALIGNED)),
            *self._notable_deltas(threshold_ms),
            left.out_of_order,
            right.out_of_order,
        )
        codes = np.packbits(reasons, axis=0, bitorder="little")[0]
        chosen = where(codes)

        def changes(left_at: Places, right_at: Places) -> list[Struct]:
            return list(
                map(
                    TimeChange,
                    pick(_REASON_SETS, codes.take(chosen)),
                    left_at,
                    right_at,
                    pick(self._texts, chosen),
                    left.timings(chosen),
                    right.timings(chosen),
                )
            )

        return gather_passages(self._columns, chosen, written_texts, changes)


def _plain_cells(fields: list[list[Any]]) -> list[str]:
    """CSV for rows of integers, None and state names. The JSON encoder formats numbers fastest."""
    encoded = msgspec.json.encode(list(zip(*fields, strict=True)))
    return encoded[2:-2].translate(None, b'"').replace(b"null", b"").decode().split("],[")
