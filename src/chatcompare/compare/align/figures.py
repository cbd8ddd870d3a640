"""What `align` counts, and what follows from the counts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from chatcompare.compare.figures import Counts, Figures, Rate, Statistic
from chatcompare.compare.mode import SIDES, Suspect
from chatcompare.compare.suspects import MIN_WORDS, incomplete, little_in_common, swapped
from chatcompare.schemas import Label, Schema

if TYPE_CHECKING:
    from chatcompare.arrays import Ints

TIMING_STATES = ("timed", "unaligned", "no_wor_tier", "wor_tier_drifted", "wor_tier_uncorroborated")
TOLERANCES_MS = (10, 20, 25, 50, 100)
FAR_APART_MS = 2000
HISTOGRAM_STEP_MS, HISTOGRAM_REACH_MS = 10, 300


PAIR_COUNTS = ("swapped_speaker_edits",)
COUNTS = (
    *("left_words", "right_words", "words_of_either_side"),
    *("compared_tokens", "timed_tokens", "boundaries", "left_boundaries"),
    *(f"{side}_{state}" for side in SIDES for state in TIMING_STATES),
    *(f"boundaries_within_{limit}_ms" for limit in TOLERANCES_MS),
    *("absolute_delta_sum_ms", "start_shift_sum_ms", "end_shift_sum_ms"),
    *("left_order_violations", "right_order_violations"),
    *PAIR_COUNTS,
)

RATES = (
    *(
        Rate(
            f"recall_{ms}_ms",
            f"Recall within {ms} ms",
            f"boundaries_within_{ms}_ms",
            "left_boundaries",
            f"Of all the word starts and ends that the left times, those that the right has within "
            f"{ms} ms. Skipping a word cannot raise it.",
            is_agreement=True,
        )
        for ms in TOLERANCES_MS
    ),
    *(
        Rate(
            f"within_{ms}_ms",
            f"Boundaries within {ms} ms",
            f"boundaries_within_{ms}_ms",
            "boundaries",
            f"Word starts and ends at most {ms} ms apart.",
            is_agreement=True,
        )
        for ms in TOLERANCES_MS
    ),
    Rate(
        "mean_delta",
        "Mean boundary delta",
        "absolute_delta_sum_ms",
        "boundaries",
        "How far apart the two sides put a word's start or end, on average.",
        unit="ms",
    ),
    *(
        Rate(
            f"{end}_bias",
            f"{end.title()} bias (right - left)",
            f"{end}_shift_sum_ms",
            "timed_tokens",
            f"The mean shift of word {end}s. Above zero, the right side is later.",
            unit="ms",
        )
        for end in ("start", "end")
    ),
    Rate(
        "timed_coverage",
        "Words timed on both sides",
        "timed_tokens",
        "words_of_either_side",
        "The other figures rest on these words and say nothing of the rest.",
        is_agreement=True,
    ),
    *(
        Rate(f"{side}_{state}", f"{side.title()} {state}", f"{side}_{state}", "compared_tokens")
        for side in SIDES
        for state in TIMING_STATES
    ),
)
HEADLINE = (
    *("recall_20_ms", "recall_50_ms", "recall_100_ms"),
    *("within_20_ms", "within_50_ms", "within_100_ms"),
    *("mean_delta", "start_bias", "end_bias", "timed_coverage"),
)

STATISTICS = tuple(
    Statistic(
        "quantile",
        f"{end}_delta_{name}",
        f"{end.title()} delta, {name}",
        end,
        percent,
        in_headline=False,
    )
    for end in ("start", "end")
    for name, percent in (("median", 50), ("p95", 95))
)

_TIME: Schema = {"timing_state": Label, "start_ms": int, "end_ms": int}
_DETAILS = ("wor_slots", "main_words", "mismatches")
SUMMARY_COLUMNS: Schema = {
    "utterance": int,
    "token": int,
    "text": str,
    **{f"{side}_{name}": kind for side in SIDES for name, kind in _TIME.items()},
    **dict.fromkeys(("start_delta_ms", "end_delta_ms", "left_line", "right_line"), int),
}
TOKEN_COLUMNS: Schema = {
    **SUMMARY_COLUMNS,
    **{f"{side}_{name}": int for side in SIDES for name in _DETAILS},
}


def nested_token_keys(token: Mapping[str, Any]) -> dict[str, Any]:
    def timing(side: str) -> dict[str, Any]:
        numbers = {name: token[f"{side}_{name}"] for name in ("start_ms", "end_ms", *_DETAILS)}
        known = {name: value for name, value in numbers.items() if value is not None}
        return {"state": token[f"{side}_timing_state"], **known}

    return {f"{side}_timing": timing(side) for side in SIDES}


def shift_bar[Shift: (int, "Ints")](shift_ms: Shift) -> Shift:
    """The centre of its bar of the histogram. The outermost two bars take all beyond them."""
    step, reach = HISTOGRAM_STEP_MS, HISTOGRAM_REACH_MS
    size = (abs(shift_ms) + step // 2) // step * step
    centre: Shift = (size - (size > reach) * (size - reach)) * (1 - 2 * (shift_ms < 0))
    return centre


def describe_size(figures: Figures) -> str:
    return f"{figures['compared_tokens']:,} tokens"


def suspect(counts: Counts) -> Suspect | None:
    if saved := counts["swapped_speaker_edits"]:
        return swapped(f"{saved} differences of words")
    return (
        little_in_common(counts, counts["compared_tokens"])
        or incomplete(counts, "words", "words")
        or incomplete(counts, "timed", "timed words")
        or _far_apart(counts["boundaries"], counts["absolute_delta_sum_ms"])
    )


def _far_apart(boundaries: int, total_ms: int) -> Suspect | None:
    if boundaries >= MIN_WORDS and total_ms > FAR_APART_MS * boundaries:
        return Suspect("mispaired", f"boundaries are {total_ms // boundaries} ms apart on average")
    return None
