"""The page of one pair, made from a run folder alone."""

import os
from collections.abc import Mapping
from typing import Any

import msgspec

from chatcompare.chat.diagnostics import WARNINGS
from chatcompare.report.comparison_folder import ComparisonFolder
from chatcompare.report.page.comparison import AGREEMENT_ONLY, pair_scripts
from chatcompare.report.page.document import Summary, document
from chatcompare.report.page.embedding import clipped
from chatcompare.report.page.evidence import pair_evidence
from chatcompare.report.page.rates import cards, describe_mode

_EVIDENCE_BYTES = 14_000_000


class _Passage(msgspec.Struct):
    """What the page needs of one, whichever release wrote it."""

    left_context: str
    right_context: str
    changes: list[dict[str, Any]]


class _Review(msgspec.Struct):
    pair_id: str
    difference_count: int
    differences: list[_Passage]


_decode_review = msgspec.json.Decoder(_Review).decode


def render_pair(run: ComparisonFolder, pair: Mapping[str, Any]) -> bytes:
    with run.reading("report.json"):
        outcome = pair["outcome"]
        totals = outcome["result"]["totals"] if "result" in outcome else None
        reason = "" if totals else clipped("{kind}: {detail}".format_map(outcome["reason"]))
        figures = cards(run.mode, totals) if totals else []
    left, right = pair["left_artifact"], pair["right_artifact"]
    name = f"review/{pair['pair_id']}.json"
    with run.reading(name):
        path = os.path.join(run.path, name)
        _check_ending(path)
        size = os.path.getsize(path)
        evidence = pair_evidence(msgspec.json.encode(outcome), path, _EVIDENCE_BYTES, size)
        if evidence and _decode_review(evidence["review"]).pair_id != pair["pair_id"]:
            raise ValueError("it belongs to another pair")
    held_out = clipped(pair["aggregate"].get("reason", ""))
    data = {
        "mode": describe_mode(run.mode, run.report["aggregate"]),
        "warnings": WARNINGS,
        "pair": {
            "id": pair["pair_id"],
            "left": left,
            "right": right,
            "group": clipped(pair["group"] or ""),
            "heldOut": held_out,
            "reason": reason,
        },
        "evidence": evidence,
    }
    facts = {"Left": left, "Right": right, "Held out": held_out, "Unpairable": reason}
    summary = Summary(
        left,
        f"{run.mode.subject.title()} comparison, one pair",
        figures,
        AGREEMENT_ONLY,
        [("Evidence", name), *(fact for fact in facts.items() if fact[1])],
    )
    return document(summary, (*pair_scripts(run.mode), "one_pair.js"), data)


def _check_ending(path: str) -> None:
    """Reading in part mends a cut, which must not hide that the file itself was cut."""
    ending = b"\n]}\n"
    with open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - len(ending), 0))
        if file.read() != ending:
            raise ValueError("it does not end as it was written")
