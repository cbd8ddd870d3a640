"""Writes an L2 run folder from its files' records."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from chatcompare.chat.diagnostics import MISSING_END, WARNINGS
from chatcompare.errors import BAD_INPUT, CHECK_FAILED
from chatcompare.evaluate.l2.results import FileResult
from chatcompare.files import write_bytes
from chatcompare.pipeline.model import Run
from chatcompare.runs.outcome import Findings
from chatcompare.runs.store import Record

_NO_LANGUAGE = "und"

_decode = msgspec.msgpack.Decoder(FileResult).decode


@dataclass(frozen=True)
class L2Report:
    """All that the report depends on, besides the files."""

    input: str
    eval_set: str | None
    function_words_file: str | None
    function_words: dict[str, list[str]]
    pair_keys: dict[str, str]  # Empty without an eval set.
    missing: list[str]  # Messages, one for each entry that has no file.
    unlisted: list[str]
    strict: bool

    def write(self, run: Run, records: Iterator[Record], folder: str) -> Findings:
        return _write(self, run, records, folder)


def _write(report: L2Report, run: Run, records: Iterator[Record], folder: str) -> Findings:
    from chatcompare.report.headline import some
    from chatcompare.report.l2_counts import FAIL, L2Tally
    from chatcompare.report.l2_summary import L2Summary, headline, summary_markdown
    from chatcompare.report.l2_tables import FileWords, write_pair_table, writing_words
    from chatcompare.report.page.l2 import render_l2
    from chatcompare.report.page.l2_words import WordSample

    tally = L2Tally(
        {language: frozenset(words) for language, words in report.function_words.items()}
    )
    unreadable, warnings, sample = [], [], WordSample()
    with writing_words(folder) as add_words:
        for item, record in zip(run.items, records, strict=True):
            name, result = item.sources[0].name, _decode(record)
            if result.error:
                unreadable.append(name + result.error)
                continue
            if result.ends_early:
                warnings.append(f"{name}: {WARNINGS[MISSING_END]}")
            declared = ",".join(sorted(set(result.languages))) or _NO_LANGUAGE
            pair_key = report.pair_keys.get(name, declared)
            words = FileWords(name, pair_key, result.words, tally.add(pair_key, result))
            add_words(words)
            sample.add(words)

    left_out = [*report.missing, *unreadable]
    summary = L2Summary(
        report.input,
        report.eval_set,
        _command(report),
        tally.pairs(),
        tally.overall(),
        left_out,
        warnings,
        report.unlisted,
    )
    write_pair_table(folder, summary.pairs)
    write_bytes(f"{folder}/summary.md", summary_markdown(summary).encode())
    write_bytes(f"{folder}/report.html", render_l2(summary, sample))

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
