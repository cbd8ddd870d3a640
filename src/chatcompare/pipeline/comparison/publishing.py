"""Writes a comparison's run folder from its pairs' records."""

import os
from collections.abc import Iterable, Iterator

from chatcompare.compare.modes import MODES, TRANSCRIBE
from chatcompare.compare.results import STATUS_MARK
from chatcompare.csv_text import table
from chatcompare.errors import BAD_INPUT
from chatcompare.files import open_for_writing, write_bytes
from chatcompare.pipeline.comparison.planner import ComparisonReport
from chatcompare.pipeline.model import Run
from chatcompare.report.aggregate import Aggregator
from chatcompare.report.headline import headline, problems
from chatcompare.report.page import comparison_page
from chatcompare.report.pair_summary import PairEntry, decode_summary
from chatcompare.report.report_file import pairs_table, report_chunks
from chatcompare.runs.outcome import Findings
from chatcompare.runs.store import Record


def write_comparison(
    report: ComparisonReport, run: Run, records: Iterator[Record], folder: str
) -> Findings:
    mode = MODES[report.mode]
    aggregator = Aggregator(mode)
    os.mkdir(f"{folder}/pairs")
    os.mkdir(f"{folder}/review")
    with open_for_writing(f"{folder}/summary.csv") as append:
        append(table(mode.columns))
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
            _write(f"{folder}/pairs/{item.id}.json", record.parts["detail"])
            _write(f"{folder}/review/{item.id}.json", record.parts["review"])
            rows = record.parts["rows"]
            if mode is TRANSCRIBE:
                append(rows.joined().replace(STATUS_MARK.encode(), entry.status.encode()))
            else:
                for piece in rows:
                    append(piece)
    aggregate, entries = aggregator.describe(), aggregator.entries
    heading = report.heading | {"aggregate": aggregate}
    _write(f"{folder}/report.json", report_chunks(heading, entries))
    write_bytes(f"{folder}/pairs.csv", pairs_table(mode, entries))
    write_bytes(f"{folder}/report.html", comparison_page(mode, heading, entries, folder))
    return Findings(
        headline(mode, heading),
        problems(heading, entries),
        {"unpairable": aggregate["unpairable"]},
        BAD_INPUT if aggregate["unpairable"] else 0,
    )


def _write(path: str, chunks: Iterable[bytes]) -> None:
    with open_for_writing(path) as write:
        for chunk in chunks:
            write(chunk)
