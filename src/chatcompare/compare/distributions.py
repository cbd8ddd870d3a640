"""Exact distributions of whole milliseconds, which add up over pairs."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self, SupportsInt

import numpy as np

from chatcompare.arrays import Ints, count_values, run_bounds

_PERCENTILES = {"min_ms": 0, "median_ms": 50, "p95_ms": 95, "max_ms": 100}


def nearest_rank(percent: float, count: int) -> int:
    """The rank, from 1, of a percentile among `count` sorted values."""
    return max(1, int(-(-percent * count // 100)))


class Histogram(NamedTuple):
    values: Ints  # Distinct and ascending.
    times: Ints

    @classmethod
    def of(cls, values: Ints) -> Self:
        return cls(*count_values(values))

    @classmethod
    def adding(cls, values: Ints, times: Ints) -> Self:
        order = values.argsort()
        firsts = run_bounds(values.take(order))[:-1]
        return cls(values.take(order.take(firsts)), np.add.reduceat(times.take(order), firsts))

    @classmethod
    def unpack(cls, packed: Iterable[bytes]) -> Self:
        """The sum of packed histograms."""
        return cls.adding(*_rows(packed))

    @classmethod
    def absolute_of(cls, packed: Iterable[bytes]) -> Self:
        """The sum of packed histograms, without the signs of their values."""
        values, times = _rows(packed)
        return cls.adding(np.abs(values), times)

    def pack(self) -> bytes:
        return np.array(self, "<i8").tobytes("F")

    def describe(self) -> dict[str, int | None]:
        ranks = self.times.cumsum()
        return _described(int(self.times.sum()), lambda rank: self.values[ranks.searchsorted(rank)])


def _rows(packed: Iterable[bytes]) -> Ints:
    return np.frombuffer(b"".join(packed), "<i8").reshape(-1, 2).T


def describe_sorted(values: Ints) -> dict[str, int | None]:
    return _described(len(values), lambda rank: values[rank - 1])


def _described(count: int, value_at: Callable[[int], SupportsInt]) -> dict[str, int | None]:
    return {"count": count} | {
        name: int(value_at(nearest_rank(percent, count))) if count else None
        for name, percent in _PERCENTILES.items()
    }
