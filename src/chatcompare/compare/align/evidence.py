"""What `align` shows of each word: its row of the token table, and the passages that differ."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
from msgspec import Struct

from chatcompare import tables
from chatcompare.arrays import Bools, Ints, or_none, pick, where
from chatcompare.chat.timing import Timing, WordTimes
from chatcompare.compare.align.figures import TIMING_STATES, TOKEN_COLUMNS
from chatcompare.compare.columns import Columns
from chatcompare.compare.passages import Places, gather_passages, written_texts
from chatcompare.compare.results import Change, Passage
from chatcompare.compare.token_table import token_tables

LARGEST_SHOWN = 20

_STATE_NAMES = list(TIMING_STATES)
_REASONS = ("timing_state", "start", "end", "left_order", "right_order")
_REASON_SETS = [
    tuple(reason for bit, reason in enumerate(_REASONS) if code >> bit & 1)
    for code in range(1 << len(_REASONS))
]


class WordTiming(Struct, gc=False, omit_defaults=True):
    state: str
    start_ms: int | None = None
    end_ms: int | None = None
    wor_slots: int | None = None
    main_words: int | None = None
    mismatches: int | None = None

    def __str__(self) -> str:
        return self.state if self.start_ms is None else f"{self.start_ms}_{self.end_ms}"


class TimeChange(Change, kw_only=True):
    differences: tuple[str, ...]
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

    def fields(self, chosen: slice | Ints) -> dict[str, tuple[Ints, Bools]]:
        """The numbers of a `WordTiming`, each with where it is defined."""
        states, utterances, counts = self.states[chosen], self._utterances[chosen], self._word_times
        timed, drifted = states == Timing.TIMED, states == Timing.WOR_TIER_DRIFTED
        return {
            "start_ms": (self.bounds_ms[0, chosen], timed),
            "end_ms": (self.bounds_ms[1, chosen], timed),
            "wor_slots": (counts.slot_counts.take(utterances), drifted),
            "main_words": (counts.word_counts.take(utterances), drifted),
            "mismatches": (
                counts.mismatches.take(utterances),
                states == Timing.WOR_TIER_UNCORROBORATED,
            ),
        }

    def timings(self, chosen: Ints) -> list[WordTiming]:
        fields = [or_none(values, ~defined) for values, defined in self.fields(chosen).values()]
        return list(map(WordTiming, pick(_STATE_NAMES, self.states.take(chosen)), *fields))


def tokens(columns: Columns, left: Times, right: Times) -> list[pa.RecordBatch]:
    words, timed = columns.sides[0], left.is_timed & right.is_timed
    vocabulary = words.transcript.lexicon.folded.values
    table = {"text": tables.picked(vocabulary, words.forms.take(columns.left))}
    for end, deltas in zip(("start", "end"), np.abs(right.bounds_ms - left.bounds_ms), strict=True):
        table[f"{end}_delta_ms"] = tables.numbers(deltas, timed)
    for name, side in (("left", left), ("right", right)):
        table[f"{name}_timing_state"] = tables.picked(_STATE_NAMES, side.states)
        for field, values in side.fields(slice(None)).items():
            table[f"{name}_{field}"] = tables.numbers(*values)
    return token_tables(columns, TOKEN_COLUMNS, table)


def passages(columns: Columns, left: Times, right: Times, threshold_ms: int) -> list[list[Passage]]:
    words = columns.sides[0]
    # A state that holds for a whole utterance is shown once, at its first word.
    worst = np.maximum(left.states, right.states)
    is_first = words.places.take(columns.left) == 0
    odd_state = (left.states != right.states) | (worst >= Timing.WOR_TIER_DRIFTED)
    deltas = np.abs(right.bounds_ms - left.bounds_ms) * (left.is_timed & right.is_timed)
    reasons = (
        odd_state & (is_first | (worst == Timing.UNALIGNED)),
        *_notable(deltas, columns.file_bounds, threshold_ms),
        left.out_of_order,
        right.out_of_order,
    )
    codes = np.packbits(reasons, axis=0, bitorder="little")[0]
    chosen = where(codes)

    def changes(left_at: Places, right_at: Places) -> list[TimeChange]:
        vocabulary = words.transcript.lexicon.folded.values
        return [
            TimeChange(
                *(" ".join(differences), on_left, on_right, text, text),
                *(str(left_timing), str(right_timing)),
                differences=differences,
                left_timing=left_timing,
                right_timing=right_timing,
            )
            for differences, on_left, on_right, text, left_timing, right_timing in zip(
                pick(_REASON_SETS, codes.take(chosen)),
                left_at,
                right_at,
                pick(vocabulary, words.forms.take(columns.left.take(chosen))),
                left.timings(chosen),
                right.timings(chosen),
                strict=True,
            )
        ]

    return gather_passages(columns, chosen, written_texts, changes)


def _notable(deltas: Ints, file_bounds: Ints, threshold_ms: int) -> Bools:
    """Those above the threshold and, so that a small shift is seen too, a file's largest."""
    notable: Bools = deltas > threshold_ms
    for start, end in pairwise(file_bounds.tolist()):
        of_file = deltas[:, start:end]
        larger = of_file.max(0, initial=0)
        if np.count_nonzero(larger > threshold_ms) < LARGEST_SHOWN:
            largest = (-larger).argsort(kind="stable")[:LARGEST_SHOWN]
            notable[:, start + largest] |= of_file[:, largest] > 0
    return notable
