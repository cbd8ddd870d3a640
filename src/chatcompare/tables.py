"""Makes Arrow columns from numpy arrays and lists.

They are built from buffers because `pyarrow.array` imports pandas, which takes longer than
comparing a small corpus does.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise, repeat
from operator import is_not
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from chatcompare.arrays import Bools, Ints, pick, used_numbers
from chatcompare.schemas import Cell, Label, Schema

# Text may be plain or dictionary-encoded.
Table = Mapping[str, pa.Array]

LABEL_TYPE = pa.dictionary(pa.int32(), pa.string())

_ROWS_WORTH_A_NAME = 30  # Converting a name takes as long as renumbering so many rows.

_TYPES = {
    str: pa.string(),
    Label: LABEL_TYPE,
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
}


def arrow_schema(schema: Schema) -> pa.Schema:
    return pa.schema([(name, _TYPES[kind]) for name, kind in schema.items()])


def numbers(values: NDArray[Any], defined: Bools | None = None) -> pa.Array:
    """Integers, floats or booleans, null where they are not `defined`."""
    data = _bits(values) if values.dtype == np.bool_ else pa.py_buffer(np.ascontiguousarray(values))
    validity = None if defined is None else _bits(defined)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, data])


def texts(values: Sequence[str], defined: Bools | None = None) -> pa.Array:
    joined = "".join(values)
    # An ASCII text has as many bytes as characters.
    parts: Sequence[Any] = values if joined.isascii() else list(map(str.encode, values))
    data = joined.encode() if parts is values else b"".join(parts)
    offsets = np.zeros(len(parts) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, parts), np.int32, len(parts)), out=offsets[1:])
    validity = None if defined is None else _bits(defined)
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(parts), buffers)


def picked(names: list[str], indices: Ints, defined: Bools | None = None) -> pa.Array:
    """The name at each index. Of a long list, only the names that are used are converted."""
    if defined is not None:
        if not defined.any():
            return pa.nulls(len(indices), pa.string())
        indices = indices * defined
    if len(names) * _ROWS_WORTH_A_NAME > len(indices):
        used, indices = used_numbers(indices, len(names))
        names = pick(names, used)
    return indexed(texts(names), indices, defined)


def indexed(values: pa.Array, indices: Ints, defined: Bools | None = None) -> pa.Array:
    """The value at each index, as a dictionary column: no value is copied."""
    codes = numbers(indices.astype(np.int32, copy=False), defined)
    return pa.DictionaryArray.from_arrays(codes, values, safe=False)


def column(kind: type, cells: Sequence[Cell]) -> pa.Array:
    filled: Sequence[Any] = cells
    defined = None
    if None in cells:
        if cells[0] is None and cells.count(None) == len(cells):
            return pa.nulls(len(cells), pa.string() if issubclass(kind, str) else _TYPES[kind])
        defined = np.fromiter(map(is_not, cells, repeat(None)), np.bool_, len(cells))
        blank = "" if issubclass(kind, str) else kind()
        filled = [blank if cell is None else cell for cell in cells]
    if issubclass(kind, str):
        return texts(filled, defined)
    return numbers(np.fromiter(filled, kind, len(cells)), defined)


def from_rows(schema: Schema, rows: Sequence[Mapping[str, Cell]]) -> dict[str, pa.Array]:
    """A cell that a row lacks is null."""
    listed = [list(map(row.get, schema)) for row in rows]
    by_column = zip(schema.items(), zip(*listed, strict=True) if rows else repeat(()), strict=False)
    return {name: column(kind, cells) for (name, kind), cells in by_column}


def repeated(table: Table, times: Sequence[int] | Ints) -> dict[str, pa.Array]:
    """Each row so many times over, as dictionary columns."""
    indices = np.arange(len(times), dtype=np.int32).repeat(times)
    return {
        name: values.take(numbers(indices))
        if values.type == LABEL_TYPE
        else indexed(values, indices)
        for name, values in table.items()
    }


def cut(batch: pa.RecordBatch, bounds: Ints) -> list[pa.RecordBatch]:
    return [batch.slice(start, end - start) for start, end in pairwise(bounds.tolist())]


def serialized(batch: pa.RecordBatch) -> bytes:
    """In Arrow's own form, without the schema."""
    data: bytes = batch.serialize().to_pybytes()
    return data


def as_labels(values: pa.Array) -> pa.Array:
    return values if values.type == LABEL_TYPE else values.dictionary_encode()


def as_numpy(values: pa.Array) -> Ints:
    """A view of signed whole numbers. What it has in place of a null is undefined."""
    width = values.type.byte_width
    data = values.buffers()[1] or b""
    return np.frombuffer(data, f"i{width}", len(values), width * values.offset)


def is_defined(values: pa.Array) -> Bools:
    if not values.null_count:
        return np.ones(len(values), np.bool_)
    bits = np.unpackbits(np.frombuffer(values.buffers()[0], np.uint8), bitorder="little")
    return bits[values.offset :][: len(values)].view(np.bool_)


def as_indices(values: pa.Array, null: int) -> Ints:
    """A dictionary column's indices, with `null` for a null."""
    indices = as_numpy(values.indices)
    return np.where(is_defined(values), indices, null) if values.null_count else indices


def _bits(mask: Bools) -> pa.Buffer:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))
