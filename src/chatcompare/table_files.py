"""Tables as CSV and Parquet files, written and read a block at a time.

In CSV a null is an empty cell, and text that a spreadsheet would run as a formula has a `'`
before it. Lines are joined with Arrow's string functions because its CSV writer quotes every
text, which would make a file of tokens an eighth larger.
"""

import csv
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatcompare.files import naming_failures, open_for_writing
from chatcompare.schemas import Cell, Label, Schema
from chatcompare.tables import LABEL_TYPE, Table, arrow_schema, as_labels, from_rows, texts

# A leading `'` that could be taken for the guard is guarded too, so guarding can be undone.
FORMULA = r"'*[=+\-@\t\r]"
_ROWS_AT_ONCE = 20_000
_BLOCK_BYTES = 1 << 23
_COMMA, _NEWLINE, _QUOTE, _NOTHING = texts([",", "\n", '"', ""])
_NULL_AS_EMPTY = pc.JoinOptions(null_handling="replace")

Write = Callable[[Table], None]


@contextmanager
def writing_csv(path: str, schema: Schema, *, bom: bool = False) -> Iterator[Write]:
    """Gives a function that adds the schema's columns of a table."""
    with open_for_writing(path) as append:
        append(BOM_UTF8 * bom + ",".join(schema).encode() + b"\n")

        def write(table: Table) -> None:
            columns = [_as_cells(table[name], kind) for name, kind in schema.items()]
            for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
                append(_lines([each.slice(start, _ROWS_AT_ONCE) for each in columns]))

        yield write


def write_csv(path: str, schema: Schema, rows: Iterable[Mapping[str, Cell]]) -> None:
    remaining = iter(rows)
    with writing_csv(path, schema) as write:
        while some := list(islice(remaining, _ROWS_AT_ONCE)):
            write(from_rows(schema, some))


def _as_cells(values: pa.Array, kind: type) -> pa.Array:
    if not issubclass(kind, str):
        return values
    labels = as_labels(values)
    guarded = pc.replace_substring_regex(
        labels.dictionary, f"^{FORMULA}", r"'\0", max_replacements=1
    )
    needs_quotes = pc.match_substring_regex(guarded, '[",\r\n]')
    if needs_quotes.true_count:
        doubled = pc.replace_substring(guarded, '"', '""')
        quoted = pc.binary_join_element_wise(_QUOTE, doubled, _QUOTE, _NOTHING)
        guarded = pc.if_else(needs_quotes, quoted, guarded)
    return pa.DictionaryArray.from_arrays(labels.indices, guarded, safe=False)


def _lines(columns: list[pa.Array]) -> pa.Buffer:
    *cells, last = (each.cast(pa.string()) for each in columns)
    ending = pc.binary_join_element_wise(last, _NEWLINE, _NOTHING, options=_NULL_AS_EMPTY)
    lines = pc.binary_join_element_wise(*cells, ending, _COMMA, options=_NULL_AS_EMPTY)
    _, offsets, data = lines.buffers()
    return data[: np.frombuffer(offsets, np.int32)[len(lines)]]


@contextmanager
def writing_parquet(path: str, schema: Schema) -> Iterator[Write]:
    import pyarrow.parquet

    typed = arrow_schema(schema)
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
            )

        def write(table: Table) -> None:
            columns = [
                as_labels(table[name])
                if kind is Label
                else table[name].cast(typed.field(name).type)
                for name, kind in schema.items()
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
