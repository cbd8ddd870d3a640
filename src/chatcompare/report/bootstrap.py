"""Seeded percentile bootstrap intervals over pairs."""

from collections.abc import Iterator, Sequence

import numpy as np

from chatcompare.arrays import Floats, Ints
from chatcompare.compare.distributions import nearest_rank
from chatcompare.compare.mode import Mode, Rate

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

Interval = list[float] | None


def resampled_sums(counts: Ints) -> Floats:
    """For each resample of the rows of `counts`, the column sums.

    They are whole numbers below 2**53, so the order of adding cannot change them.
    """
    rows = counts.astype(np.float64)
    return np.concatenate([weights @ rows for weights in _weights(len(rows))])


def _weights(size: int) -> Iterator[Floats]:
    """How often each row is drawn in each resample, a block of resamples at a time."""
    # NumPy promises a stable stream for its bit generators, but not for what is built on them.
    bits = np.random.PCG64(SEED)
    block = max(1, _DRAWS_AT_ONCE // size)
    for start in range(0, RESAMPLES, block):
        count = min(block, RESAMPLES - start)
        draws = bits.random_raw((count, size))
        draws >>= np.uint64(32)
        draws *= np.uint64(size)
        draws >>= np.uint64(32)
        cells = draws.view(np.int64) + np.arange(0, count * size, size)[:, None]
        yield (
            np.bincount(cells.ravel(), minlength=count * size)
            .reshape(count, size)
            .astype(np.float64)
        )


def rates_of(mode: Mode, rate: Rate, counts: Floats | Ints) -> Floats:
    """The rate of each row; NaN where it is undefined."""
    part, whole = (
        counts[:, mode.counts.index(name)] for name in (rate.numerator, rate.denominator)
    )
    values: Floats = (whole - part if rate.complement else part) / np.where(
        whole == 0, np.nan, whole
    )
    return values


def percentiles(values: Floats, percents: Sequence[float]) -> list[float] | None:
    """By nearest rank, among the values that are defined."""
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered):
        return None
    return [float(ordered[nearest_rank(percent, len(ordered)) - 1]) for percent in percents]


def interval(resampled: Floats, per_pair: Floats) -> Interval:
    """None unless two pairs have the rate: one alone would give an interval of no width."""
    if np.count_nonzero(~np.isnan(per_pair)) < 2:
        return None
    return percentiles(resampled, (2.5, 97.5))
