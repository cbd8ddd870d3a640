"""Exact distributions of whole milliseconds, which add up over pairs."""

from collections.abc import Iterable
from typing import NamedTuple, Self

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
        return cls.adding(*np.frombuffer(b"".join(packed), "<i8").reshape(-1, 2).T)

    def pack(self) -> bytes:
        return np.stack(self, axis=1).astype("<i8").tobytes()

    def absolute(self) -> Self:
        return self.adding(np.abs(self.values), self.times)

    def describe(self) -> dict[str, int | None]:
        count = int(self.times.sum())
        if not count:
            return {"count": 0, **dict.fromkeys(_PERCENTILES)}
        ranks = [nearest_rank(percent, count) for percent in _PERCENTILES.values()]
        found = self.values.take(self.times.cumsum().searchsorted(ranks)).tolist()
        return {"count": count, **dict(zip(_PERCENTILES, found, strict=True))}
