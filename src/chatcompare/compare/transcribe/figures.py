"""What `transcribe` counts, and what follows from the counts."""

from chatcompare.compare.mode import Counts, Figures, Rate, Suspect
from chatcompare.compare.suspects import incomplete, little_in_common
from chatcompare.schemas import Label, Schema

COUNTS = (
    *("left_words", "right_words", "matches", "substitutions", "deletions", "insertions"),
    *("wer_numerator", "cwer_numerator", "indel_numerator", "bag_indel_numerator"),
    *("excluded_left_tokens", "excluded_right_tokens"),
    *("code_switched_words", "code_switched_numerator", "speaker_blind_wer_numerator"),
)


def _per_left_word(name: str, label: str, meaning: str = "") -> Rate:
    return Rate(name, label, f"{name}_numerator", "left_words", meaning)


RATES = (
    _per_left_word(
        "wer",
        "WER",
        "Words substituted, deleted or inserted within each speaker, as a share of left words.",
    ),
    _per_left_word(
        "cwer",
        "cWER",
        "The same with word order ignored: only which words each speaker has counts.",
    ),
    _per_left_word("indel", "Indel rate"),
    _per_left_word("bag_indel", "Bag indel rate"),
    _per_left_word(
        "speaker_blind_wer",
        "WER ignoring speakers",
        "All speakers as one. If far below WER, the sides differ on who spoke.",
    ),
    Rate(
        "code_switched",
        "@s words differing",
        "code_switched_numerator",
        "code_switched_words",
        "Of the words that either side marks as another language, those that differ.",
    ),
)

SPEAKER_COLUMNS: Schema = {
    **dict.fromkeys(("left_words", "right_words", "matches", "insertions", "deletions"), int),
    "wer_numerator": int,
    "wer_rate": float,
    "cwer_numerator": int,
    "cwer_rate": float,
    **dict.fromkeys(("excluded_left_tokens", "excluded_right_tokens", "substitutions"), int),
    "indel_numerator": int,
    "indel_rate": float,
    "bag_indel_numerator": int,
    "bag_indel_rate": float,
    "unit": Label,
    "aggregate": Label,
}


def describe_size(figures: Figures) -> str:
    unit = {"character": "characters", "mixed": "mixed units"}.get(figures["unit"], "words")
    return f"{figures['left_words']:,} left and {figures['right_words']:,} right {unit}"


def suspect(counts: Counts) -> Suspect | None:
    return incomplete(counts, "words", "words") or little_in_common(counts, counts["matches"])
