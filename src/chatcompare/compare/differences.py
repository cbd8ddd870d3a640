"""The table of differences: a row for each change of each passage."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

import numpy as np
import pyarrow as pa

from chatcompare import tables
from chatcompare.arrays import bounds_of
from chatcompare.compare.mode import SIDES
from chatcompare.compare.results import Passage
from chatcompare.packed_tables import PackedTable, pack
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


def difference_tables(of_pairs: Sequence[Sequence[Passage]]) -> list[PackedTable | None]:
    """Given each pair's passages. A pair with no change has no table."""
    passages = list(chain.from_iterable(of_pairs))
    changes = list(chain.from_iterable(map(attrgetter("changes"), passages)))
    if not changes:
        return [None] * len(of_pairs)
    times = [each.left_time_ms or each.right_time_ms or (None, None) for each in passages]
    of_passages = {
        **_fields(passages, of_both(line=int, speaker=str, chat=str)),
        "start_ms": tables.column(int, [start for start, _ in times]),
        "end_ms": tables.column(int, [end for _, end in times]),
    }
    table = _fields(changes, of_both(text=str))
    cells = list(chain.from_iterable([each.cells() for each in changes]))
    table["kind"], *values = (tables.column(str, cells[at::3]) for at in range(3))
    for side, own in zip(SIDES, values, strict=True):
        table[f"{side}_value"] = own.fill_null(table[f"{side}_text"])
    sizes = [len(each.changes) for each in passages]
    bounds = bounds_of(np.array(sizes)).take(bounds_of(np.array(list(map(len, of_pairs)))))
    packed = pack(DIFFERENCE_COLUMNS, table | tables.repeated(of_passages, sizes), bounds)
    return [each if each.length else None for each in packed]


def _fields(items: Sequence[object], schema: Schema) -> dict[str, pa.Array]:
    return {
        name: tables.column(kind, list(map(attrgetter(name), items)))
        for name, kind in schema.items()
    }
