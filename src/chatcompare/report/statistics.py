"""Kappa, agreement and quantiles of the pairs' tables, for any sample of pairs."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Floats, Ints, Numbering, ranges, where
from chatcompare.compare.distributions import Histogram, nearest_rank
from chatcompare.compare.figures import Statistic
from chatcompare.report import bootstrap
from chatcompare.report.bootstrap import Estimate

# Rarer labels add so little to chance agreement that it is held fixed in a resample.
_RESAMPLED_LABELS = 64
# A resample's quantile is rounded up to one of so many values near the pooled one, or to one of
# as many that are evenly spaced by rank.
_RESAMPLED_VALUES = 128


class _Cells(NamedTuple):
    """How often each pair has each key: a value, or the number of two labels."""

    pairs: Ints
    keys: Ints
    times: Ints


class PairTables:
    """The label tables and histograms of pairs, which are numbered from 0 as they are added."""

    def __init__(self) -> None:
        self._size = 0
        self._labels: Numbering[str] = Numbering()
        self._numbered: Ints = np.zeros((0, 2), np.intp)
        self._cells: dict[str, tuple[array[int], array[int], array[int]]] = defaultdict(
            lambda: (array("i"), array("q"), array("i"))
        )

    @property
    def sources(self) -> list[str]:
        return sorted(self._cells)

    def add(
        self, labels: Mapping[str, Mapping[str, int]], values: Mapping[str, Sequence[list[int]]]
    ) -> None:
        """`values` has each histogram's values and how often each occurs."""
        numbered = {
            name: (self._labels.numbers(table), list(table.values()))
            for name, table in labels.items()
        }
        for name, (keys, times) in {**values, **numbered}.items():
            cells = self._cells[name]
            cells[0].extend([self._size] * len(keys))
            cells[1].extend(keys)
            cells[2].extend(times)
        self._size += 1

    def _sides(self) -> Ints:
        """Each key's left and right label, numbered in their order. No label is 0."""
        if len(self._numbered) < len(self._labels.values):
            split = [key.split("\t") for key in self._labels.values]
            numbers = {label: at for at, label in enumerate(sorted({"", *chain(*split)}))}
            self._numbered = np.array([[numbers[left], numbers[right]] for left, right in split])
        return self._numbered

    def _of_source(self, name: str, chosen: Ints) -> _Cells:
        """With the pairs numbered by their places in `chosen`. The others' cells are not read."""
        pairs, keys, times = map(np.asarray, self._cells.get(name, [array("i")] * 3))
        starts = pairs.searchsorted(chosen)
        sizes = pairs.searchsorted(chosen, "right") - starts
        own = ranges(starts, sizes)
        return _Cells(np.arange(len(chosen)).repeat(sizes), keys.take(own), times.take(own))

    def _cells_of(self, statistic: Statistic, chosen: Ints) -> _Cells:
        own = self._of_source(statistic.source, chosen)
        if not statistic.items_of:
            return own
        others = self._of_source(statistic.items_of, chosen)
        lacking = where(~np.isin(others.pairs, own.pairs))
        keys = np.full(len(lacking), self._labels.number("\t"))
        return _Cells(
            *map(np.append, own, (others.pairs[lacking], keys, others.times[lacking]), strict=True)
        )

    def estimate(self, statistic: Statistic, chosen: Sequence[int]) -> Estimate:
        size, cells = len(chosen), self._cells_of(statistic, np.array(chosen, np.intc))
        undefined = Estimate(None, np.full(bootstrap.RESAMPLES, np.nan), np.zeros(size, np.bool_))
        if not cells.times.any():
            return undefined
        if statistic.kind == "quantile":
            return _quantile(cells, size, statistic.percent)
        left, right = self._sides().take(cells.keys, axis=0).T
        if not (left.any() and right.any()):
            return undefined
        if statistic.kind == "kappa":
            return _kappa(cells, size, left, right)
        labelled = (left > 0) | (right > 0)
        sums = [_by_pair(cells, size, mask) for mask in (labelled & (left == right), labelled)]
        return _estimate(np.column_stack(sums), lambda each: each[:, 0] / each[:, 1], sums[1])


def _by_pair(cells: _Cells, size: int, mask: Bools | bool = True) -> Floats:
    return np.bincount(cells.pairs, cells.times * mask, size).astype(np.float64)


def _spread(cells: _Cells, size: int, columns: Ints, width: int) -> Floats:
    """A row for each pair, with each cell's times added in its column."""
    sums = np.bincount(cells.pairs * width + columns, cells.times, size * width)
    return sums.reshape(size, width).astype(np.float64, copy=False)


def _estimate(rows: Floats, compute: Callable[[Floats], Floats], items: Floats) -> Estimate:
    value = bootstrap.defined(compute, rows.sum(0, keepdims=True))[0]
    return Estimate(
        None if np.isnan(value) else float(value),
        bootstrap.defined(compute, bootstrap.resampled_sums(rows)),
        items > 0,
    )


def _kappa(cells: _Cells, size: int, left: Ints, right: Ints) -> Estimate:
    """Cohen's. It is undefined where agreement by chance is certain, as with only one label."""
    labels = int(max(left.max(), right.max())) + 1
    by_chance = np.bincount(left, cells.times, labels) * np.bincount(right, cells.times, labels)
    common = (-by_chance).argsort(kind="stable")[:_RESAMPLED_LABELS]
    width, total = len(common), float(cells.times.sum())
    of_rare = (by_chance.sum() - by_chance.take(common).sum()) / total**2
    columns = np.full(labels, width)
    columns[common] = np.arange(width)
    items = _by_pair(cells, size)
    sides = (
        _spread(cells, size, columns.take(each), width + 1)[:, :width] for each in (left, right)
    )

    def kappa(sums: Floats) -> Floats:
        whole, agreeing, on_left, on_right = sums[:, 0], sums[:, 1], *np.hsplit(sums[:, 2:], 2)
        chance = (on_left * on_right).sum(1) + of_rare * whole**2
        values: Floats = (whole * agreeing - chance) / (whole**2 - chance)
        return values

    return _estimate(
        np.column_stack((items, _by_pair(cells, size, left == right), *sides)), kappa, items
    )


def _quantile(cells: _Cells, size: int, percent: int) -> Estimate:
    pooled = Histogram.adding(cells.keys, cells.times.astype(np.int64))
    ranks = pooled.times.cumsum()
    place = int(ranks.searchsorted(nearest_rank(percent, int(ranks[-1]))))
    is_step = np.abs(np.arange(len(ranks)) - place) <= _RESAMPLED_VALUES // 2
    is_step[ranks.searchsorted(np.linspace(1, ranks[-1], _RESAMPLED_VALUES))] = True
    steps = pooled.values.take(where(is_step))
    at_most = _spread(cells, size, steps.searchsorted(cells.keys), len(steps))
    at_most.cumsum(1, out=at_most)

    def quantile(sums: Floats) -> Floats:
        wanted = np.maximum(np.ceil(percent * sums[:, -1:] / 100), 1)
        values: Floats = np.append(steps, np.nan).take((sums < wanted).sum(1))
        return values

    return _estimate(at_most, quantile, at_most[:, -1])
