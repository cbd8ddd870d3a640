"""Small Arrow tables in the form in which the store keeps them, and joined again.

All the text columns of a table are numbers in one dictionary, in which null has an entry too. That
takes a third of the disk of plain text, and no text is hashed or copied for each row.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
from msgspec import Struct

from chatcompare.arrays import Ints, gaps, used_numbers
from chatcompare.schemas import Schema
from chatcompare.tables import Table, arrow_schema, as_labels, as_numpy, numbers

_DICTIONARY = pa.schema([("text", pa.string())])


class PackedTable(Struct, array_like=True):
    """Two Arrow record batches, without their schemas."""

    length: int
    is_narrow: bool  # Whether codes have 16 bits and whole numbers 32, and not twice as many.
    dictionary: bytes
    rows: bytes


def pack(schema: Schema, table: Table, bounds: Ints) -> list[PackedTable]:
    """The schema's columns, cut at `bounds` into tables that each have their own dictionary."""
    texts = _text_columns(schema)
    dictionary, codes = _with_one_dictionary([table[name] for name in texts])
    size, part_at = len(dictionary), np.arange(len(bounds) - 1).repeat(gaps(bounds))
    used, codes = used_numbers(codes + part_at * size, (len(bounds) - 1) * size)
    firsts = used.searchsorted(np.arange(len(bounds)) * size).astype(np.int32)
    codes -= firsts.take(part_at)
    columns = {**table, **dict(zip(texts, map(numbers, codes), strict=True))}
    plain = [columns[name] for name in schema]
    try:
        rows, is_narrow = _typed(plain, _stored_schema(schema, is_narrow=True)), True
    except pa.ArrowInvalid:
        rows, is_narrow = _typed(plain, _stored_schema(schema, is_narrow=False)), False
    entries = pa.RecordBatch.from_arrays(
        [dictionary.take(numbers(used % size))], schema=_DICTIONARY
    )
    return [
        PackedTable(
            end - start,
            is_narrow,
            entries.slice(first, last - first).serialize().to_pybytes(),
            rows.slice(start, end - start).serialize().to_pybytes(),
        )
        for (start, end), (first, last) in zip(
            pairwise(bounds.tolist()), pairwise(firsts.tolist()), strict=True
        )
    ]


def unpack(
    schema: Schema, packed: Sequence[PackedTable | None]
) -> tuple[dict[str, pa.Array], list[int]]:
    """The tables as one, and the number of rows of each. None becomes one row of nulls."""
    texts = _text_columns(schema)
    stored = [_stored_schema(schema, is_narrow=each) for each in (False, True)]
    dictionaries, batches = zip(*(_read(each, stored, texts) for each in packed), strict=True)
    if any(each and not each.is_narrow for each in packed):
        batches = tuple(each.cast(stored[False]) for each in batches)
    sizes = list(map(len, batches))
    joined = pa.Table.from_batches(batches).combine_chunks()
    firsts = np.cumsum([0, *map(len, dictionaries[:-1])]).repeat(sizes)
    merged = pa.concat_arrays(dictionaries).dictionary_encode()
    columns = {}
    for field in arrow_schema(schema):
        values = joined[field.name].chunk(0)
        if field.name in texts:
            codes = merged.indices.take(numbers(as_numpy(values) + firsts))
            # In order of first use, so that no output depends on how the pairs were grouped.
            own = codes.dictionary_encode()
            columns[field.name] = pa.DictionaryArray.from_arrays(
                own.indices, merged.dictionary.take(own.dictionary), safe=False
            )
        else:
            columns[field.name] = values.cast(field.type)
    return columns, sizes


def _text_columns(schema: Schema) -> list[str]:
    return [name for name, kind in schema.items() if issubclass(kind, str)]


def _stored_schema(schema: Schema, *, is_narrow: bool) -> pa.Schema:
    code, whole = (pa.int16(), pa.int32()) if is_narrow else (pa.int32(), pa.int64())
    types = {int: whole, float: pa.float64(), bool: pa.bool_()}
    return pa.schema([(name, types.get(kind, code)) for name, kind in schema.items()])


def _typed(columns: list[pa.Array], schema: pa.Schema) -> pa.RecordBatch:
    """Raises `ArrowInvalid` if a number does not fit its type."""
    cast = [each.cast(kind) for each, kind in zip(columns, schema.types, strict=True)]
    return pa.RecordBatch.from_arrays(cast, schema=schema)


def _with_one_dictionary(columns: list[pa.Array]) -> tuple[pa.Array, Ints]:
    """The dictionary, and a row of codes for each column."""
    labels = list(map(as_labels, columns))
    merged = pa.concat_arrays([pa.nulls(1, pa.string()), *(each.dictionary for each in labels)])
    merged = merged.dictionary_encode(null_encoding="encode")
    first, codes = 1, []
    for column in labels:
        own = merged.indices.slice(first, len(column.dictionary))
        codes.append(as_numpy(own.take(column.indices).fill_null(merged.indices[0])))
        first += len(own)
    return merged.dictionary, np.stack(codes)


def _read(
    packed: PackedTable | None, stored: list[pa.Schema], texts: list[str]
) -> tuple[pa.Array, pa.RecordBatch]:
    """`stored` has the wide schema and the narrow one."""
    if packed is None:
        first = numbers(np.zeros(1, np.int16))
        row = [first if each.name in texts else pa.nulls(1, each.type) for each in stored[True]]
        return pa.nulls(1, pa.string()), pa.RecordBatch.from_arrays(row, schema=stored[True])
    dictionary = pa.ipc.read_record_batch(packed.dictionary, _DICTIONARY)
    return dictionary[0], pa.ipc.read_record_batch(packed.rows, stored[packed.is_narrow])
