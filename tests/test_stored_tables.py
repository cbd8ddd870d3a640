"""Tables keep their cells through the store's form and through CSV."""

import csv
import io
import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chatcompare import tables
from chatcompare.csv_lines import csv_lines
from chatcompare.packed_tables import pack, unpack
from chatcompare.schemas import Label

SCHEMA = {"text": str, "label": Label, "small": int, "large": int, "flag": bool}
TEXTS = st.text("'=+-@\t\r\n\",é字a", max_size=4)
CELLS = {
    "text": TEXTS,
    "label": TEXTS,
    "small": st.integers(-1, 1),
    "large": st.integers(-(2**63), 2**63 - 1) | st.integers(0, 99),
    "flag": st.booleans(),
}
ROWS = st.lists(st.fixed_dictionaries({k: st.none() | v for k, v in CELLS.items()}), max_size=8)


def cells_of(table):
    return {name: column.to_pylist() for name, column in table.items()}


def as_written(cell):
    if isinstance(cell, str):
        return "'" + cell if re.match(r"'*[=+\-@\t\r]", cell) else cell
    return "" if cell is None else str(cell).lower()


@settings(max_examples=60)
@given(ROWS, st.integers(0, 2))
def test_python_reads_the_lines_of_any_slice_as_its_cells(rows, skipped):
    table = tables.from_rows(SCHEMA, rows)
    table["label"] = tables.as_labels(table["label"])
    text = b"".join(csv_lines([column[skipped:] for column in table.values()])).decode()
    assert list(csv.reader(io.StringIO(text, newline=""))) == [
        [as_written(row[name]) for name in SCHEMA] for row in rows[skipped:]
    ]


@settings(max_examples=10)
@given(ROWS, st.randoms(use_true_random=True))
def test_long_columns_of_few_values_give_the_same_lines(rows, chance):
    rows = [dict.fromkeys(SCHEMA), *rows]
    times = [chance.randrange(700) for _ in rows]
    table = tables.from_rows(SCHEMA, rows)
    many = [row for row, count in zip(rows, times, strict=True) for _ in range(count)]
    shuffled = chance.sample(many, len(many))
    columns = [
        *tables.repeated(table, times).values(),
        *tables.from_rows(SCHEMA, shuffled).values(),
    ]
    text = b"".join(csv_lines(columns)).decode()
    assert list(csv.reader(io.StringIO(text, newline=""))) == [
        [as_written(row[name]) for row in both for name in SCHEMA]
        for both in zip(many, shuffled, strict=True)
    ]


@settings(max_examples=40)
@given(ROWS, ROWS, st.integers(0, 8))
def test_parts_of_tables_that_were_packed_apart_join_again(first, second, cut):
    bounds = [0, min(cut, len(first)), len(first)]
    parts = pack(SCHEMA, tables.from_rows(SCHEMA, first), np.array(bounds))
    others = pack(SCHEMA, tables.from_rows(SCHEMA, second), np.array([0, len(second)]))
    joined, sizes = unpack(SCHEMA, [*parts, None, *others])
    assert sizes == [*(end - start for start, end in pairwise(bounds)), 1, len(second)]
    assert cells_of(joined) == cells_of(tables.from_rows(SCHEMA, [*first, {}, *second]))


@pytest.mark.slow
@pytest.mark.parametrize("count", [0, 32_767, 32_768, 32_769, 70_000])
def test_a_table_may_have_any_number_of_distinct_texts(count):
    words = list(map(str, range(count)))
    packed = pack({"text": str}, {"text": tables.texts(words)}, np.array([0, count]))
    for times in (1, 2):
        assert cells_of(unpack({"text": str}, packed * times)[0]) == {"text": words * times}
