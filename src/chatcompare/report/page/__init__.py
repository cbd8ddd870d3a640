"""report.html: one offline file, joined from a static page and the run's data as JSON.

Each function imports its own module, so that a run loads only the page that it writes.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chatcompare.compare.modes import Mode
    from chatcompare.report.comparison_folder import ComparisonFolder
    from chatcompare.report.l2_summary import L2Summary
    from chatcompare.report.pair_summary import PairEntry


def comparison_page(
    mode: Mode, report: Mapping[str, Any], entries: list[PairEntry], folder: str
) -> bytes:
    """`report` is report.json without `pairs`; `folder` already holds review/."""
    from chatcompare.report.page.comparison import render_run

    return render_run(mode, report, entries, folder)


def l2_page(summary: L2Summary, folder: str) -> bytes:
    """`folder` already holds per-word.csv and flagged.csv."""
    from chatcompare.report.page.l2 import render_l2

    return render_l2(summary, folder)


def pair_page(run: ComparisonFolder, pair: Mapping[str, Any]) -> bytes:
    from chatcompare.report.page.one_pair import render_pair

    return render_pair(run, pair)
