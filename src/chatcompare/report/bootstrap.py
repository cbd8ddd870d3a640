"""Seeded percentile bootstrap intervals over pairs."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Floats, Ints
from chatcompare.compare.distributions import nearest_rank
from chatcompare.compare.figures import Figure, Formula, Statistic
from chatcompare.compare.mode import Mode

RESAMPLES = 1000
SEED = 1
LEVEL = 0.95

METHOD = {
    "method": "percentile bootstrap over pairs",
    "level": LEVEL,
    "resamples": RESAMPLES,
    "seed": SEED,
}

_DRAWS_AT_ONCE = 1 << 16  # Small enough to stay in the processor's cache.
_RESAMPLES_AT_ONCE = 100
_EXACT_IN_FLOAT32 = 1 << 24

Interval = list[float] | None


class Estimate(NamedTuple):
    """A figure over some pairs. NaN in an array stands for undefined."""

    value: float | None
    resampled: Floats
    bears: Bools  # Which pairs the figure rests on. A correlation does, though none has one.

    @property
    def interval(self) -> Interval:
        """None unless it rests on two pairs: one alone would give an interval of no width."""
        if self.value is None or np.count_nonzero(self.bears) < 2:
            return None
        return percentiles(self.resampled, (2.5, 97.5))

    def named(self, figure: Figure | Statistic) -> dict[str, Any]:
        return {figure.key: self.value, f"{figure.name}_interval": self.interval}

    def minus(self, other: Estimate) -> Estimate:
        """Both are of the same pairs, so each resample draws the same ones for both."""
        change = None if self.value is None or other.value is None else self.value - other.value
        return Estimate(change, self.resampled - other.resampled, self.bears & other.bears)


class CountSample:
    """The counts of some pairs: a row for each, in the order of `Mode.counts`."""

    def __init__(self, mode: Mode, rows: Sequence[Sequence[int]]) -> None:
        self._names = mode.counts
        self._counts = np.array(rows, np.int64).reshape(len(rows), len(mode.counts))
        self.totals = dict(zip(mode.counts, self._counts.sum(0).tolist(), strict=True))
        self.columns = dict(zip(mode.counts, self._counts.T.astype(np.float64), strict=True))

    @cached_property
    def _resampled(self) -> dict[str, Floats]:
        return dict(zip(self._names, resampled_sums(self._counts).T, strict=True))

    def per_pair(self, figure: Figure) -> Floats:
        return defined(figure.compute, self.columns)

    def estimate(self, figure: Figure) -> Estimate:
        bears = ~np.isnan(self.per_pair(figure))
        if isinstance(figure, Formula):
            bears = np.logical_or.reduce([self.columns[name] != 0 for name in figure.needs])
        resampled = defined(figure.compute, self._resampled)
        return Estimate(figure.of(self.totals), resampled, bears)


def resampled_sums(counts: Ints | Floats) -> Floats:
    """For each resample of the rows of `counts`, the column sums.

    They are whole numbers that floats hold exactly, so the order of adding cannot change them.
    """
    rows = np.asarray(counts, np.float64)
    if len(rows) < 2:
        same: Floats = np.tile(rows.sum(0), (RESAMPLES, 1))
        return same
    blocks = np.split(_weights(len(rows)), RESAMPLES // _RESAMPLES_AT_ONCE)
    if len(rows) * max(rows.max(), -rows.min()) < _EXACT_IN_FLOAT32:
        rows = rows.astype(np.float32)
    return np.concatenate([each.astype(rows.dtype) @ rows for each in blocks], dtype=np.float64)


@lru_cache(maxsize=1)  # A sample's rates and statistics ask one after another.
def _weights(size: int) -> Ints:
    """How often each row is drawn in each resample."""
    # NumPy promises a stable stream for its bit generators, but not for what is built on them.
    bits = np.random.PCG64(SEED)
    weights = np.empty((RESAMPLES, size), np.uint8)
    step = max(1, _DRAWS_AT_ONCE // size)
    for start in range(0, RESAMPLES, step):
        block = weights[start : start + step]
        draws = bits.random_raw(block.shape)
        draws >>= np.uint64(32)
        draws *= np.uint64(size)
        draws >>= np.uint64(32)
        cells = draws.view(np.int64) + np.arange(0, block.size, size)[:, None]
        block[:] = np.bincount(cells.ravel(), minlength=block.size).reshape(block.shape)
    return weights


def defined[Given](compute: Callable[[Given], Floats], given: Given) -> Floats:
    """With NaN wherever the result is not finite, as after a division by 0."""
    with np.errstate(all="ignore"):
        values = compute(given)
    return np.where(np.isfinite(values), values, np.nan)


def percentiles(values: Floats, percents: Sequence[float]) -> list[float] | None:
    """By nearest rank, among the values that are defined."""
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered):
        return None
    return [float(ordered[nearest_rank(percent, len(ordered)) - 1]) for percent in percents]
