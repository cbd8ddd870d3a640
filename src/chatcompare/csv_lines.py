"""A table's rows as lines of CSV.

A null is an empty cell, and text that a spreadsheet would run as a formula has a `'` before it.
Arrow's own writer quotes every text, which would make a file of tokens an eighth larger.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatcompare.arrays import Bools, Ints, byte_table, gaps, where
from chatcompare.tables import LABEL_TYPE, as_numpy, numbers, texts

# A leading `'` that could be taken for the guard is guarded too, so guarding can be undone.
FORMULA = r"'*[=+\-@\t\r]"
_MAY_BEGIN_FORMULA = byte_table(*b"'=+-@\t\r")
_NEED_QUOTES = b'",\r\n'
_ROWS_AT_ONCE = 4000
_COMMA, _NEWLINE, _QUOTE, _NOTHING = texts([",", "\n", '"', ""])
_NULL_AS_EMPTY = pc.JoinOptions(null_handling="replace")


class _Cells(NamedTuple):
    """A column as it is written: some texts, and for each row the index of its own."""

    texts: pa.Array
    indices: Ints


def csv_lines(columns: list[pa.Array]) -> Iterator[pa.Buffer]:
    """Some rows at a time. A value is formatted once, however many rows have it."""
    cells = list(map(_cells, columns))
    endings = [*[_COMMA] * (len(cells) - 1), _NEWLINE]
    ended = [
        pc.binary_join_element_wise(each.texts, ending, _NOTHING, options=_NULL_AS_EMPTY)
        for each, ending in zip(cells, endings, strict=True)
    ]
    firsts = np.cumsum([0, *map(len, ended[:-1])], dtype=np.int32)
    every_cell = pa.concat_arrays(ended)
    for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
        rows = np.stack([each.indices[start : start + _ROWS_AT_ONCE] for each in cells], axis=1)
        offsets, data = _parts(every_cell.take(numbers((rows + firsts).ravel())))
        yield data[: offsets[-1]]


def _cells(column: pa.Array) -> _Cells:
    if pa.types.is_boolean(column.type):
        indices = column.cast(pa.int32())
        return _with_nulls(texts(["false", "true"]), indices)
    if pa.types.is_integer(column.type) and column.null_count < len(column):
        low, high = pc.min_max(column).values()
        if (count := high.as_py() - low.as_py() + 1) < len(column):
            values = numbers(np.arange(count) + low.as_py()).cast(pa.string())
            return _with_nulls(values, pc.subtract(column, low).cast(pa.int32()))
    if column.type == LABEL_TYPE:
        return _with_nulls(_escaped(column.dictionary), column.indices)
    written = _escaped(column) if column.type == pa.string() else column.cast(pa.string())
    return _Cells(written, np.arange(len(column), dtype=np.int32))


def _with_nulls(values: pa.Array, indices: pa.Array) -> _Cells:
    if indices.null_count:
        indices = indices.fill_null(numbers(np.array([len(values)], np.int32))[0])
        values = pa.concat_arrays([values, pa.nulls(1, pa.string())])
    return _Cells(values, as_numpy(indices))


def _escaped(values: pa.Array) -> pa.Array:
    """The bytes show which few texts need the slower string functions."""
    if values.null_count == len(values):
        return values
    offsets, buffer = _parts(values)
    data = np.frombuffer(buffer, np.uint8)[: offsets[-1]]
    suspect: Bools = gaps(offsets) > 0
    suspect[suspect] = _MAY_BEGIN_FORMULA.take(data.take(offsets[:-1][suspect]))
    found = where(np.logical_or.reduce([data[offsets[0] :] == byte for byte in _NEED_QUOTES]))
    needs_quotes = np.zeros(len(values), np.bool_)
    needs_quotes[offsets.searchsorted(found + offsets[0], "right") - 1] = True
    if suspect.any():
        some = values.filter(mask := numbers(suspect))
        guarded = pc.replace_substring_regex(some, f"^{FORMULA}", r"'\0", max_replacements=1)
        values = pc.replace_with_mask(values, mask, guarded)
    if len(found):
        doubled = pc.replace_substring(values.filter(mask := numbers(needs_quotes)), '"', '""')
        quoted = pc.binary_join_element_wise(_QUOTE, doubled, _QUOTE, _NOTHING)
        values = pc.replace_with_mask(values, mask, quoted)
    return values


def _parts(values: pa.Array) -> tuple[Ints, pa.Buffer]:
    """Where each text starts and then where the last ends, and the bytes."""
    _, offsets, data = values.buffers()
    return np.frombuffer(offsets, np.int32, len(values) + 1, 4 * values.offset), data
