"""Compares the times of the same words."""

from typing import Any

import numpy as np

from chatcompare.arrays import Bools, Ints, where
from chatcompare.chat.timing import WordTimes
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.align.evidence import Times, passages, tokens
from chatcompare.compare.align.figures import TIMING_STATES, TOLERANCES_MS
from chatcompare.compare.align.options import AlignOptions
from chatcompare.compare.columns import Columns
from chatcompare.compare.distributions import Histogram, describe_sorted
from chatcompare.compare.figures import Figures
from chatcompare.compare.mode import SIDES
from chatcompare.compare.pool import Pool
from chatcompare.compare.results import Comparison, UnpairableError, add_up
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair, Speakers, match_speakers

_HISTOGRAM_STEP_MS = 10
_HISTOGRAM_REACH_MS = 300


def compare(
    left_files: Transcript, right_files: Transcript, options: AlignOptions
) -> list[Comparison | UnpairableError]:
    word_times = WordTimes(left_files), WordTimes(right_files)
    left_side, right_side = (Side(each.transcript, each.positions) for each in word_times)
    matches = [
        _if_same_words(left_side, right_side, each)
        for each in match_speakers(left_side, right_side, options)
    ]
    pairs = [each.matched if isinstance(each, Speakers) else [] for each in matches]
    blocks = [
        [(p.on_left.start, p.on_right.start, p.sizes[0])] for of_file in pairs for p in of_file
    ]
    columns = Columns((left_side, right_side), pairs, blocks)
    left = Times(word_times[0], left_side.order.take(columns.left), columns)
    right = Times(word_times[1], right_side.order.take(columns.right), columns)

    timed = left.is_timed & right.is_timed
    shifts = (right.bounds_ms - left.bounds_ms) * timed
    counts = _count(columns, left, right, timed, shifts)
    evidence = passages(columns, left, right, options.review_threshold_ms)
    token_tables = tokens(columns, left, right)

    def comparison(index: int, speakers: Speakers) -> Comparison:
        alone = map(_without_partner, speakers.scored[len(speakers.matched) :])
        rows = speakers.rows([*counts[index], *alone])
        totals = add_up(rows)
        span = columns.of_file(index)
        signed = shifts[:, span].compress(timed[span], axis=1)
        start_deltas, end_deltas = map(describe_sorted, np.sort(np.abs(signed)))
        shown = ("compared_tokens", "left_order_violations", "right_order_violations")
        result = speakers.describe() | {
            **{name: totals.get(name, 0) for name in shown},
            "start_deltas": start_deltas,
            "end_deltas": end_deltas,
            **_timing_states(totals),
        }
        histograms = {
            "start": Histogram.of(signed[0]).pack(),
            "end": Histogram.of(signed[1]).pack(),
        }
        return Comparison(
            rows, result, evidence[index], tokens=token_tables[index], histograms=histograms
        )

    return [
        comparison(index, each) if isinstance(each, Speakers) else each
        for index, each in enumerate(matches)
    ]


def describe_pool(pool: Pool) -> dict[str, Any]:
    histograms = pool.histograms
    shifts = Histogram.unpack([histograms["start"].pack(), histograms["end"].pack()])
    # Each bin is centred on a multiple of the step; the outermost two take all beyond them.
    reach, step = _HISTOGRAM_REACH_MS, _HISTOGRAM_STEP_MS
    steps = np.sign(shifts.values) * (
        (np.minimum(np.abs(shifts.values), reach) + step // 2) // step
    )
    centres = list(range(-reach, reach + 1, step))
    counts = np.bincount(steps + reach // step, shifts.times, len(centres)).astype(int).tolist()
    return {
        **{f"{end}_deltas": histograms[end].absolute().describe() for end in ("start", "end")},
        **_timing_states(pool.figures),
        "shift_histogram": {"centres_ms": centres, "boundaries": counts},
    }


def _timing_states(figures: Figures) -> dict[str, dict[str, int]]:
    return {
        f"{side}_timing_states": {
            state: figures.get(f"{side}_{state}", 0) for state in TIMING_STATES
        }
        for side in SIDES
    }


def _if_same_words(
    left: Side, right: Side, speakers: Speakers | UnpairableError
) -> Speakers | UnpairableError:
    for pair in speakers.matched if isinstance(speakers, Speakers) else ():
        size = min(pair.sizes)
        unlike = where(
            (left.forms[pair.on_left][:size] != right.forms[pair.on_right][:size])
            | (left.places[pair.on_left][:size] != right.places[pair.on_right][:size])
        )
        if len(unlike) or size < max(pair.sizes):
            return _mismatch(left, right, pair, int(unlike[0]) if len(unlike) else size)
    return speakers


def _mismatch(left: Side, right: Side, pair: SpeakerPair, first: int) -> UnpairableError:
    facts: dict[str, object] = {"left_tokens": pair.sizes[0], "right_tokens": pair.sizes[1]}
    descriptions = []
    for name, side, span, code in (
        ("left", left, pair.on_left, pair.left),
        ("right", right, pair.on_right, pair.right),
    ):
        token = slice(span.start + first, min(span.start + first + 1, span.stop))
        word = next(iter(side.transcript.texts_at(side.positions[token])), None)
        line = next(iter(side.lines[token].tolist()), None)
        facts |= {f"{name}_speaker": code, f"{name}_word": word, f"{name}_line": line}
        place = "no more words"
        if word:
            place = f"{word!r} as word {side.places[token.start] + 1} of line {line}"
        descriptions.append(f"on the {name} {code} has {place}")
    return UnpairableError(
        "token_identity_mismatch",
        f"times can be compared only for the same words in the same utterances, but "
        f"{' and '.join(descriptions)}",
        **facts,
    )


def _without_partner(pair: SpeakerPair) -> dict[str, int]:
    """Such a speaker has no times to compare, but losing one must lower the coverage."""
    left, right = pair.sizes
    return {"left_words": left, "right_words": right, "words_of_either_side": left + right}


def _count(
    columns: Columns, left: Times, right: Times, timed: Bools, shifts: Ints
) -> list[list[dict[str, int]]]:
    deltas, every = np.abs(shifts), np.ones(len(columns), np.bool_)
    counted: dict[str, Ints | Bools] = {
        **dict.fromkeys(
            ("left_words", "right_words", "words_of_either_side", "compared_tokens"), every
        ),
        "timed_tokens": timed,
        "boundaries": 2 * timed,
        "absolute_delta_sum_ms": deltas.sum(0),
        "start_shift_sum_ms": shifts[0],
        "end_shift_sum_ms": shifts[1],
    }
    for limit in TOLERANCES_MS:
        counted[f"boundaries_within_{limit}_ms"] = ((deltas <= limit) & timed).sum(0)
    for name, side in (("left", left), ("right", right)):
        counted[f"{name}_order_violations"] = side.out_of_order
        for number, state in enumerate(TIMING_STATES):
            counted[f"{name}_{state}"] = side.states == number
    return columns.counts(counted)
