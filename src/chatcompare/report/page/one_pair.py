"""The page of one pair, made from a run folder alone."""

import os
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from chatcompare.compare.mode import SIDES
from chatcompare.report.comparison_folder import ComparisonFolder
from chatcompare.report.page.comparison_data import AGREEMENT_ONLY, shared_data, shared_scripts
from chatcompare.report.page.document import Summary, document
from chatcompare.report.page.embedding import clipped
from chatcompare.report.page.evidence import pair_evidence
from chatcompare.report.page.labels import labelled_reason, short_labels
from chatcompare.report.page.rates import cards

_EVIDENCE_BYTES = 14_000_000
_START_BYTES = 100_000
_PAGE_START = re.compile(
    rb'<!DOCTYPE html>\n.*?<p class="brand">chatcompare</p>\n<h1>.*?</h1>\n'
    rb'<p class="muted">[^<]* comparison, one pair</p>',
    re.DOTALL,
)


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
    labels = short_labels({side: run.label(side) for side in SIDES})
    with run.reading("report.json"):
        shared = shared_data(run.mode, run.report, labels)
        outcome, aggregate = pair["outcome"], run.report["aggregate"]
        totals = outcome["result"]["totals"] if "result" in outcome else None
        reason = "" if totals else "{kind}: {detail}".format_map(outcome["reason"])
        headline = {"headline": [each.name for each in run.mode.headline_rates(aggregate)]}
        figures = cards(run.mode, totals | headline, labels) if totals else []
    left, right = pair["left_artifact"], pair["right_artifact"]
    reason = labelled_reason(reason, labels, left, right)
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
        **shared,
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
    facts = [(labels["left"], left), (labels["right"], right)]
    facts += [("Held out", held_out), ("Unpairable", reason)]
    summary = Summary(
        left,
        f"{run.mode.subject.capitalize()} comparison, one pair",
        figures,
        [AGREEMENT_ONLY],
        [("Evidence", name), *(fact for fact in facts if fact[1])],
    )
    return document(summary, (*shared_scripts(run.mode), "one_pair.js"), data)


def is_review_page(path: str) -> bool:
    """Whether the file is a page that `render_pair` made, in this release or an earlier one."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return bool(_PAGE_START.match(file.read(_START_BYTES)))


def _check_ending(path: str) -> None:
    """Reading in part mends a cut, which must not hide that the file itself was cut."""
    ending = b"\n]}\n"
    with open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - len(ending), 0))
        if file.read() != ending:
            raise ValueError("it does not end as it was written")
