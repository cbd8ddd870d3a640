"""A comparison's CSV and Parquet tables, as views of its records."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from chatcompare import tables
from chatcompare.compare.differences import joined_differences
from chatcompare.compare.figures import Figures
from chatcompare.compare.mode import FILE_COLUMNS, Mode
from chatcompare.packed_tables import unpack
from chatcompare.report import comparison_schemas as schemas
from chatcompare.report.pair_entry import OpenPair, PairEntry
from chatcompare.schemas import Label
from chatcompare.table_files import write_csv, writing_csv, writing_parquet
from chatcompare.tables import Table

_BREAKDOWNS = ("group", "folder", "role")


@contextmanager
def writing_rows(
    folder: str, mode: Mode, *, tokens_in_summary: bool
) -> Iterator[Callable[[Sequence[OpenPair]], Table]]:
    """Gives a function that adds pairs to summary.csv, differences.csv and tokens.parquet.

    That gives their tokens, if the mode has any.
    """
    tokens_in_summary &= bool(mode.token_columns)
    summary = schemas.summary_of_tokens if tokens_in_summary else schemas.summary_of_speakers
    with ExitStack() as files:
        add_summary = files.enter_context(writing_csv(f"{folder}/summary.csv", summary(mode)))
        add_differences = files.enter_context(
            writing_csv(f"{folder}/differences.csv", schemas.DIFFERENCES, bom=True)
        )
        if mode.token_columns:
            add_tokens = files.enter_context(
                writing_parquet(f"{folder}/tokens.parquet", schemas.tokens(mode))
            )

        def add(pairs: Sequence[OpenPair]) -> Table:
            tokens: Table = {}
            if differing := [each for each in pairs if each.record.differences]:
                add_differences(_differences(differing))
            if mode.token_columns:
                tokens, is_token = _tokens(mode, pairs)
                if tokens_in_summary:
                    add_summary(tokens)
                if is_token.false_count:
                    tokens = {name: column.filter(is_token) for name, column in tokens.items()}
                add_tokens(tokens)
            if not tokens_in_summary:
                add_summary(_speakers(mode, pairs))
            return tokens

        yield add


def _of_pairs(pairs: Sequence[OpenPair], sizes: Sequence[int]) -> dict[str, pa.Array]:
    """The cells that all of a pair's rows share."""
    rows = [each.entry.files | {"aggregate": each.entry.status} for each in pairs]
    return _repeated_labels(tables.from_rows({**FILE_COLUMNS, "aggregate": Label}, rows), sizes)


def _repeated_labels(table: Table, sizes: Sequence[int]) -> dict[str, pa.Array]:
    return tables.repeated({name: tables.as_labels(each) for name, each in table.items()}, sizes)


def _speakers(mode: Mode, pairs: Sequence[OpenPair]) -> Table:
    """An unpairable pair has one row with no figures."""
    rows: list[list[dict[str, Any]]] = [
        [{}] if each.record.reason else each.speaker_rows for each in pairs
    ]
    return tables.from_rows(mode.speaker_schema, list(chain(*rows))) | _of_pairs(
        pairs, list(map(len, rows))
    )


def _tokens(mode: Mode, pairs: Sequence[OpenPair]) -> tuple[Table, pa.Array]:
    """With a row of no figures for each unpairable pair, and which rows are not such ones."""
    columns, sizes = unpack(mode.token_schema, [each.record.tokens for each in pairs])
    is_token = np.repeat([each.record.tokens is not None for each in pairs], sizes)
    return columns | _of_pairs(pairs, sizes), tables.numbers(is_token)


def _differences(pairs: Sequence[OpenPair]) -> Table:
    columns, sizes = joined_differences(
        [each.record.differences for each in pairs if each.record.differences]
    )
    converted = tables.from_rows(schemas.CONVERTED, [each.entry.converted for each in pairs])
    return {**columns, **_of_pairs(pairs, sizes), **_repeated_labels(converted, sizes)}


def write_pairs(folder: str, mode: Mode, entries: Sequence[PairEntry]) -> None:
    rates = mode.pair_headline

    def row(entry: PairEntry) -> dict[str, Any]:
        cells: dict[str, Any] = {
            **entry.files,
            "outcome": "compared" if entry.counts else "unpairable",
            "reason": entry.reason,
            "aggregate": entry.status,
            "held_out_reason": entry.held_out,
            "group": entry.group,
        }
        if counts := entry.counts:
            cells["warnings"] = sum(each.count for each in chain(*entry.warnings.values()))
            cells |= {**counts, **{rate.key: rate.of(counts) for rate in rates}}
        return cells

    write_csv(f"{folder}/pairs.csv", schemas.pairs(mode), map(row, entries))


def write_breakdowns(folder: str, mode: Mode, aggregate: Figures) -> None:
    def row(breakdown: str, name: str | None, figures: Figures) -> dict[str, Any]:
        cells = {**figures, "breakdown": breakdown, "name": name}
        for key, ends in figures.items():
            if key.endswith("_interval") and ends:
                stem = key.removesuffix("_interval")
                cells[f"{stem}_low"], cells[f"{stem}_high"] = ends
        return cells

    rows = [
        row("overall", None, {**aggregate, "pairs": aggregate["included"]}),
        *(row(each, *item) for each in _BREAKDOWNS for item in aggregate[f"by_{each}"].items()),
    ]
    write_csv(
        f"{folder}/breakdowns.csv",
        schemas.breakdowns(mode, mode.pooled_statistics(aggregate)),
        rows,
    )
