"""Ranks comparisons that share a side, and says how the figures change between two of them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from chatcompare.arrays import Floats
from chatcompare.compare.figures import Figure, Statistic
from chatcompare.compare.mode import Mode
from chatcompare.errors import InputError
from chatcompare.report import bootstrap
from chatcompare.report.bootstrap import CountSample, Estimate
from chatcompare.report.comparison_folder import ComparisonFolder, StoredPair
from chatcompare.report.shared_files import SharedFiles, shared_files
from chatcompare.report.statistics import PairTables

MOVED_MOST = 10

Estimates = dict[Figure | Statistic, Estimate]


class _Sample:
    """One comparison, on the files that all include."""

    def __init__(self, run: ComparisonFolder, pairs: list[StoredPair]) -> None:
        self.run, self.pairs = run, pairs
        self._tables = PairTables()
        self.counts_by_role = []
        for details in map(run.details, pairs):
            self._tables.add(details.label_tables, details.histograms)
            self.counts_by_role.append(details.counts_by_role)
        with run.reading("report.json"):
            rows = [[pair.totals.get(name, 0) for name in run.mode.counts] for pair in pairs]
        self.counts = CountSample(run.mode, rows)

    def overall(self, statistics: Sequence[Statistic]) -> Estimates:
        found: Estimates = {rate: self.counts.estimate(rate) for rate in self.run.mode.rates}
        return found | {
            each: self._tables.estimate(each, range(len(self.pairs))) for each in statistics
        }

    def of_role(self, role: str, chosen: list[int]) -> Estimates:
        mode = self.run.mode
        counts = (self.counts_by_role[index].get(role, {}) for index in chosen)
        sample = CountSample(mode, [[each.get(name, 0) for name in mode.counts] for each in counts])
        return {rate: sample.estimate(rate) for rate in mode.speaker_rates}


def contrast(runs: Sequence[ComparisonFolder]) -> dict[str, Any]:
    """Over the files of the shared side that every comparison includes."""
    if len(runs) < 2:
        raise InputError("give at least two comparisons to contrast")
    shared = shared_files(runs)
    samples = list(map(_Sample, runs, shared.pairs, strict=True))
    statistics = contrasted_statistics(runs)
    estimates = [sample.overall(statistics) for sample in samples]
    headline = headline_of(runs)
    result = {
        "subject": runs[0].mode.subject,
        "shared_side": shared.side,
        "shared_label": runs[0].label(shared.side),
        "pairs": len(shared.names),
        "left_out": shared.left_out,
        "intervals": bootstrap.METHOD | {"method": "paired percentile bootstrap over pairs"},
        "leading_figure": headline[0].key,
        "ranking": _ranking(samples, estimates, shared, headline[0]),
    }
    if len(runs) == 2:
        result |= _of_two(samples, estimates, shared, headline)
    return result


def headline_of(runs: Sequence[ComparisonFolder]) -> list[Figure]:
    """If any comparison leads with another figure than its mode's own, all of them do."""
    mode = runs[0].mode
    chosen = [mode.headline_rates(run.report["aggregate"]) for run in runs]
    return next((each for each in chosen if each[0].name != mode.headline[0]), chosen[0])


def contrasted_statistics(runs: Sequence[ComparisonFolder]) -> list[Statistic]:
    found = (each for run in runs for each in run.mode.pooled_statistics(run.report["aggregate"]))
    return list(dict.fromkeys(found))


def _ranking(
    samples: list[_Sample], estimates: list[Estimates], shared: SharedFiles, lead: Figure
) -> list[dict[str, Any]]:
    """Closest to the shared side first. A run that lacks a file has no rank, so it cannot gain."""
    distances = [_distance(lead, each[lead].value) for each in estimates]
    order = sorted(range(len(samples)), key=distances.__getitem__)
    ranked = [
        distances[at] for at in order if not shared.lacking[at] and np.isfinite(distances[at])
    ]
    names = _distinct([sample.run.label(shared.other_side) for sample in samples])
    by_role = {
        role: [sample.of_role(role, chosen) for sample in samples]
        for role, chosen in _pairs_by_role(samples).items()
    }
    return [
        {
            "name": names[at],
            "rank": ranked.index(distances[at]) + 1
            if distances[at] in ranked and not shared.lacking[at]
            else None,
            "comparison_id": samples[at].run.report["comparison_id"],
            "lacks": shared.lacking[at],
            **samples[at].counts.totals,
            **_against(estimates[at], estimates[order[0]]),
            "by_role": {role: _against(each[at], each[order[0]]) for role, each in by_role.items()},
        }
        for at in order
    ]


def _distance(lead: Figure, value: float | None) -> float:
    return np.inf if value is None else -value if lead.is_agreement else abs(value)


def _distinct(names: list[str]) -> list[str]:
    times = Counter(names)
    return [f"{name} ({at})" if times[name] > 1 else name for at, name in enumerate(names, 1)]


def _pairs_by_role(samples: list[_Sample]) -> dict[str, list[int]]:
    pairs: dict[str, list[int]] = {}
    for index, of_runs in enumerate(zip(*(each.counts_by_role for each in samples), strict=True)):
        for role in set().union(*of_runs):
            pairs.setdefault(role, []).append(index)
    return dict(sorted(pairs.items()))


def _against(own: Estimates, first: Estimates) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    differences: dict[str, Any] = {}
    for figure, estimate in own.items():
        figures |= estimate.named(figure)
        differences |= estimate.minus(first[figure]).named(figure)
    return figures | {"difference_from_first": differences}


def _of_two(
    samples: list[_Sample], estimates: list[Estimates], shared: SharedFiles, headline: list[Figure]
) -> dict[str, Any]:
    """B minus A, and the pairs that moved most."""
    (a, b), (in_a, in_b) = samples, estimates
    mode: Mode = a.run.mode
    candidates = (*headline, *mode.rates)
    first = next((rate for rate in candidates if _movements(a, b, rate).any()), candidates[0])
    movement = _movements(a, b, first)
    moved = [
        {
            "shared_artifact": shared.names[index],
            "a_pair_id": a.pairs[index].pair_id,
            "b_pair_id": b.pairs[index].pair_id,
            **_change(*(first.of(each.pairs[index].totals) for each in samples)),
        }
        for index in np.argsort(-movement, kind="stable")[:MOVED_MOST].tolist()
        if movement[index]
    ]
    return {
        "a": a.run.report["comparison_id"],
        "b": b.run.report["comparison_id"],
        "figures": {
            figure.key: _change(before.value, in_b[figure].value)
            | {"interval": in_b[figure].minus(before).interval}
            for figure, before in in_a.items()
        },
        "ranked_by": first.key,
        "moved_most": moved,
    }


def _movements(a: _Sample, b: _Sample, rate: Figure) -> Floats:
    """A count that changes over nothing, as with insertions into silence, moves most of all."""
    sizes = np.abs(b.counts.per_pair(rate) - a.counts.per_pair(rate))
    is_same = a.counts.columns[rate.needs[0]] == b.counts.columns[rate.needs[0]]
    return np.where(np.isnan(sizes), np.where(is_same, 0, np.inf), sizes)


def _change(in_a: float | None, in_b: float | None) -> dict[str, Any]:
    return {"a": in_a, "b": in_b, "change": None if in_a is None or in_b is None else in_b - in_a}
