"""Tests, which modes share, of whether a pair looks wrong."""

from chatcompare.compare.figures import Counts
from chatcompare.compare.mode import Suspect

MIN_WORDS = 30  # Shorter pairs differ widely by chance.
SHORTER_SHARE = 0.8
SHARED_SHARE = 0.5


def incomplete(counts: Counts, name: str, what: str) -> Suspect | None:
    """Compares the counts `left_NAME` and `right_NAME`."""
    left, right = counts[f"left_{name}"], counts[f"right_{name}"]
    if max(left, right) >= MIN_WORDS and min(left, right) < SHORTER_SHARE * max(left, right):
        return Suspect("incomplete", f"the left has {left} {what} and the right has {right}")
    return None


def swapped(saved: str) -> Suspect:
    return Suspect(
        "speakers_swapped",
        f'pairing the speakers without their codes would remove {saved}; speakers = "infer" '
        "(--speakers infer) does that",
    )


def little_in_common(counts: Counts, shared: int) -> Suspect | None:
    """Judged on the shorter side, so that a part of a recording does not look like another one."""
    shorter = min(counts["left_words"], counts["right_words"])
    if shorter >= MIN_WORDS and shared < SHARED_SHARE * shorter:
        return Suspect("mispaired", f"only {shared} of {shorter} words line up")
    return None
