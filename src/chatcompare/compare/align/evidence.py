"""What `align` shows of each word: its row of the token table, and the passages that differ."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatcompare import tables
from chatcompare.arrays import Bools, Ints, or_none, pick, spread, where
from chatcompare.chat.timing import Timing
from chatcompare.compare.align.changes import TimeChange, WordTiming
from chatcompare.compare.align.figures import TOKEN_COLUMNS
from chatcompare.compare.align.pairing import WordPairs
from chatcompare.compare.align.times import STATE_NAMES, Fields, Shifts
from chatcompare.compare.columns import NO_TOKEN, of_tokens
from chatcompare.compare.mode import SIDES
from chatcompare.compare.passages import Places, gather, written_texts
from chatcompare.compare.results import Passage
from chatcompare.compare.token_table import token_tables
from chatcompare.packed_tables import PackedTable

LARGEST_SHOWN = 20

_REASONS = ("timing_state", "start", "end", "left_order", "right_order", "word")
_REASON_SETS = [
    tuple(reason for bit, reason in enumerate(_REASONS) if code >> bit & 1)
    for code in range(1 << len(_REASONS))
]
_KINDS = list(map(" ".join, _REASON_SETS))
_UNDERSCORE = tables.texts(["_"])[0]


def tokens(columns: WordPairs, shifts: Shifts) -> list[PackedTable]:
    left, right = columns.sides
    forms = of_tokens(left.forms, columns.left)
    right_only = where(columns.left == NO_TOKEN)
    forms[right_only] = right.forms.take(columns.right.take(right_only))
    table = {"text": tables.picked(left.transcript.lexicon.folded.values, forms)}
    for row, end in enumerate(("start", "end")):
        table[f"{end}_delta_ms"] = tables.numbers(shifts.deltas_ms[row], shifts.is_compared[row])
    for name, side in (("left", shifts.left), ("right", shifts.right)):
        table[f"{name}_timing_state"] = tables.picked(STATE_NAMES, side.states)
        for field, values in side.fields(slice(None)).items():
            table[f"{name}_{field}"] = tables.numbers(*values)
    return token_tables(columns, TOKEN_COLUMNS, table)


def passages(
    columns: WordPairs, shifts: Shifts, threshold_ms: int
) -> tuple[list[list[Passage]], list[pa.RecordBatch]]:
    """For each pair of files, and likewise the tables of their changes."""
    left, right = shifts.left, shifts.right
    # A state that holds for a whole utterance is shown once, at its first word.
    worst = np.maximum(left.states, right.states)
    is_first = of_tokens(columns.sides[0].places, columns.left) == 0
    odd_state = (left.states != right.states) | (worst >= Timing.WOR_TIER_DRIFTED)
    reasons = (
        odd_state & (is_first | (worst == Timing.UNALIGNED)) & columns.is_paired,
        *_notable(shifts.deltas_ms, columns.file_bounds, threshold_ms),
        left.out_of_order,
        right.out_of_order,
        left.is_timed & ~columns.is_paired,
    )
    codes = np.packbits(reasons, axis=0, bitorder="little")[0]
    chosen = where(codes)
    codes = codes.take(chosen)
    cells = {"kind": tables.picked(_KINDS, codes)}
    texts, timings = [], []
    names = columns.sides[0].transcript.lexicon.folded.values
    for name, words, tokens, times in zip(
        SIDES, columns.sides, columns.tokens, (left, right), strict=True
    ):
        own = tokens.take(chosen)
        forms, present = of_tokens(words.forms, own), own != NO_TOKEN
        states, fields = times.states.take(chosen), times.fields(chosen)
        texts.append(spread(pick(names, forms[present]), present))
        timings.append(_timings(states, fields))
        cells[f"{name}_text"] = tables.picked(names, forms, present)
        cells[f"{name}_value"] = _written_times(states, fields)

    def changes(left_at: Places, right_at: Places) -> list[TimeChange]:
        reasons = pick(_REASON_SETS, codes)
        return list(map(TimeChange, reasons, left_at, right_at, *texts, *timings, strict=True))

    gathered = gather(columns, chosen, written_texts, changes)
    largest = np.maximum.reduceat(shifts.deltas_ms.take(chosen, 1).max(0), gathered.bounds[:-1])
    for passage, shift in zip(gathered.passages, largest.tolist(), strict=True):
        passage.weight = shift + 1
    return gathered.by_file(), gathered.change_tables(cells)


def _timings(states: Ints, fields: Fields) -> list[WordTiming]:
    cells = [or_none(values, ~defined) for values, defined in fields.values()]
    return list(map(WordTiming, pick(STATE_NAMES, states), *cells, strict=True))


def _written_times(states: Ints, fields: Fields) -> pa.Array:
    """`START_END`, or the state of a word that has no time."""
    start, end = (
        tables.numbers(*fields[name]).cast(pa.string()) for name in ("start_ms", "end_ms")
    )
    times = pc.binary_join_element_wise(start, end, _UNDERSCORE)
    if not times.null_count:
        return times
    return times.fill_null(tables.picked(STATE_NAMES, states).cast(pa.string()))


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
