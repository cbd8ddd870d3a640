"""A corpus's figures, from the counts of its included pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from chatcompare.arrays import Floats, Ints
from chatcompare.compare.distributions import Histogram
from chatcompare.compare.modes import Mode, Rate
from chatcompare.compare.results import Tally
from chatcompare.report import bootstrap
from chatcompare.report.details import DETAILS
from chatcompare.report.pair_summary import PairEntry
from chatcompare.report.suspects import find_suspects

_SPREAD = {"min": 0, "p25": 25, "median": 50, "p75": 75, "max": 100}
_HISTOGRAMS_AT_ONCE = 1000


class Aggregator:
    """Takes the pairs in plan order. Their tables of words and times are added up and let go."""

    def __init__(self, mode: Mode) -> None:
        self.mode = mode
        self.entries: list[PairEntry] = []
        self._included: list[tuple[PairEntry, Tally]] = []
        self._labels: dict[str, Counter[str]] = defaultdict(Counter)
        self._histograms: dict[str, list[bytes]] = defaultdict(list)

    def add(self, entry: PairEntry) -> None:
        self.entries.append(entry)
        if (tally := entry.summary.tally) is None:
            return
        if entry.held_out is None:
            self._included.append((entry, tally))
            for name, table in tally.labels.items():
                self._labels[name].update(table)
            for name, packed in tally.histograms.items():
                waiting = self._histograms[name]
                waiting.append(packed)
                if len(waiting) > _HISTOGRAMS_AT_ONCE:
                    waiting[:] = [Histogram.unpack(waiting).pack()]
        tally.labels, tally.histograms = {}, {}

    def describe(self) -> dict[str, Any]:
        mode, included = self.mode, self._included
        unpairable = sum(entry.summary.tally is None for entry in self.entries)
        pools = _Pools(mode)
        figures = pools.figures([tally.counts for _, tally in included], mode.rates, spread=True)
        histograms = defaultdict(
            lambda: Histogram.unpack([]),
            {name: Histogram.unpack(each) for name, each in self._histograms.items()},
        )
        units = {tally.unit for _, tally in included}
        by_role = [each for _, tally in included for each in tally.by_role.items()]
        return {
            "included": len(included),
            "held_out": len(self.entries) - len(included) - unpairable,
            "unpairable": unpairable,
            **figures,
            **DETAILS[mode.name](figures, self._labels, histograms, units),
            "intervals": bootstrap.METHOD,
            "by_folder": pools.breakdown(
                (e.left.rpartition("/")[0] or ".", t.counts) for e, t in included
            ),
            "by_role": pools.breakdown(by_role, without=_PAIR_LEVEL),
            "by_group": pools.breakdown((e.group, t.counts) for e, t in included if e.group),
            "suspect_pairs": find_suspects(mode, included),
        }


# Figures that belong to a whole pair and to none of its speakers.
_PAIR_LEVEL = "speaker_blind_wer"


class _Pools:
    def __init__(self, mode: Mode) -> None:
        self._mode = mode
        self._last: tuple[Ints, Floats] | None = None

    def breakdown(
        self, labelled: Iterable[tuple[str, list[int]]], without: str | None = None
    ) -> dict[str, Any]:
        members: dict[str, list[list[int]]] = defaultdict(list)
        for label, counts in labelled:
            members[label].append(counts)
        return {
            label: {
                key: value
                for key, value in (
                    {"pairs": len(rows)} | self.figures(rows, self._mode.rates)
                ).items()
                if not (without and key.startswith(without))
            }
            for label, rows in sorted(members.items())
        }

    def figures(
        self, rows: list[list[int]], rates: Sequence[Rate], *, spread: bool = False
    ) -> dict[str, Any]:
        mode = self._mode
        counts = np.array(rows, np.int64).reshape(len(rows), len(mode.counts))
        totals = dict(zip(mode.counts, counts.sum(0).tolist(), strict=True))
        figures: dict[str, Any] = dict(totals)
        resampled = self._resampled(counts)
        for rate in rates:
            per_pair = bootstrap.rates_of(mode, rate, counts)
            figures[rate.key] = rate.of(totals)
            figures[f"{rate.name}_interval"] = bootstrap.interval(
                bootstrap.rates_of(mode, rate, resampled), per_pair
            )
            if spread:
                found = bootstrap.percentiles(per_pair, list(_SPREAD.values()))
                figures[f"{rate.name}_spread"] = found and dict(zip(_SPREAD, found, strict=True))
        return figures

    def _resampled(self, counts: Ints) -> Floats:
        """A corpus in one folder asks for the same sums twice running."""
        if len(counts) < 2:
            return counts.astype(np.float64)
        if self._last is None or not np.array_equal(self._last[0], counts):
            self._last = counts, bootstrap.resampled_sums(counts)
        return self._last[1]
