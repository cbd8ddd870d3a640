"""A table's rows as lines of CSV.

A null is an empty cell, and text that a spreadsheet would run as a formula has a `'` before it.
Arrow's own writer quotes every text, which would make a file of tokens an eighth larger.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatcompare.arrays import Bools, Ints, byte_table, gaps, where
from chatcompare.tables import as_indices, numbers, texts

# A leading `'` that could be taken for the guard is guarded too, so guarding can be undone.
FORMULA = r"'*[=+\-@\t\r]"
_MAY_BEGIN_FORMULA = byte_table(*b"'=+-@\t\r")
_NEED_QUOTES = b'",\r\n'
_ROWS_AT_ONCE = 4000
_ROWS_WORTH_A_DICTIONARY = 1000
_ROWS_WORTH_A_VALUE = 20
_COMMA, _NEWLINE, _QUOTE, _NOTHING = texts([",", "\n", '"', ""])
_BOOLEANS = texts(["false", "true"])

# The last argument is the separator.
_join = partial(pc.binary_join_element_wise, options=pc.JoinOptions(null_handling="replace"))


class _Cells(NamedTuple):
    """Neighbouring columns as they are written: texts for each, and each row's index in those."""

    texts: list[pa.Array]
    indices: Ints

    @property
    def size(self) -> int:
        return len(self.texts[0])


def csv_lines(columns: list[pa.Array]) -> Iterator[pa.Buffer]:
    """Some rows at a time. A value is formatted once, however many rows have it."""
    *others, last = cells = _merged(map(_cells, columns))
    written = [
        *(_join(*each.texts, _NOTHING, _COMMA) for each in others),
        _join(*last.texts[:-1], _join(last.texts[-1], _NEWLINE, _NOTHING), _COMMA),
    ]
    firsts = np.cumsum([0, *map(len, written[:-1])], dtype=np.int32)
    every_cell = pa.concat_arrays(written)
    for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
        rows = np.stack([each.indices[start : start + _ROWS_AT_ONCE] for each in cells], axis=1)
        offsets, data = _parts(every_cell.take(numbers((rows + firsts).ravel())))
        yield data[: offsets[-1]]


def _merged(columns: Iterator[_Cells]) -> list[_Cells]:
    """Joins neighbours that vary together or have few values, as the cost is for each piece."""
    merged = [next(columns)]
    for right in columns:
        left = merged[-1]
        if left.size == right.size and np.array_equal(left.indices, right.indices):
            left.texts.extend(right.texts)
        elif left.size * right.size * _ROWS_WORTH_A_VALUE < len(left.indices):
            on_left, on_right = map(numbers, divmod(np.arange(left.size * right.size), right.size))
            merged[-1] = _Cells(
                [each.take(on_left) for each in left.texts] + [right.texts[0].take(on_right)],
                left.indices * right.size + right.indices,
            )
        else:
            merged.append(right)
    return merged


def _cells(column: pa.Array) -> _Cells:
    if len(column) >= _ROWS_WORTH_A_DICTIONARY:
        column = _with_few_values(column)
    if not pa.types.is_dictionary(column.type):
        return _Cells([_written(column)], np.arange(len(column), dtype=np.int32))
    values = _written(column.dictionary)
    indices = as_indices(column, null=len(values))
    if column.indices.null_count:
        values = pa.concat_arrays([values, pa.nulls(1, pa.string())])
    return _Cells([values], indices)


def _with_few_values(column: pa.Array) -> pa.Array:
    """As a dictionary column, if it is of booleans or of whole numbers in a narrow range."""
    if pa.types.is_boolean(column.type):
        return pa.DictionaryArray.from_arrays(column.cast(pa.int32()), _BOOLEANS, safe=False)
    if pa.types.is_integer(column.type) and column.null_count < len(column):
        low, high = pc.min_max(column).values()
        if (count := high.as_py() - low.as_py() + 1) < len(column):
            indices = pc.subtract(column, low).cast(pa.int32(), safe=False)
            values = numbers(np.arange(count) + low.as_py())
            return pa.DictionaryArray.from_arrays(indices, values, safe=False)
    return column


def _written(values: pa.Array) -> pa.Array:
    return _escaped(values) if values.type == pa.string() else values.cast(pa.string())


def _escaped(values: pa.Array) -> pa.Array:
    """The bytes show which few texts need the slower string functions."""
    if values.null_count == len(values):
        return values
    offsets, buffer = _parts(values)
    data = np.frombuffer(buffer, np.uint8)[: offsets[-1]]
    suspect: Bools = gaps(offsets) > 0
    suspect[suspect] = _MAY_BEGIN_FORMULA.take(data.take(offsets[:-1][suspect]))
    is_special = np.zeros(len(data), np.bool_)
    for byte in _NEED_QUOTES:
        is_special |= data == byte
    found = where(is_special[offsets[0] :])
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
