"""Writes all the files of a comparison's run folder."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from chatcompare.compare.mode import Mode
from chatcompare.files import write_bytes
from chatcompare.report.aggregate import Aggregator
from chatcompare.report.comparison_tables import write_breakdowns, write_pairs, writing_rows
from chatcompare.report.gates import judge_gates
from chatcompare.report.page.comparison import render_run
from chatcompare.report.page.example_search import Clues
from chatcompare.report.pair_entry import OpenPair, PairEntry
from chatcompare.report.report_file import write_report, writing_pairs
from chatcompare.report.review_file import write_review
from chatcompare.report.scope_text import with_scope

# These bound the memory, and are the size of a row group of tokens.parquet.
_BYTES_AT_ONCE = 1 << 24
_BYTES_PER_TOKEN = 120
_COPIES_OF_TEXT = 4
_PAIRS_AT_ONCE = 2000


def write_comparison(
    folder: str, mode: Mode, heading: Mapping[str, Any], pairs: Iterable[OpenPair]
) -> tuple[dict[str, Any], list[PairEntry]]:
    """Gives report.json without its `pairs`, and the pairs."""
    aggregator, clues, entries = Aggregator(mode), Clues(mode), []
    for name in ("pairs", "review"):
        os.makedirs(f"{folder}/{name}", exist_ok=True)
    in_summary = heading["options"].get("token_rows") == "csv"
    with (
        writing_pairs(folder, mode) as add_pair,
        writing_rows(folder, mode, tokens_in_summary=in_summary) as add_rows,
    ):

        def written_alone(pair: OpenPair) -> OpenPair:
            entries.append(pair.entry)
            aggregator.add(pair)
            clues.add(pair)
            add_pair(pair)
            write_review(folder, mode, pair)
            pair.record.evidence = b""  # The next pair can then use its memory.
            return pair

        def write_together(some: list[OpenPair]) -> None:
            tokens = add_rows(some)
            if clues.tokens:
                included = {each.entry.pair_id for each in some if each.entry.held_out is None}
                clues.tokens.add(tokens, included)

        _overlapping(write_together, _a_few_at_a_time(map(written_alone, pairs)))
    report = {**heading, "aggregate": with_scope(aggregator.describe(), heading)}
    report["gates"] = judge_gates(mode, report, entries)
    write_report(folder, report)
    write_pairs(folder, mode, entries)
    write_breakdowns(folder, mode, report["aggregate"])
    write_bytes(f"{folder}/report.html", render_run(mode, report, entries, clues, folder))
    return report, entries


def _overlapping[Item](consume: Callable[[Item], None], items: Iterable[Item]) -> None:
    """Each item is consumed on another thread while the next is made, as Arrow frees the GIL."""
    with ThreadPoolExecutor(1) as thread:
        consumed = None
        for item in items:
            if consumed:
                consumed.result()
            consumed = thread.submit(consume, item)
        if consumed:
            consumed.result()


def _a_few_at_a_time(pairs: Iterable[OpenPair]) -> Iterator[list[OpenPair]]:
    some: list[OpenPair] = []
    size = 0
    for pair in pairs:
        some.append(pair)
        if tokens := pair.record.tokens:
            size += tokens.length * _BYTES_PER_TOKEN
        if differences := pair.record.differences:
            size += _COPIES_OF_TEXT * (len(differences.passages) + len(differences.changes))
        if size > _BYTES_AT_ONCE or len(some) == _PAIRS_AT_ONCE:
            yield some
            some, size = [], 0
    if some:
        yield some
