"""What `measures` counts, and what follows from the counts."""

from collections.abc import Mapping

from chatcompare.compare.figures import Counts, Figure, Figures, Rate
from chatcompare.compare.measures.agreement import Measure
from chatcompare.compare.mode import SIDES, UNDEFINED, Suspect
from chatcompare.compare.suspects import incomplete, swapped
from chatcompare.schemas import Label, Schema

_ROLES_NAMED = 3

MEASURES = (
    Measure("utterances", "Utterances", is_whole=True),
    Measure("words", "Words", is_whole=True),
    Measure("mlu", "MLU", is_whole=False),
    Measure("different_words", "Different words", is_whole=True),
    Measure("intelligible", "Intelligible utterances", "rate", is_whole=False),
)

ALONE = ("left_speakers_without_partner", "right_speakers_without_partner")
TOTALS = (
    *("left_words", "right_words", "left_utterances", "right_utterances"),
    *("left_unintelligible_utterances", "right_unintelligible_utterances"),
    *ALONE,
    *("words_of_both_sides", "words_without_partner"),
)
WITHOUT_WORDS = ("left_files_without_words", "right_files_without_words", UNDEFINED)
PAIR_COUNTS = (*WITHOUT_WORDS, "pairs_of_unknown_segmentation", "swapped_speaker_edits")
COUNTS = (*TOTALS, *(name for each in MEASURES for name in each.counts), *PAIR_COUNTS)

RATES: tuple[Figure, ...] = (
    *(figure for each in MEASURES for figure in each.figures()),
    Rate(
        "without_partner",
        "Words of speakers with no partner",
        "words_without_partner",
        "words_of_both_sides",
        "Only one side has these speakers, so they are in no other figure.",
    ),
)
HEADLINE = (
    *("mlu_mean_distance", "mlu_mean_difference", "mlu_lower_limit", "mlu_upper_limit", "mlu_icc"),
    *("different_words_mean_difference", "different_words_icc", "without_partner"),
)

SPEAKER_COLUMNS: Schema = {
    "role": Label,
    **{
        f"{side}_{each.key}": int if each.is_whole else float for each in MEASURES for side in SIDES
    },
    "aggregate": Label,
}


def describe_size(figures: Figures) -> str:
    return (
        f"{figures['words_speakers']:,} speaker(s) on both sides, "
        f"{figures['left_words']:,} left and {figures['right_words']:,} right words"
    )


def notes(counts: Counts) -> list[str]:
    """Who is missing from the figures, and why."""
    lines = []
    for side in SIDES:
        if files := counts.get(f"{side}_files_without_words"):
            lines.append(
                f"{files:,} {side} file(s) have no words to count, so their pairs have no measures."
            )
        if alone := counts.get(f"{side}_speakers_without_partner"):
            lines.append(
                f"{alone:,} {side} speaker(s) have no partner, so their measures are not compared."
            )
    if pairs := counts.get("pairs_of_unknown_segmentation"):
        lines.append(
            f"{pairs:,} pair(s) have a side that is not CHAT, in a language written without "
            "spaces. MLU and words are comparable only if it is segmented like the other side."
        )
    return lines


def role_notes(by_role: Mapping[str, Figures]) -> list[str]:
    """Adults and children differ so much that their pooled ICC says little of either."""
    roles = {role: each for role, each in by_role.items() if each["mlu_speakers"]}
    if len(roles) < 2:
        return []
    largest = sorted(roles, key=lambda role: -roles[role]["left_words"])[:_ROLES_NAMED]
    return [_role_note(role, roles[role]) for role in largest]


def _role_note(role: str, figures: Figures) -> str:
    note = f"{role} alone: MLU differs by {figures['mlu_mean_difference']:+.3f}"
    if figures["mlu_lower_limit"] is not None:
        note += f" (limits {figures['mlu_lower_limit']:+.3f} to {figures['mlu_upper_limit']:+.3f})"
    if figures["mlu_icc"] is not None:
        note += f", ICC(2,1) {figures['mlu_icc']:.3f}"
    return f"{note}, over {figures['mlu_speakers']:,} speaker(s)."


def suspect(counts: Counts) -> Suspect | None:
    if saved := counts["swapped_speaker_edits"]:
        return swapped(f"{saved} word edits")
    return None if counts[UNDEFINED] else incomplete(counts, "words", "words")
