"""report.html."""

from collections.abc import Mapping
from typing import Any

from chatcompare.compare.modes import Mode
from chatcompare.report.pair_summary import PairEntry
from chatcompare.report.l2_summary import L2Summary
from chatcompare.report.comparison_folder import ComparisonFolder


def comparison_page(
    mode: Mode, report: Mapping[str, Any], entries: list[PairEntry], folder: str
) -> bytes:
    return b""


def l2_page(summary: "L2Summary", folder: str) -> bytes:
    return b""


def pair_page(run: "ComparisonFolder", pair: Mapping[str, Any]) -> bytes:
    return b""
