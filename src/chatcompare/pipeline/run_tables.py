"""The tables of any run folder, with their declared types, as pandas frames or Parquet."""

import csv
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pyarrow as pa

from chatcompare.errors import InputError
from chatcompare.files import AnyPath, printable, replacing
from chatcompare.pipeline.replay.tasks import SUMMARY_COLUMNS
from chatcompare.report import comparison_schemas, l2_tables
from chatcompare.report.comparison_folder import damaged, read_declarations
from chatcompare.schemas import Schema
from chatcompare.table_files import reading_table, writing_parquet
from chatcompare.tables import arrow_schema

if TYPE_CHECKING:
    import pandas as pd

_FILES = {
    "summary": "summary.csv",
    "pairs": "pairs.csv",
    "tokens": "tokens.parquet",
    "differences": "differences.csv",
    "breakdowns": "breakdowns.csv",
    "per_word": "per-word.csv",
    "per_pair": "per-pair.csv",
    "flagged": "flagged.csv",
}
_OF_EVALUATORS = {
    "summary": SUMMARY_COLUMNS,
    "per_word": l2_tables.WORD_COLUMNS,
    "per_pair": l2_tables.PAIR_COLUMNS,
    "flagged": l2_tables.WORD_COLUMNS,
}


def table_files(folder: AnyPath) -> dict[str, str]:
    paths = {name: os.path.join(folder, file) for name, file in _FILES.items()}
    if found := {name: path for name, path in paths.items() if os.path.isfile(path)}:
        return found
    is_output = os.path.isdir(os.path.join(folder, "latest"))
    hint = "; give one of the folders in its latest/" if is_output else ""
    raise InputError(f"{printable(folder)} is not a run folder: it holds none of our tables{hint}")


def read_frame(folder: AnyPath, name: str) -> pd.DataFrame:
    import pandas as pd

    nullable = {
        pa.int64(): pd.Int64Dtype(),
        pa.float64(): pd.Float64Dtype(),
        pa.bool_(): pd.BooleanDtype(),
        pa.string(): pd.StringDtype(),
    }
    with _batches(folder, name) as (schema, batches):
        table = pa.Table.from_batches(batches, arrow_schema(schema))
    frame: pd.DataFrame = table.to_pandas(types_mapper=nullable.get)
    return frame


def export_tables(folder: AnyPath, output: AnyPath | None = None) -> list[str]:
    """Write each table as `NAME.parquet`, a block at a time, and give the paths."""
    output = output or os.path.join(folder, "parquet")
    destinations = {name: os.path.join(output, f"{name}.parquet") for name in table_files(folder)}
    os.makedirs(output, exist_ok=True)
    for name, destination in destinations.items():
        if os.path.realpath(destination) == os.path.realpath(os.path.join(folder, _FILES[name])):
            continue
        with (
            _batches(folder, name) as (schema, batches),
            replacing(destination) as temporary,
            writing_parquet(temporary, schema) as write,
        ):
            for batch in batches:
                write(dict(zip(schema, batch.columns, strict=True)))
    return list(destinations.values())


@contextmanager
def _batches(folder: AnyPath, name: str) -> Iterator[tuple[Schema, Iterator[pa.RecordBatch]]]:
    is_comparison = os.path.exists(os.path.join(folder, _FILES["pairs"]))
    declared = (
        comparison_schemas.by_table(*read_declarations(folder)) if is_comparison else _OF_EVALUATORS
    )
    path = os.path.join(folder, _FILES[name])
    try:
        with reading_table(path, declared.get(name, {})) as found:
            yield found
    except (ValueError, csv.Error) as error:
        raise damaged(path, error) from None
