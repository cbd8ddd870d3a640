"""A corpus's figures, from the counts of its included pairs."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from chatcompare.compare.distributions import Histogram
from chatcompare.compare.figures import Counts, Figure
from chatcompare.compare.mode import Mode
from chatcompare.compare.pool import Pool
from chatcompare.report import bootstrap
from chatcompare.report.bootstrap import CountSample
from chatcompare.report.pair_entry import OpenPair
from chatcompare.report.statistics import PairTables

_SPREAD = {"min": 0, "p25": 25, "median": 50, "p75": 75, "max": 100}
_HISTOGRAMS_AT_ONCE = 1000

Row = list[int]  # In the order of `Mode.counts`.


class Aggregator:
    """Takes the pairs in plan order. Their tables of words and times are added up and let go."""

    def __init__(self, mode: Mode) -> None:
        self._mode = mode
        self._statuses = {"included": 0, "held_out": 0, "unpairable": 0}
        self._rows: list[Row] = []
        self._rows_by_role: dict[str, list[Row]] = defaultdict(list)
        self._in_folder: dict[str, list[int]] = defaultdict(list)  # Indices of `_rows`.
        self._in_group: dict[str, list[int]] = defaultdict(list)
        self._tables = PairTables()
        self._labels: dict[str, Counter[str]] = defaultdict(Counter)
        self._histograms: dict[str, list[bytes]] = defaultdict(list)
        self._suspects: list[dict[str, str]] = []

    def add(self, pair: OpenPair) -> None:
        entry, record, details = pair.entry, pair.record, pair.details
        self._statuses[entry.status if entry.counts else "unpairable"] += 1
        if not entry.counts or entry.held_out is not None:
            return
        self._in_folder[entry.left.rpartition("/")[0] or "."].append(len(self._rows))
        if entry.group:
            self._in_group[entry.group].append(len(self._rows))
        self._rows.append(self._row(entry.counts))
        for role, counts in details.counts_by_role.items():
            self._rows_by_role[role].append(self._row(counts))
        self._tables.add(details.label_tables, details.histograms)
        for name, table in record.labels.items():
            self._labels[name].update(table)
        for name, packed in record.histograms.items():
            waiting = self._histograms[name]
            waiting.append(packed)
            if len(waiting) > _HISTOGRAMS_AT_ONCE:
                waiting[:] = [Histogram.unpack(waiting).pack()]
        if self._mode.suspect and (suspect := self._mode.suspect(entry.counts)):
            lines = _hold_out_lines(entry.left, f"looks {suspect.kind}: {suspect.detail}")
            self._suspects.append(entry.files | suspect._asdict() | {"plan_lines": lines})

    def _row(self, counts: Counts) -> Row:
        return list(map(counts.get, self._mode.counts, repeat(0)))

    def describe(self) -> dict[str, Any]:
        mode, sources = self._mode, self._tables.sources
        figures = self._of_pairs(range(len(self._rows)))
        histograms = defaultdict(
            lambda: Histogram.unpack([]),
            {name: Histogram.unpack(each) for name, each in self._histograms.items()},
        )

        def breakdown(members: dict[str, list[int]]) -> dict[str, Any]:
            """A corpus that is all in one folder is not pooled twice."""
            return {
                label: {"pairs": len(pairs)}
                | (figures if len(pairs) == len(self._rows) else self._of_pairs(pairs))
                for label, pairs in sorted(members.items())
            }

        by_role = {
            role: {"pairs": len(rows)}
            | self._of_counts(rows, mode.speaker_counts, mode.speaker_rates)
            for role, rows in sorted(self._rows_by_role.items())
        }
        return {
            **self._statuses,
            **figures,
            **self._spreads(),
            **({"statistic_sources": sources} if sources else {}),
            **mode.engine().describe_pool(Pool(figures, by_role, self._labels, histograms)),
            "intervals": bootstrap.METHOD,
            "by_folder": breakdown(self._in_folder),
            "by_role": by_role,
            "by_group": breakdown(self._in_group),
            "suspect_pairs": self._suspects,
        }

    def _of_pairs(self, pairs: Sequence[int]) -> dict[str, Any]:
        mode = self._mode
        figures = self._of_counts([self._rows[each] for each in pairs], mode.counts, mode.rates)
        for statistic in mode.statistics(self._tables.sources):
            figures |= self._tables.estimate(statistic, pairs).named(statistic)
        return figures

    def _of_counts(
        self, rows: list[Row], names: Sequence[str], rates: Sequence[Figure]
    ) -> dict[str, Any]:
        sample = CountSample(self._mode, rows)
        figures: dict[str, Any] = {name: sample.totals[name] for name in names}
        for rate in rates:
            figures |= sample.estimate(rate).named(rate)
        return figures

    def _spreads(self) -> dict[str, Any]:
        sample, spreads = CountSample(self._mode, self._rows), {}
        for rate in self._mode.pair_rates:
            found = bootstrap.percentiles(sample.per_pair(rate), list(_SPREAD.values()))
            spreads[f"{rate.name}_spread"] = found and dict(zip(_SPREAD, found, strict=True))
        return spreads


def _hold_out_lines(left: str, reason: str) -> str:
    return f"[[held_out]]\nleft = {_toml(left)}\nreason = {_toml(reason)}\n"


def _toml(text: str) -> str:
    """JSON's escapes are TOML's too, but TOML also wants one for DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
