"""Points out pairs that look incomplete or mispaired. Nothing is dropped for it."""

import json
from collections.abc import Mapping

from chatcompare.compare.modes import Mode
from chatcompare.compare.results import Tally
from chatcompare.report.pair_summary import PairEntry

MIN_WORDS = 30  # Shorter pairs differ widely by chance.
SHORTER_SHARE = 0.8
UNSHARED_SHARE = 0.5
FAR_APART_MS = 2000


def find_suspects(mode: Mode, included: list[tuple[PairEntry, Tally]]) -> list[dict[str, str]]:
    suspects = []
    for entry, tally in included:
        counts = dict(zip(mode.counts, tally.counts, strict=True))
        if doubt := _time_doubt(counts) if "boundaries" in counts else _word_doubt(counts):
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


def _word_doubt(counts: Mapping[str, int]) -> tuple[str, str] | None:
    left, right = counts["left_words"], counts["right_words"]
    longer = max(left, right)
    if longer >= MIN_WORDS and min(left, right) < SHORTER_SHARE * longer:
        return "incomplete", f"the left has {left} words and the right has {right}"
    if "matches" in counts:
        shared = counts["matches"]
    else:
        shared = counts["compared_tokens"] - counts["tokenization_differing"]
    if longer >= MIN_WORDS and shared < (1 - UNSHARED_SHARE) * longer:
        return "mispaired", f"only {shared} of {longer} words line up"
    return None


def _time_doubt(counts: Mapping[str, int]) -> tuple[str, str] | None:
    left, right = counts["left_timed"], counts["right_timed"]
    if max(left, right) >= MIN_WORDS and min(left, right) < SHORTER_SHARE * max(left, right):
        return "incomplete", f"the left times {left} words and the right times {right}"
    boundaries, total = counts["boundaries"], counts["absolute_delta_sum_ms"]
    if boundaries >= MIN_WORDS and total > FAR_APART_MS * boundaries:
        return "mispaired", f"boundaries are {total // boundaries} ms apart on average"
    return None


def _plan_lines(left: str, reason: str) -> str:
    return f"[[held_out]]\nleft = {_toml(left)}\nreason = {_toml(reason)}\n"


def _toml(text: str) -> str:
    """JSON's escapes are TOML's too, but TOML also wants one for DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
