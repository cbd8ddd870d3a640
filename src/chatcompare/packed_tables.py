"""Small Arrow tables in the form in which the store keeps them, and joined again.

All the text columns of a table are numbers in one dictionary, in which null has an entry too. That
takes a third of the disk of plain text, and no text is hashed or copied for each row.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from msgspec import Struct

from chatcompare.arrays import Ints, used_numbers
from chatcompare.schemas import Schema
from chatcompare.tables import LABEL_TYPE, Table, arrow_schema, as_labels, numbers

_CODEC = "zstd"
_DICTIONARY = pa.schema([("text", pa.string())])


class Compressed(Struct, array_like=True):
    size: int = 0
    data: bytes = b""

    @classmethod
    def of(cls, plain: bytes | pa.Buffer) -> "Compressed":
        return cls(len(plain), pa.compress(plain, _CODEC, asbytes=True)) if len(plain) else cls()

    def unpack(self) -> pa.Buffer:
        return pa.decompress(self.data, self.size, _CODEC) if self.size else pa.py_buffer(b"")


class PackedTable(Struct, array_like=True):
    """Two Arrow record batches, without their schemas."""

    dictionary: Compressed
    rows: Compressed


def record_batch(schema: Schema, table: Table) -> pa.RecordBatch:
    """The schema's columns, with one dictionary. Any slice of it can be packed."""
    labels = {
        name: as_labels(table[name]) for name, kind in schema.items() if issubclass(kind, str)
    }
    null = pa.nulls(1, pa.string())
    merged = pa.concat_arrays([null, *(each.dictionary for each in labels.values())])
    merged = merged.dictionary_encode(null_encoding="encode")
    first, columns = 1, {}
    for name, column in labels.items():
        own = merged.indices.slice(first, len(column.dictionary))
        codes = own.take(column.indices).fill_null(merged.indices[0])
        columns[name] = pa.DictionaryArray.from_arrays(codes, merged.dictionary, safe=False)
        first += len(own)
    typed = arrow_schema(schema)
    return pa.RecordBatch.from_arrays(
        [
            columns[each.name] if each.name in columns else table[each.name].cast(each.type)
            for each in typed
        ],
        typed.names,
    )


def pack(batch: pa.RecordBatch) -> PackedTable:
    columns = batch.columns
    texts = [at for at, kind in enumerate(batch.schema.types) if kind == LABEL_TYPE]
    dictionary = columns[texts[0]].dictionary
    used, codes = used_numbers(np.stack([_codes(columns[at]) for at in texts]), len(dictionary))
    for at, own in zip(texts, codes, strict=True):
        columns[at] = numbers(own)
    own_texts = pa.RecordBatch.from_arrays([dictionary.take(numbers(used))], schema=_DICTIONARY)
    rows = pa.RecordBatch.from_arrays(columns, names=batch.schema.names)
    return PackedTable(Compressed.of(own_texts.serialize()), Compressed.of(rows.serialize()))


def unpack(
    schema: Schema, packed: Sequence[PackedTable | None]
) -> tuple[dict[str, pa.Array], list[int]]:
    """The tables as one, and the number of rows of each. None becomes one row of nulls."""
    texts = [name for name, kind in schema.items() if issubclass(kind, str)]
    coded = pa.schema(
        [
            each.with_type(pa.int32()) if each.name in texts else each
            for each in arrow_schema(schema)
        ]
    )
    dictionaries, batches = zip(*(_read(each, coded) for each in packed), strict=True)
    sizes = list(map(len, batches))
    joined = pa.Table.from_batches(batches)
    columns = {name: joined[name].combine_chunks() for name in schema}
    firsts = np.cumsum([0, *map(len, dictionaries[:-1])], dtype=np.int32).repeat(sizes)
    merged = pa.concat_arrays(dictionaries).dictionary_encode()
    for name in texts:
        codes = merged.indices.take(numbers(_codes(columns[name]) + firsts))
        # In order of first use, so that no output depends on which pairs were compared together.
        own = codes.dictionary_encode()
        columns[name] = pa.DictionaryArray.from_arrays(
            own.indices, merged.dictionary.take(own.dictionary), safe=False
        )
    return columns, sizes


def _read(packed: PackedTable | None, coded: pa.Schema) -> tuple[pa.Array, pa.RecordBatch]:
    if packed is None:
        first = numbers(np.zeros(1, np.int32))
        row = [first if each.type == first.type else pa.nulls(1, each.type) for each in coded]
        return pa.nulls(1, pa.string()), pa.RecordBatch.from_arrays(row, schema=coded)
    dictionary = pa.ipc.read_record_batch(packed.dictionary.unpack(), _DICTIONARY)
    return dictionary[0], pa.ipc.read_record_batch(packed.rows.unpack(), coded)


def _codes(column: pa.Array) -> Ints:
    return np.frombuffer(column.buffers()[1] or b"", np.int32, len(column), 4 * column.offset)
