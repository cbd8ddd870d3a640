"""Tables as CSV and Parquet files, written and read a block at a time."""

import csv
from base64 import b64encode
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from chatcompare.csv_lines import FORMULA, csv_lines
from chatcompare.files import naming_failures, open_for_writing
from chatcompare.schemas import Cell, Label, Schema
from chatcompare.tables import LABEL_TYPE, Table, arrow_schema, as_labels, from_rows

_ROWS_AT_ONCE = 4000
_BLOCK_BYTES = 1 << 23

Write = Callable[[Table], None]


@contextmanager
def writing_csv(path: str, schema: Schema, *, bom: bool = False) -> Iterator[Write]:
    """Gives a function that adds the schema's columns of a table."""
    with open_for_writing(path) as append:
        append(BOM_UTF8 * bom + ",".join(schema).encode() + b"\n")

        def write(table: Table) -> None:
            for lines in csv_lines([table[name] for name in schema]):
                append(lines)

        yield write


def write_csv(path: str, schema: Schema, rows: Iterable[Mapping[str, Cell]]) -> None:
    remaining = iter(rows)
    with writing_csv(path, schema) as write:
        while some := list(islice(remaining, _ROWS_AT_ONCE)):
            write(from_rows(schema, some))


@contextmanager
def writing_parquet(path: str, schema: Schema) -> Iterator[Write]:
    import pyarrow.parquet

    # Text is written twice as fast from dictionaries. The stored schema says how to read it back.
    typed = arrow_schema({name: Label if kind is str else kind for name, kind in schema.items()})
    whole_numbers = [name for name, kind in schema.items() if kind is int]
    with open(path, "wb") as file:
        with naming_failures(path):
            writer = pyarrow.parquet.ParquetWriter(
                file,
                typed,
                compression="zstd",
                use_dictionary=[name for name in schema if name not in whole_numbers],
                column_encoding=dict.fromkeys(whole_numbers, "DELTA_BINARY_PACKED"),
                write_statistics=False,
                store_schema=False,
            )
        writer.add_key_value_metadata({"ARROW:schema": b64encode(arrow_schema(schema).serialize())})

        def write(table: Table) -> None:
            columns = [
                as_labels(table[each.name]) if each.type == LABEL_TYPE else table[each.name]
                for each in typed
            ]
            if len(columns[0]):
                with naming_failures(path):
                    writer.write_batch(pa.RecordBatch.from_arrays(columns, schema=typed))

        try:
            yield write
        finally:
            with naming_failures(path):
                writer.close()


@contextmanager
def reading_table(path: str, declared: Schema) -> Iterator[tuple[Schema, Iterator[pa.RecordBatch]]]:
    """The file's columns and its rows. A column that is not `declared`, as a user's, is text."""
    with open(path, "rb") as file:
        if path.endswith(".parquet"):
            import pyarrow.parquet

            parquet = pyarrow.parquet.ParquetFile(file)
            names = parquet.schema_arrow.names
            yield {name: declared.get(name, str) for name in names}, parquet.iter_batches()
            return
        import pyarrow.csv

        names = next(csv.reader([file.readline().decode("utf-8-sig")]))
        schema = {name: declared.get(name, str) for name in names}
        typed = arrow_schema(schema)
        file.seek(0)
        reader = pyarrow.csv.open_csv(
            file,
            pyarrow.csv.ReadOptions(block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=typed, null_values=[""], strings_can_be_null=True
            ),
        )
        yield (
            schema,
            (pa.record_batch(list(map(_unguarded, batch.columns)), typed) for batch in reader),
        )


def _unguarded(column: pa.Array) -> pa.Array:
    if column.type == LABEL_TYPE:
        return pa.DictionaryArray.from_arrays(column.indices, _unguarded(column.dictionary))
    if column.type != pa.string() or not pc.starts_with(column, "'").true_count:
        return column
    return pc.replace_substring_regex(column, f"^'({FORMULA})", r"\1", max_replacements=1)
