"""The table of differences: a row for each change of each passage.

A record keeps the passages and the changes apart, so that no CHAT line is repeated.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter

import numpy as np
import pyarrow as pa
from msgspec import Struct

from chatcompare import tables
from chatcompare.arrays import bounds_of
from chatcompare.compare.mode import SIDES
from chatcompare.compare.results import Comparison, Passage
from chatcompare.schemas import Label, Schema


def of_both(**columns: type) -> Schema:
    return {f"{side}_{name}": kind for name, kind in columns.items() for side in SIDES}


DIFFERENCE_COLUMNS: Schema = {
    **of_both(line=int, speaker=Label),
    "start_ms": int,
    "end_ms": int,
    "kind": Label,
    **of_both(text=str, value=str, chat=str),
}

_PASSAGE_FIELDS = of_both(line=int, speaker=str, chat=str)
_CHANGE_FIELDS: Schema = {"kind": str, **of_both(text=str, value=str)}
_PASSAGES = tables.arrow_schema({**_PASSAGE_FIELDS, "start_ms": int, "end_ms": int, "size": int})
_CHANGES = tables.arrow_schema(_CHANGE_FIELDS)


class StoredDifferences(Struct, array_like=True):
    """Two Arrow record batches, without their schemas."""

    passages: bytes
    changes: bytes


def change_table(columns: tables.Table) -> pa.RecordBatch:
    """From columns with the names of a `Change`'s kind, texts and values."""
    return pa.record_batch([columns[name].cast(pa.string()) for name in _CHANGES.names], _CHANGES)


def stored_differences(comparisons: Sequence[Comparison]) -> list[StoredDifferences | None]:
    """None for a pair with no passage."""
    differing = [each for each in comparisons if each.passages]
    if not differing:
        return [None] * len(comparisons)
    passages = _passage_table([passage for each in differing for passage in each.passages])
    bounds = bounds_of(np.array([len(each.passages) for each in differing]))
    changes = [each.change_table for each in differing]
    if changes[0] is None:
        listed = [passage.changes for each in differing for passage in each.passages]
        changes = tables.cut(
            change_table(_fields(list(chain.from_iterable(listed)), _CHANGE_FIELDS)),
            bounds_of(tables.as_numpy(passages["size"])).take(bounds),
        )
    stored = map(
        StoredDifferences,
        map(tables.serialized, tables.cut(passages, bounds)),
        map(tables.serialized, changes),
        strict=True,
    )
    return [next(stored) if each.passages else None for each in comparisons]


def joined_differences(stored: Sequence[StoredDifferences]) -> tuple[tables.Table, list[int]]:
    """The `DIFFERENCE_COLUMNS` of some pairs, and each pair's number of rows."""
    passages, _ = _joined((each.passages for each in stored), _PASSAGES)
    changes, sizes = _joined((each.changes for each in stored), _CHANGES)
    for side in SIDES:
        changes[f"{side}_value"] = changes[f"{side}_value"].fill_null(changes[f"{side}_text"])
    times = tables.as_numpy(passages.pop("size"))
    return changes | tables.repeated(passages, times), sizes


def _passage_table(passages: Sequence[Passage]) -> pa.RecordBatch:
    times = [each.left_time_ms or each.right_time_ms or (None, None) for each in passages]
    columns = [
        *_fields(passages, _PASSAGE_FIELDS).values(),
        tables.column(int, [start for start, _ in times]),
        tables.column(int, [end for _, end in times]),
        tables.column(int, [len(each.changes) for each in passages]),
    ]
    return pa.record_batch(columns, _PASSAGES)


def _fields(items: Sequence[object], schema: Schema) -> dict[str, pa.Array]:
    return {
        name: tables.column(kind, list(map(attrgetter(name), items)))
        for name, kind in schema.items()
    }


def _joined(stored: Iterable[bytes], schema: pa.Schema) -> tuple[dict[str, pa.Array], list[int]]:
    batches = [pa.ipc.read_record_batch(each, schema) for each in stored]
    columns = pa.concat_batches(batches).columns
    return dict(zip(schema.names, columns, strict=True)), list(map(len, batches))
