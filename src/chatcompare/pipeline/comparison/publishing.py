"""Writes a comparison's run folder from its pairs' records."""

from collections.abc import Iterator

from chatcompare.compare.modes import MODES, TRANSCRIBE
from chatcompare.compare.results import STATUS_MARK
from chatcompare.csv_text import table
from chatcompare.errors import BAD_INPUT
from chatcompare.pipeline.comparison.planner import ComparisonReport
from chatcompare.pipeline.model import Run
from chatcompare.report.aggregate import Aggregator
from chatcompare.report.headline import headline, problems
from chatcompare.report.page import comparison_page
from chatcompare.report.pair_summary import PairEntry, decode_summary
from chatcompare.report.report_file import pairs_table, report_chunks
from chatcompare.runs.outcome import Findings
from chatcompare.runs.run_folder import Draft
from chatcompare.runs.store import Record


def write_comparison(
    report: ComparisonReport, run: Run, records: Iterator[Record], draft: Draft
) -> Findings:
    mode = MODES[report.mode]
    aggregator = Aggregator(mode)
    with draft.appending("summary.csv") as append:
        append([table(mode.columns)])
        for item, pair, record in zip(run.items, report.pairs, records, strict=True):
            entry = PairEntry(
                item.id,
                pair.left,
                pair.right,
                pair.group,
                pair.held_out,
                decode_summary(record.summary),
            )
            aggregator.add(entry)
            draft.place(f"pairs/{item.id}.json", record.parts["detail"])
            draft.place(f"review/{item.id}.json", record.parts["review"])
            rows = record.parts["rows"]
            if mode is TRANSCRIBE:
                append([rows.joined().replace(STATUS_MARK.encode(), entry.status.encode())])
            else:
                append(rows)
    aggregate, entries = aggregator.describe(), aggregator.entries
    heading = report.heading | {"aggregate": aggregate}
    draft.write("report.json", report_chunks(heading, entries))
    draft.write("pairs.csv", [pairs_table(mode, entries)])
    draft.flush()
    draft.write("report.html", [comparison_page(mode, heading, entries, draft.path)])
    return Findings(
        headline(mode, heading),
        problems(heading, entries),
        {"unpairable": aggregate["unpairable"]},
        BAD_INPUT if aggregate["unpairable"] else 0,
    )
