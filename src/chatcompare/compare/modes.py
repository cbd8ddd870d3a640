"""What each mode counts and which rates follow. Everything downstream works from these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

ModeName = Literal["transcribe", "morphotag", "align"]

AXES = (
    *("tokenization", "lemma", "pos", "feature_set"),
    *("clitic_chunk", "dependency_head", "relation"),
)
TIMING_STATES = ("timed", "unaligned", "no_wor_tier", "wor_tier_drifted", "wor_tier_uncorroborated")
TOLERANCES_MS = (10, 20, 25, 50, 100)
SIDES = ("left", "right")
PAIR_COLUMNS = ("pair_id", "left_artifact", "right_artifact", "left_speaker", "right_speaker")

Figures = dict[str, int | float | str | None]


class Rate(NamedTuple):
    """A ratio of two counts, so that pooling it over pairs is a matter of adding."""

    name: str
    label: str
    numerator: str
    denominator: str
    complement: bool = False  # The numerator counts the cases that the rate does not.
    unit: Literal["rate", "ms"] = "rate"

    @property
    def key(self) -> str:
        return f"{self.name}_{self.unit}"

    def of(self, counts: Mapping[str, int]) -> float | None:
        part, whole = counts[self.numerator], counts[self.denominator]
        return (whole - part if self.complement else part) / whole if whole else None


@dataclass(frozen=True)
class Mode:
    name: ModeName
    subject: str
    counts: tuple[str, ...]
    rates: tuple[Rate, ...]
    headline: tuple[str, ...]  # Names of rates. Pairs are ranked by the first.
    columns: tuple[str, ...]  # Of summary.csv.
    seconds_per_megabyte: float  # A rough cost, to size batches by.

    @cached_property
    def headline_rates(self) -> list[Rate]:
        return [next(rate for rate in self.rates if rate.name == name) for name in self.headline]

    @cached_property
    def _keyed_rates(self) -> list[tuple[str, Rate]]:
        return [(rate.key, rate) for rate in self.rates]

    def figures(self, counts: Sequence[int]) -> Figures:
        """The counts by name, and each rate."""
        named = dict(zip(self.counts, counts, strict=True))
        return {**named, **{key: rate.of(named) for key, rate in self._keyed_rates}}


# Under an explicit map: the words of speakers whom it leaves out.
_UNSCORED = ("unscored_left_words", "unscored_right_words")

TRANSCRIBE = Mode(
    "transcribe",
    "transcription",
    counts=(
        *("left_words", "right_words", "matches", "substitutions", "deletions", "insertions"),
        *("wer_numerator", "cwer_numerator", "indel_numerator", "bag_indel_numerator"),
        *("excluded_left_tokens", "excluded_right_tokens"),
        *("code_switched_words", "code_switched_numerator", "speaker_blind_wer_numerator"),
        *_UNSCORED,
    ),
    rates=(
        Rate("wer", "WER", "wer_numerator", "left_words"),
        Rate("cwer", "cWER", "cwer_numerator", "left_words"),
        Rate("indel", "Indel rate", "indel_numerator", "left_words"),
        Rate("bag_indel", "Bag indel rate", "bag_indel_numerator", "left_words"),
        Rate(
            "speaker_blind_wer",
            "WER ignoring speakers",
            "speaker_blind_wer_numerator",
            "left_words",
        ),
        Rate(
            "code_switched", "@s words differing", "code_switched_numerator", "code_switched_words"
        ),
    ),
    headline=("wer", "cwer", "speaker_blind_wer", "code_switched"),
    columns=(
        *PAIR_COLUMNS,
        *("left_words", "right_words", "matches", "insertions", "deletions"),
        *("wer_numerator", "wer_rate", "cwer_numerator", "cwer_rate"),
        *("excluded_left_tokens", "excluded_right_tokens", "substitutions"),
        *("indel_numerator", "indel_rate", "bag_indel_numerator", "bag_indel_rate"),
        *("unit", "aggregate"),
    ),
    seconds_per_megabyte=0.01,
)


def _agreement(name: str, label: str, measure: str) -> Rate:
    return Rate(name, label, f"{measure}_differing", f"{measure}_comparable", complement=True)


_AXIS_LABELS = ("Word", "Lemma", "POS", "Feature", "Clitic", "Head", "Relation")

MORPHOTAG = Mode(
    "morphotag",
    "morphotag",
    counts=(
        *("compared_tokens", "left_words", "right_words"),
        *("left_tagged_words", "right_tagged_words", "fully_annotated_tokens"),
        *(
            f"{measure}_{count}"
            for measure in (*AXES, "analysis", "labelled_attachment")
            for count in ("comparable", "differing")
        ),
        *_UNSCORED,
    ),
    rates=(
        _agreement("analysis_agreement", "Whole analysis agreement", "analysis"),
        *(
            _agreement(f"{axis}_agreement", f"{label} agreement", axis)
            for axis, label in zip(AXES, _AXIS_LABELS, strict=True)
        ),
        _agreement("unlabelled_attachment", "Unlabelled attachment agreement", "dependency_head"),
        _agreement("labelled_attachment", "Labelled attachment agreement", "labelled_attachment"),
        *(
            Rate(f"{axis}_coverage", f"{label} coverage", f"{axis}_comparable", "compared_tokens")
            for axis, label in zip(AXES, _AXIS_LABELS, strict=True)
        ),
    ),
    headline=(
        *("pos_agreement", "lemma_agreement", "feature_set_agreement", "unlabelled_attachment"),
        *("labelled_attachment", "analysis_agreement", "tokenization_agreement", "pos_coverage"),
    ),
    columns=(
        *PAIR_COLUMNS,
        *("utterance", "token", "left_text", "right_text", *AXES),
        *("left_annotation_state", "right_annotation_state", "analysis_agreement"),
        *("left_line", "right_line"),
    ),
    seconds_per_megabyte=0.025,
)

ALIGN = Mode(
    "align",
    "alignment",
    counts=(
        *("left_words", "right_words", "words_of_either_side"),
        *("compared_tokens", "timed_tokens", "boundaries"),
        *(f"{side}_{state}" for side in SIDES for state in TIMING_STATES),
        *(f"boundaries_within_{limit}_ms" for limit in TOLERANCES_MS),
        *("absolute_delta_sum_ms", "start_shift_sum_ms", "end_shift_sum_ms"),
        *("left_order_violations", "right_order_violations"),
        *_UNSCORED,
    ),
    rates=(
        *(
            Rate(
                f"within_{ms}_ms",
                f"Boundaries within {ms} ms",
                f"boundaries_within_{ms}_ms",
                "boundaries",
            )
            for ms in TOLERANCES_MS
        ),
        Rate("mean_delta", "Mean boundary delta", "absolute_delta_sum_ms", "boundaries", unit="ms"),
        Rate(
            "start_bias",
            "Start bias (right - left)",
            "start_shift_sum_ms",
            "timed_tokens",
            unit="ms",
        ),
        Rate("end_bias", "End bias (right - left)", "end_shift_sum_ms", "timed_tokens", unit="ms"),
        Rate("timed_coverage", "Words timed on both sides", "timed_tokens", "words_of_either_side"),
        *(
            Rate(f"{side}_{state}", f"{side.title()} {state}", f"{side}_{state}", "compared_tokens")
            for side in SIDES
            for state in TIMING_STATES
        ),
    ),
    headline=(
        *("within_20_ms", "within_50_ms", "within_100_ms"),
        *("mean_delta", "start_bias", "end_bias", "timed_coverage"),
    ),
    columns=(
        *PAIR_COLUMNS,
        *("utterance", "token", "text"),
        *(
            f"{side}_{column}"
            for side in SIDES
            for column in ("timing_state", "start_ms", "end_ms")
        ),
        *("start_delta_ms", "end_delta_ms", "left_line", "right_line"),
    ),
    seconds_per_megabyte=0.04,
)

MODES: dict[str, Mode] = {mode.name: mode for mode in (TRANSCRIBE, MORPHOTAG, ALIGN)}
MODE_OF_SUBJECT = {mode.subject: mode for mode in MODES.values()}
