"""Points out pairs that look incomplete or mispaired. Nothing is dropped for it."""

import json
from collections.abc import Mapping

from chatcompare.compare.modes import Mode
from chatcompare.compare.results import Tally
from chatcompare.report.pair_summary import PairEntry

MIN_WORDS = 30  # Shorter pairs differ widely by chance.
SHORTER_SHARE = 0.8
SHARED_SHARE = 0.5
FAR_APART_MS = 2000

_SHOULD_BE_ALIKE = {"words": "words", "tagged_words": "tagged words", "timed": "timed words"}


def find_suspects(mode: Mode, included: list[tuple[PairEntry, Tally]]) -> list[dict[str, str]]:
    suspects = []
    for entry, tally in included:
        counts = dict(zip(mode.counts, tally.counts, strict=True))
        if doubt := _doubt(counts):
            kind, detail = doubt
            suspects.append(
                {
                    "pair_id": entry.pair_id,
                    "left_artifact": entry.left,
                    "right_artifact": entry.right,
                    "kind": kind,
                    "detail": detail,
                    "plan_lines": _plan_lines(entry.left, f"looks {kind}: {detail}"),
                }
            )
    return suspects


def _doubt(counts: Mapping[str, int]) -> tuple[str, str] | None:
    for count, what in _SHOULD_BE_ALIKE.items():
        left, right = counts.get(f"left_{count}", 0), counts.get(f"right_{count}", 0)
        if max(left, right) >= MIN_WORDS and min(left, right) < SHORTER_SHARE * max(left, right):
            return "incomplete", f"the left has {left} {what} and the right has {right}"
    detail = _far_apart(counts) if "boundaries" in counts else _little_in_common(counts)
    return ("mispaired", detail) if detail else None


def _little_in_common(counts: Mapping[str, int]) -> str:
    longer = max(counts["left_words"], counts["right_words"])
    if "matches" in counts:
        shared = counts["matches"]
    else:
        shared = counts["compared_tokens"] - counts["tokenization_differing"]
    is_little = longer >= MIN_WORDS and shared < SHARED_SHARE * longer
    return f"only {shared} of {longer} words line up" if is_little else ""


def _far_apart(counts: Mapping[str, int]) -> str:
    boundaries, total = counts["boundaries"], counts["absolute_delta_sum_ms"]
    is_far = boundaries >= MIN_WORDS and total > FAR_APART_MS * boundaries
    return f"boundaries are {total // boundaries} ms apart on average" if is_far else ""


def _plan_lines(left: str, reason: str) -> str:
    return f"[[held_out]]\nleft = {_toml(left)}\nreason = {_toml(reason)}\n"


def _toml(text: str) -> str:
    """JSON's escapes are TOML's too, but TOML also wants one for DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
