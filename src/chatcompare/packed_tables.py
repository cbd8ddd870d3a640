"""Small Arrow tables in the form in which the store keeps them, and joined again.

All the text columns of a table are numbers in one dictionary, in which null has an entry too. That
takes a third of the disk of plain text, and no text is hashed or copied for each row.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from chatcompare import tables
from chatcompare.arrays import Ints, gaps, used_numbers, where
from chatcompare.schemas import Schema
from chatcompare.tables import Table, arrow_schema, as_numpy, numbers

_DICTIONARY = pa.schema([("text", pa.string())])
_NARROW_CODES = 1 << 15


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
    # Each part has a run of its own, with a place for each entry of the dictionary.
    size, parts = len(dictionary), len(bounds) - 1
    shifts = (np.arange(parts) * size).repeat(gaps(bounds))
    is_used = np.zeros(parts * size, np.bool_)
    for each in codes:
        each += shifts  # noqa: PLW2901
        is_used[each] = True
    used = where(is_used)
    firsts = used.searchsorted(np.arange(parts + 1) * size)
    is_narrow = bool(gaps(firsts).max(initial=0) <= _NARROW_CODES)
    places = np.empty(parts * size, np.int16 if is_narrow else np.int32)
    places[used] = np.arange(len(used)) - firsts[:-1].repeat(gaps(firsts))
    coded = {name: numbers(places.take(each)) for name, each in zip(texts, codes, strict=True)}
    columns = [coded[name] if name in coded else table[name] for name in schema]
    try:
        rows = _typed(columns, _stored_schema(schema, is_narrow=is_narrow))
    except pa.ArrowInvalid:
        rows, is_narrow = _typed(columns, _stored_schema(schema, is_narrow=False)), False
    entries = pa.record_batch([dictionary.take(numbers(used % size))], _DICTIONARY)
    return [
        PackedTable(len(part), is_narrow, tables.serialized(own), tables.serialized(part))
        for part, own in zip(tables.cut(rows, bounds), tables.cut(entries, firsts), strict=True)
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
    joined = pa.concat_batches(batches)
    firsts = np.cumsum([0, *map(len, dictionaries[:-1])]).repeat(sizes)
    # Sorted, so that no output depends on how the pairs were grouped.
    dictionary, ranks = _sorted(pa.concat_arrays(dictionaries))
    columns = {}
    for field, values in zip(arrow_schema(schema), joined.columns, strict=True):
        if field.name in texts:
            used, places = used_numbers(ranks.take(as_numpy(values) + firsts), len(dictionary))
            own = dictionary.take(numbers(used))
            defined = places < len(own) - 1 if own.null_count else None
            columns[field.name] = tables.indexed(own[: len(own) - own.null_count], places, defined)
        else:
            columns[field.name] = values.cast(field.type)
    return columns, sizes


def _sorted(entries: pa.Array) -> tuple[pa.Array, Ints]:
    """The distinct entries in order, with null last, and each entry's place among them."""
    encoded = entries.dictionary_encode(null_encoding="encode")
    order = pc.array_sort_indices(encoded.dictionary)
    ranks = np.empty(len(order), np.intp)
    ranks[as_numpy(order)] = np.arange(len(order))
    return encoded.dictionary.take(order), ranks.take(as_numpy(encoded.indices))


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


def _with_one_dictionary(columns: list[pa.Array]) -> tuple[pa.Array, list[Ints]]:
    """The dictionary, and each column's codes."""
    labels = list(map(tables.as_labels, columns))
    merged = pa.concat_arrays([*(each.dictionary for each in labels), pa.nulls(1, pa.string())])
    merged = merged.dictionary_encode(null_encoding="encode")
    remaining = as_numpy(merged.indices).astype(np.intp)
    codes: list[Ints] = []
    for column in labels:
        codes.append(remaining.take(tables.as_indices(column, null=-1)))
        remaining = remaining[len(column.dictionary) :]
    return merged.dictionary, codes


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
