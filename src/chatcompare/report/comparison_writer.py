"""Writes all the files of a comparison's run folder."""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

from chatcompare.chunks import chunks
from chatcompare.compare.mode import Mode
from chatcompare.files import write_bytes
from chatcompare.report.aggregate import Aggregator
from chatcompare.report.comparison_tables import write_breakdowns, write_pairs, writing_rows
from chatcompare.report.gates import judge_gates
from chatcompare.report.page.comparison import render_run
from chatcompare.report.page.example_search import Clues
from chatcompare.report.pair_entry import OpenPair, PairEntry
from chatcompare.report.report_file import write_report, writing_pairs
from chatcompare.report.review_file import write_reviews
from chatcompare.report.scope_text import with_scope

# These bound the memory, and are the size of a row group of tokens.parquet.
_BYTES_AT_ONCE = 1 << 24
_BYTES_PER_TOKEN = 120
_COPIES_OF_TEXT = 4
_BYTES_PER_PAIR = 8000


def write_comparison(
    folder: str, mode: Mode, heading: Mapping[str, Any], pairs: Iterable[list[OpenPair]]
) -> tuple[dict[str, Any], list[PairEntry]]:
    """Gives report.json without its `pairs`, and the pairs.

    Each step takes a few pairs in a row, which keeps its code in the processor's cache.
    """
    aggregator, clues, entries = Aggregator(mode), Clues(mode), []
    for name in ("pairs", "review"):
        os.makedirs(f"{folder}/{name}", exist_ok=True)
    in_summary = heading["options"].get("token_rows") == "csv"
    with (
        writing_pairs(folder, mode) as add_pairs,
        writing_rows(folder, mode, tokens_in_summary=in_summary) as add_rows,
    ):

        def written_alone(some: list[OpenPair]) -> list[OpenPair]:
            for pair in some:
                entries.append(pair.entry)
                aggregator.add(pair)
                clues.add(pair)
            add_pairs(some)
            write_reviews(folder, mode, some)
            for pair in some:
                pair.record.evidence = b""  # The next pairs can then use its memory.
            return some

        def write_together(some: list[OpenPair]) -> None:
            tokens = add_rows(some)
            if clues.tokens:
                included = {each.entry.pair_id for each in some if each.entry.held_out is None}
                clues.tokens.add(tokens, included)

        written = chain.from_iterable(map(written_alone, pairs))
        _overlapping(write_together, chunks(written, _bytes_of_rows, _BYTES_AT_ONCE))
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


def _bytes_of_rows(pair: OpenPair) -> int:
    size = _BYTES_PER_PAIR
    if tokens := pair.record.tokens:
        size += tokens.length * _BYTES_PER_TOKEN
    if differences := pair.record.differences:
        size += _COPIES_OF_TEXT * (len(differences.passages) + len(differences.changes))
    return size
