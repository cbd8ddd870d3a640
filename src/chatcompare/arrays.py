"""Small tools for the flat integer arrays that hold transcripts."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]

_LONG_MASK = 1 << 16
_LOWEST_BIT = np.array([(octet & -octet).bit_length() - 1 for octet in range(256)])


class Memo[Key: Hashable, Value](dict[Key, Value]):
    """Computes each value once. A hit is a plain dictionary look-up, with no Python call."""

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._compute(key)
        return value

    def each(self, keys: Iterable[Key]) -> list[Value]:
        return list(map(self.__getitem__, keys))


class Numbering[Key: Hashable]:
    """Numbers distinct values from 0, in order of first sight."""

    def __init__(self) -> None:
        self.values: list[Key] = []
        self._numbers = _Numbers(self.values)

    def number(self, value: Key) -> int:
        return self._numbers[value]

    def numbers(self, values: Iterable[Key]) -> list[int]:
        return list(map(self._numbers.__getitem__, values))


class _Numbers[Key: Hashable](dict[Key, int]):
    """A value that has been seen costs no Python call."""

    def __init__(self, values: list[Key]) -> None:
        self._values = values

    def __missing__(self, value: Key) -> int:
        self._values.append(value)
        number = self[value] = len(self)
        return number


def look_up(table: array[int], indices: Ints) -> Ints:
    """Index a growing table. The view is dropped at once, as it would stop the table growing."""
    values: Ints = np.frombuffer(table, table.typecode).take(indices)
    return values


def byte_table(*members: int) -> Bools:
    """True at these indices, so that `take` tests an array of bytes for them all at once."""
    return np.isin(np.arange(256), members)


def are_among(values: Ints, table: Bools) -> Bools:
    """`table.take(values)` for a `byte_table` and bytes, without widening them to indices."""
    return np.frombuffer(bytearray(values.data).translate(table.data), np.bool_)


def pick[Value](values: list[Value], indices: Ints) -> list[Value]:
    listed = indices.tolist()
    return list(itemgetter(*listed)(values)) if len(listed) > 1 else [values[i] for i in listed]


def spread[Value](values: list[Value], present: Bools) -> list[Value | None]:
    """The values at the places that are `present`, and None at the others."""
    padded: list[Value | None] = [None, *values]
    return padded[1:] if len(values) == len(present) else pick(padded, present.cumsum() * present)


def or_none(values: Ints, undefined: Bools) -> list[int | None]:
    if undefined.all():
        return [None] * len(values)
    listed: list[int | None] = values.tolist()
    for index in where(undefined).tolist():
        listed[index] = None
    return listed


def where(mask: NDArray[Any]) -> Ints:
    indices: Ints = mask.nonzero()[0]
    return indices


def where_sparse(mask: Bools) -> Ints:
    """`where`, quicker for a long mask that has few of its neighbours set together."""
    if len(mask) < _LONG_MASK:
        return where(mask)
    octets = np.packbits(mask, bitorder="little")
    occupied = where(octets != 0)
    octets = octets.take(occupied)
    found: Ints = occupied * 8 + _LOWEST_BIT.take(octets)
    if len(crowded := where(octets & octets - 1 != 0)):
        others = octets.take(crowded) & octets.take(crowded) - 1
        rows, bits = np.unpackbits(others[:, None], axis=1, bitorder="little").nonzero()
        found = np.concatenate((found, occupied.take(crowded).take(rows) * 8 + bits))
        found.sort(kind="stable")
    return found


def gaps(bounds: Ints) -> Ints:
    """The differences between neighbours. `np.diff` costs more than this on a short array."""
    return bounds[1:] - bounds[:-1]


def bounds_of(sizes: Ints | Bools) -> Ints:
    """Where runs of these sizes start, and then their total: the inverse of `gaps`."""
    bounds = np.zeros(len(sizes) + 1, np.intp)
    sizes.cumsum(out=bounds[1:])
    return bounds


def ending_in(values: Ints, last: int) -> Ints:
    """`np.append`, with less overhead."""
    extended = np.empty(len(values) + 1, values.dtype)
    extended[:-1] = values
    extended[-1] = last
    return extended


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`range(start, start + size)` for each start and size, joined."""
    joined: Ints = (starts + sizes - sizes.cumsum()).repeat(sizes)
    joined += np.arange(len(joined))
    return joined


def spliced(values: Ints, places: Ints, new: Ints, sizes: Ints) -> Ints:
    """With the value at each of a few `places`, in order, replaced by that many `new` ones."""
    is_kept = np.ones(len(values), np.bool_)
    is_kept[places] = False
    targets = (places - np.arange(len(places))).repeat(sizes) + np.arange(len(new))
    is_old = np.ones(len(values) - len(places) + len(new), np.bool_)
    is_old[targets] = False
    joined = np.empty(len(is_old), values.dtype)
    joined[is_old] = values[is_kept]
    joined[targets] = new
    return joined


def places_in_runs(labels: Ints) -> Ints:
    """Count from 0 along each run of equal labels."""
    bounds = run_bounds(labels)
    places: Ints = np.arange(len(labels)) - bounds[:-1].repeat(gaps(bounds))
    return places


def run_bounds(labels: Ints) -> Ints:
    """Where each run of equal labels starts, and then the length."""
    is_bound = np.empty(len(labels) + 1, np.bool_)
    is_bound[0] = is_bound[-1] = True
    np.not_equal(labels[1:], labels[:-1], out=is_bound[1:-1])
    return where(is_bound)


def used_numbers(numbers: Ints, limit: int) -> tuple[Ints, Ints]:
    """The distinct numbers in order, and each number's place among them. All are below `limit`."""
    is_used = np.zeros(limit, np.bool_)
    is_used[numbers] = True
    used = where(is_used)
    places = np.empty(limit, np.int32)
    places[used] = np.arange(len(used))
    return used, places.take(numbers)


def count_values(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in order, and how often each occurs. Quicker than `np.unique`."""
    ordered = np.sort(values)
    bounds = run_bounds(ordered)
    return ordered.take(bounds[:-1]), gaps(bounds)


def slices[Value](values: list[Value], bounds: Ints) -> list[list[Value]]:
    return [values[start:stop] for start, stop in pairwise(bounds.tolist())]


def as_rows(columns: Mapping[str, Ints]) -> list[dict[str, int]]:
    rows = np.stack(list(columns.values()), axis=1).tolist()
    return [dict(zip(columns, row, strict=True)) for row in rows]
