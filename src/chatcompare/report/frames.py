"""A run folder's tables, with a type for every column, as Arrow, pandas or Parquet."""

import csv
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from chatcompare.compare.modes import AXES
from chatcompare.csv_text import FORMULA
from chatcompare.errors import InputError
from chatcompare.files import AnyPath, printable, replacing
from chatcompare.report.comparison_folder import damaged

if TYPE_CHECKING:
    import pandas as pd

_FILES = {
    "summary": "summary.csv",
    "pairs": "pairs.csv",
    "per_word": "per-word.csv",
    "per_pair": "per-pair.csv",
    "flagged": "flagged.csv",
}
_BLOCK_BYTES = 1 << 23

# Types follow from names, never from values: a word `true` or a file `007` stays text.
_TEXT = {
    *("left_text", "right_text", "text", "reason", "held_out_reason", "surface", "mor_item"),
    *("lemma", "features", "top_pos", "recording", "report", "detail"),
}
_LABELS = {
    *("pair_id", "left_artifact", "right_artifact", "left_speaker", "right_speaker", "unit"),
    *("aggregate", "outcome", "group", "file", "pair_key", "effective_lang", "pos", "gra_deprel"),
    *("status", "flags", "speaker", "pass", "strategy", "language"),
}


def table_files(folder: AnyPath) -> dict[str, str]:
    paths = {name: os.path.join(folder, file) for name, file in _FILES.items()}
    if found := {name: path for name, path in paths.items() if os.path.isfile(path)}:
        return found
    hint = (
        "; give one of the folders in its latest/"
        if os.path.isdir(os.path.join(folder, "latest"))
        else ""
    )
    raise InputError(f"{printable(folder)} is not a run folder: it holds none of our tables{hint}")


def read_frame(path: str) -> "pd.DataFrame":
    import pandas as pd

    nullable = {
        pa.int64(): pd.Int64Dtype(),
        pa.float64(): pd.Float64Dtype(),
        pa.bool_(): pd.BooleanDtype(),
        pa.string(): pd.StringDtype(),
    }
    with _batches(path) as (schema, batches):
        frame: pd.DataFrame = pa.Table.from_batches(batches, schema).to_pandas(
            types_mapper=nullable.get
        )
    return frame


def export_tables(folder: AnyPath, output: AnyPath | None = None) -> list[str]:
    """Write each table as `NAME.parquet`, and give the paths."""
    tables = table_files(folder)
    output = output or os.path.join(folder, "parquet")
    os.makedirs(output, exist_ok=True)
    destinations = [os.path.join(output, f"{name}.parquet") for name in tables]
    for path, destination in zip(tables.values(), destinations, strict=True):
        _write_parquet(path, destination)
    return destinations


def _write_parquet(path: str, destination: str) -> None:
    """A block at a time, so a table of any size takes little memory."""
    import pyarrow.parquet

    with (
        _batches(path) as (schema, batches),
        replacing(destination) as temporary,
        open(temporary, "wb") as file,
        pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer,
    ):
        for batch in batches:
            writer.write_batch(batch)


@contextmanager
def _batches(path: str) -> Iterator[tuple[pa.Schema, Iterator[pa.RecordBatch]]]:
    try:
        with open(path, "rb") as file:
            names = next(csv.reader([file.readline().decode("utf-8-sig")]))
            schema = pa.schema([(name, _type_of(name, names)) for name in names])
            file.seek(0)
            reader = pyarrow.csv.open_csv(
                file,
                pyarrow.csv.ReadOptions(block_size=_BLOCK_BYTES),
                pyarrow.csv.ParseOptions(newlines_in_values=True),
                pyarrow.csv.ConvertOptions(
                    column_types=schema, null_values=[""], strings_can_be_null=True
                ),
            )
            yield (
                schema,
                (pa.record_batch(list(map(_unguarded, batch.columns)), schema) for batch in reader),
            )
    except (ValueError, csv.Error) as error:
        raise damaged(path, error) from None


def _type_of(name: str, names: list[str]) -> pa.DataType:
    if "analysis_agreement" in names and name in (*AXES, "analysis_agreement"):
        return pa.bool_()
    if name in _LABELS or name.endswith("_state"):
        return pa.dictionary(pa.int32(), pa.string())
    if name in _TEXT:
        return pa.string()
    is_ratio = name.endswith(("_rate", "_bias_ms")) or name.startswith("mean_")
    return pa.float64() if is_ratio else pa.int64()


def _unguarded(column: pa.Array) -> pa.Array:
    """Without the `'` that keeps a spreadsheet from running a cell."""
    if pa.types.is_dictionary(column.type):
        return pa.DictionaryArray.from_arrays(column.indices, _unguarded(column.dictionary))
    if not pa.types.is_string(column.type) or not pc.any(pc.starts_with(column, "'")).as_py():
        return column
    return pc.replace_substring_regex(column, f"^'({FORMULA.pattern})", r"\1", max_replacements=1)
