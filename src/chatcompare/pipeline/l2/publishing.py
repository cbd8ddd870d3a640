"""Writes an L2 run folder from its files' records."""

import shlex
from collections.abc import Iterator

import msgspec

from chatcompare.chat.diagnostics import MISSING_END, WARNINGS
from chatcompare.csv_text import table
from chatcompare.errors import BAD_INPUT, CHECK_FAILED
from chatcompare.evaluate.l2.results import FileResult
from chatcompare.files import open_for_writing, write_bytes
from chatcompare.pipeline.l2.planner import L2Report
from chatcompare.pipeline.model import Run
from chatcompare.report.headline import some
from chatcompare.report.l2_summary import L2Summary, headline, summary_markdown
from chatcompare.report.l2_tables import FAIL, WORD_COLUMNS, L2Tables
from chatcompare.report.page import l2_page
from chatcompare.runs.outcome import Findings
from chatcompare.runs.store import Record

_NO_LANGUAGE = "und"

_decode = msgspec.msgpack.Decoder(FileResult).decode


def write_l2(report: L2Report, run: Run, records: Iterator[Record], folder: str) -> Findings:
    tables = L2Tables(
        {language: frozenset(words) for language, words in report.function_words.items()}
    )
    unreadable, warnings = [], []
    with (
        open_for_writing(f"{folder}/per-word.csv") as all_words,
        open_for_writing(f"{folder}/flagged.csv") as flagged,
    ):
        all_words(table(WORD_COLUMNS))
        flagged(table(WORD_COLUMNS))
        for item, record in zip(run.items, records, strict=True):
            name, result = item.sources[0].name, _decode(record.parts["result"].joined())
            if result.error:
                unreadable.append(name + result.error)
                continue
            if result.ends_early:
                warnings.append(f"{name}: {WARNINGS[MISSING_END]}")
            declared = ",".join(sorted(set(result.languages))) or _NO_LANGUAGE
            rows, flagged_rows = tables.add(name, report.pair_keys.get(name, declared), result)
            all_words(rows)
            flagged(flagged_rows)

    left_out = [*report.missing, *unreadable]
    summary = L2Summary(
        report.input,
        report.eval_set,
        _command(report),
        tables.pairs(),
        tables.overall(),
        left_out,
        warnings,
        report.unlisted,
    )
    write_bytes(f"{folder}/per-pair.csv", tables.pair_table())
    write_bytes(f"{folder}/summary.md", summary_markdown(summary).encode())
    write_bytes(f"{folder}/report.html", l2_page(summary, folder))

    problems = some([f"warning: {each}" for each in warnings], "files without @End", "summary.md")
    if report.unlisted:
        problems.append(
            f"note: {len(report.unlisted)} file(s) are not in the eval set; see summary.md"
        )
    problems += some([f"left out: {each}" for each in left_out], "left out", "summary.md")
    failed = [name for name, verdict in summary.verdicts() if verdict == FAIL]
    if failed:
        problems.append(f"note: {len(failed)} gate(s) fail: {'; '.join(failed[:10])}")
    exit_code = BAD_INPUT if left_out else CHECK_FAILED if failed and report.strict else 0
    tallies = {"unreadable": len(unreadable), "missing": len(report.missing)}
    return Findings(headline(summary), problems, tallies, exit_code)


def _command(report: L2Report) -> str:
    """The report folder is not the one of this run, so that results do not depend on it."""
    flags = {
        "--eval-set": report.eval_set,
        "--morphotag-output": report.input,
        "--function-words": report.function_words_file,
        "--output": "l2-report",
    }
    given = [
        f"{flag}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"
        for flag, value in flags.items()
        if value
    ]
    return " ".join(["chatcompare eval l2-morphotag", *given, *["--strict"] * report.strict])
