"""Compares the times of equal words."""

from typing import Any

import numpy as np

from chatcompare.arrays import Bools, Ints
from chatcompare.chat.timing import WordTimes
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.align.evidence import passages, tokens
from chatcompare.compare.align.figures import (
    HISTOGRAM_REACH_MS,
    HISTOGRAM_STEP_MS,
    TIMING_STATES,
    TOLERANCES_MS,
    shift_bar,
)
from chatcompare.compare.align.options import AlignOptions
from chatcompare.compare.align.pairing import WordPairs
from chatcompare.compare.align.times import Shifts
from chatcompare.compare.distributions import Histogram, describe_sorted
from chatcompare.compare.figures import Figures
from chatcompare.compare.mode import SIDES
from chatcompare.compare.pool import Pool
from chatcompare.compare.results import Comparison, UnpairableError, add_up
from chatcompare.compare.speakers import SpeakerPair, Speakers

_ENDS = ("start", "end")


def compare(
    left_files: Transcript, right_files: Transcript, options: AlignOptions
) -> list[Comparison | UnpairableError]:
    word_times = WordTimes(left_files), WordTimes(right_files)
    columns = WordPairs(word_times, options)
    shifts = Shifts(columns, *word_times)
    counts = _count(columns, shifts)
    evidence, change_tables = passages(columns, shifts, options.review_threshold_ms)
    token_tables = tokens(columns, shifts)

    def comparison(index: int, speakers: Speakers) -> Comparison:
        words, is_blind = columns.words[index], columns.is_blind[index]
        rows = speakers.rows(
            [
                _with_all_words(each, pair, shifts, words)
                for each, pair in zip(counts[index], speakers.scored, strict=True)
            ]
        )
        totals = add_up(rows)
        span = columns.of_file(index)
        signed = {
            end: shifts.signed_ms[row, span][shifts.is_compared[row, span]]
            for row, end in enumerate(_ENDS)
        }
        shown = ("compared_tokens", "left_order_violations", "right_order_violations")
        result = speakers.describe() | {
            "words": words,
            "speaker_blind": is_blind,
            **{name: totals.get(name, 0) for name in shown},
            **{f"{end}_deltas": describe_sorted(np.sort(np.abs(signed[end]))) for end in _ENDS},
            **_timing_states(totals),
        }
        return Comparison(
            rows,
            result,
            evidence[index],
            counts={"swapped_speaker_edits": columns.swapped_edits[index]},
            tokens=token_tables[index],
            change_table=change_tables[index],
            labels={"pairs": {words: 1, "speaker_blind": int(is_blind)}},
            histograms={end: Histogram.of(each).pack() for end, each in signed.items()},
        )

    return [
        comparison(index, each) if isinstance(each, Speakers) else each
        for index, each in enumerate(columns.speakers)
    ]


def describe_pool(pool: Pool) -> dict[str, Any]:
    histograms = pool.histograms
    shifts = Histogram.unpack([histograms["start"].pack(), histograms["end"].pack()])
    reach, step = HISTOGRAM_REACH_MS, HISTOGRAM_STEP_MS
    centres = list(range(-reach, reach + 1, step))
    bars = (shift_bar(shifts.values) + reach) // step
    counts = np.bincount(bars, shifts.times, len(centres)).astype(int).tolist()
    return {
        **{
            f"{end}_deltas": Histogram.absolute_of([histograms[end].pack()]).describe()
            for end in _ENDS
        },
        **_timing_states(pool.figures),
        "shift_histogram": {"centres_ms": centres, "boundaries": counts},
        "notes": _notes(pool),
    }


def _notes(pool: Pool) -> list[str]:
    pairs, figures = pool.labels["pairs"], pool.figures
    notes = []
    if pairs["matching"]:
        notes.append(
            f"Words were matched in {pairs['matching']:,} pair(s): {figures['compared_tokens']:,} "
            f"of the left's {figures['left_words']:,} words have an equal on the right. Recall "
            "and coverage charge the rest."
        )
    if pairs["speaker_blind"]:
        notes.append(
            f"Speakers were ignored in {pairs['speaker_blind']:,} pair(s), where that removes "
            "over a third of the differences in words."
        )
    return notes


def _timing_states(figures: Figures) -> dict[str, dict[str, int]]:
    return {
        f"{side}_timing_states": {
            state: figures.get(f"{side}_{state}", 0) for state in TIMING_STATES
        }
        for side in SIDES
    }


def _count(columns: WordPairs, shifts: Shifts) -> list[list[dict[str, int]]]:
    """What follows from the columns."""
    compared = shifts.is_compared.view(np.uint8)
    timed = shifts.is_compared[0] & shifts.is_compared[1]
    deltas = shifts.deltas_ms
    counted: dict[str, Ints | Bools] = {
        "words_of_either_side": np.ones(len(columns), np.bool_),
        "compared_tokens": columns.is_paired,
        "timed_tokens": timed,
        "boundaries": compared[0] + compared[1],
        "absolute_delta_sum_ms": deltas[0] + deltas[1],
        "start_shift_sum_ms": shifts.signed_ms[0] * timed,
        "end_shift_sum_ms": shifts.signed_ms[1] * timed,
    }
    for limit in TOLERANCES_MS:
        within = (deltas <= limit) & compared
        counted[f"boundaries_within_{limit}_ms"] = within[0] + within[1]
    for name, side in (("left", shifts.left), ("right", shifts.right)):
        for number, state in enumerate(TIMING_STATES):
            counted[f"{name}_{state}"] = (side.states == number) & columns.is_paired
    return columns.counts(counted)


def _with_all_words(
    counts: dict[str, int], pair: SpeakerPair, shifts: Shifts, words: str
) -> dict[str, int]:
    """Adds what follows from the speakers' words, so that losing one lowers recall and coverage."""
    left, right = shifts.left, shifts.right
    unlisted = abs(pair.sizes[0] - pair.sizes[1]) if words == "identical" else 0
    return counts | {
        "left_words": pair.sizes[0],
        "right_words": pair.sizes[1],
        "words_of_either_side": counts["words_of_either_side"] + unlisted,
        "left_boundaries": 2 * int(np.count_nonzero(left.timed_tokens[pair.on_left])),
        "left_order_violations": int(np.count_nonzero(left.tokens_out_of_order[pair.on_left])),
        "right_order_violations": int(np.count_nonzero(right.tokens_out_of_order[pair.on_right])),
    }
