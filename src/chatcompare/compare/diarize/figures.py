"""What `diarize` counts, and what follows from the counts."""

from chatcompare.compare.figures import Counts, Figures, Formula, Rate
from chatcompare.compare.mode import SIDES, UNDEFINED, Suspect
from chatcompare.compare.suspects import swapped
from chatcompare.compare.topics import Topics

BILLION = 10**9
ERROR_KINDS = ("missed", "false_alarm", "confusion")

SPEAKER_COUNTS = (
    *("left_speech_ms", "right_speech_ms", "shared_ms", "error_ms"),
    *(f"{kind}_ms" for kind in ERROR_KINDS),
    *("left_speakers", "right_speakers", "jaccard_error_billionths"),
    *("left_untimed_utterances", "right_untimed_utterances"),
)
PAIR_COUNTS = (
    *("left_files_without_bullets", "right_files_without_bullets", UNDEFINED),
    *("confusion_from_codes_ms", "left_speech_beyond_right_ms", "right_speech_beyond_left_ms"),
    *("left_speech_out_of_scope_ms", "right_speech_out_of_scope_ms"),
)

_MIN_SPEECH_MS = 10_000  # Shorter pairs differ widely by chance.
_BEYOND_SHARE = 0.2


def _of_left_time(name: str, label: str, numerator: str, meaning: str) -> Rate:
    return Rate(name, label, numerator, "left_speech_ms", meaning)


RATES = (
    _of_left_time(
        "der",
        "DER",
        "error_ms",
        "Missed speech, false alarms and confusion, as a share of the left's speaker time.",
    ),
    _of_left_time(
        "missed", "Missed speech", "missed_ms", "The left has more people speaking than the right."
    ),
    _of_left_time(
        "false_alarm",
        "False alarm",
        "false_alarm_ms",
        "The right has more people speaking than the left.",
    ),
    _of_left_time(
        "confusion", "Confusion", "confusion_ms", "Both sides have speech, by different speakers."
    ),
    Formula(
        "jer",
        "JER",
        ("jaccard_error_billionths", "left_speakers"),
        lambda counts: counts["jaccard_error_billionths"] / counts["left_speakers"] / BILLION,
        "Of the time that either side gives a speaker, the share that only one does. "
        "Every left speaker weighs the same.",
        unit="rate",
    ),
)

TOPICS = Topics(
    listed=lambda aggregate: [f"{kind}_ms" for kind in ERROR_KINDS if aggregate[f"{kind}_ms"]],
    of_change=lambda change: [f"{change['kind']}_ms"],
)


def duration(ms: int) -> str:
    if ms < 120_000:
        return f"{ms / 1000:.1f} s"
    return f"{ms / 60_000:.1f} min" if ms < 7_200_000 else f"{ms / 3_600_000:,.1f} h"


def describe_size(figures: Figures) -> str:
    left, right = (duration(figures[f"{side}_speech_ms"]) for side in SIDES)
    return f"{left} of left and {right} of right speaker time"


def notes(counts: Counts) -> list[str]:
    """What was left out, by the scope or for want of times."""
    lines = []
    left, right = (counts[f"{side}_speech_out_of_scope_ms"] for side in SIDES)
    if left or right:
        lines.append(
            f"{duration(left)} of left and {duration(right)} of right speaker time "
            "are out of scope."
        )
    for side in SIDES:
        if files := counts.get(f"{side}_files_without_bullets"):
            lines.append(
                f"{files:,} {side} file(s) have no time bullets, so their pairs are in no figure."
            )
        if untimed := counts.get(f"{side}_untimed_utterances"):
            lines.append(f"{untimed:,} {side} utterance(s) have no time bullet and were left out.")
    return lines


def suspect(counts: Counts) -> Suspect | None:
    saved, errors = counts["confusion_from_codes_ms"], counts["error_ms"]
    if 2 * saved > errors:
        return swapped(f"{duration(saved)} of the {duration(errors)} of errors")
    for side, other in (SIDES, SIDES[::-1]):
        beyond, speech = counts[f"{side}_speech_beyond_{other}_ms"], counts[f"{side}_speech_ms"]
        if speech >= _MIN_SPEECH_MS and beyond > _BEYOND_SHARE * speech:
            return Suspect(
                "incomplete",
                f"{duration(beyond)} of the {side}'s {duration(speech)} of speech lie before the "
                f"{other} begins or after it ends",
            )
    return None
