"""What `transcribe` counts, and what follows from the counts."""

from chatcompare.compare.figures import Counts, Figures, Rate
from chatcompare.compare.mode import SIDES, Suspect
from chatcompare.compare.suspects import incomplete, little_in_common, swapped
from chatcompare.schemas import Label, Schema

PAIR_COUNTS = (
    *("speaker_blind_matches", "speaker_blind_left_words", "speaker_blind_right_words"),
    "swapped_speaker_edits",
)
COUNTS = (
    *("left_words", "right_words", "matches", "substitutions", "deletions", "insertions"),
    *("wer_numerator", "cwer_numerator", "indel_numerator", "bag_indel_numerator"),
    *("excluded_left_tokens", "excluded_right_tokens"),
    *("code_switched_words", "code_switched_numerator", "speaker_blind_wer_numerator"),
    *("aligned_words", "aligned_words_of_partners", "optional_words", "optional_words_kept"),
    *("corrected_forms", "opposite_unintelligible", *PAIR_COUNTS),
)
HEADLINE = ("wer", "cwer", "speaker_blind_wer", "code_switched")
BLIND_HEADLINE = ("speaker_blind_wer", "speaker_attribution", "wer", "cwer", "code_switched")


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
    Rate(
        "speaker_attribution",
        "Speakers agreeing",
        "aligned_words_of_partners",
        "aligned_words",
        "Of the words that line up when speakers are ignored, those given to the same speaker.",
        is_agreement=True,
    ),
    Rate("disfluency_kept", "Optional words kept", "optional_words_kept", "optional_words"),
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
    "speaker_blind_wer_numerator": int,
    "speaker_blind_wer_rate": float,
}


def describe_size(figures: Figures) -> str:
    unit = {"character": "characters", "mixed": "mixed units"}.get(figures["unit"], "words")
    return f"{figures['left_words']:,} left and {figures['right_words']:,} right {unit}"


def suspect(counts: Counts) -> Suspect | None:
    if saved := counts["swapped_speaker_edits"]:
        return swapped(f"{saved} of the {counts['wer_numerator']} edits")
    # The chosen readings, so that a verbatim side does not make the other look short.
    lengths = {f"{side}_words": counts[f"speaker_blind_{side}_words"] for side in SIDES}
    matches = counts["speaker_blind_matches"] + counts["opposite_unintelligible"]
    return little_in_common(lengths, matches) or incomplete(lengths, "words", "words")
