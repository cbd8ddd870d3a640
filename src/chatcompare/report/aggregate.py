"""A corpus's figures, from the counts of its included pairs."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from chatcompare.arrays import Floats, Ints
from chatcompare.compare.distributions import Histogram
from chatcompare.compare.mode import Counts, Mode, Rate
from chatcompare.compare.pool import Pool
from chatcompare.compare.record import PairRecord
from chatcompare.compare.results import SpeakerRow, add_up
from chatcompare.report import bootstrap
from chatcompare.report.pair_entry import PairEntry

_SPREAD = {"min": 0, "p25": 25, "median": 50, "p75": 75, "max": 100}
_HISTOGRAMS_AT_ONCE = 1000

Row = list[int]  # In the order of `Mode.counts`.


class Aggregator:
    """Takes the pairs in plan order. Their tables of words and times are added up and let go."""

    def __init__(self, mode: Mode) -> None:
        self._mode = mode
        self._statuses = {"included": 0, "held_out": 0, "unpairable": 0}
        self._rows: list[Row] = []
        self._breakdowns: dict[str, dict[str, list[Row]]] = {
            name: defaultdict(list) for name in ("folder", "role", "group")
        }
        self._labels: dict[str, Counter[str]] = defaultdict(Counter)
        self._histograms: dict[str, list[bytes]] = defaultdict(list)
        self._suspects: list[dict[str, str]] = []
        self._last: tuple[Ints, Floats] | None = None

    def add(self, entry: PairEntry, record: PairRecord) -> None:
        self._statuses[entry.status if entry.counts else "unpairable"] += 1
        if not entry.counts or entry.held_out is not None:
            return
        self._rows.append(row := self._row(entry.counts))
        self._breakdowns["folder"][entry.left.rpartition("/")[0] or "."].append(row)
        if entry.group:
            self._breakdowns["group"][entry.group].append(row)
        for role, speakers in _by_role(record.speakers).items():
            self._breakdowns["role"][role].append(self._row(add_up(speakers)))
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
        return [counts.get(name, 0) for name in self._mode.counts]

    def describe(self) -> dict[str, Any]:
        mode = self._mode
        figures = self._figures(self._rows, mode.counts, mode.rates, spread=True)
        histograms = defaultdict(
            lambda: Histogram.unpack([]),
            {name: Histogram.unpack(each) for name, each in self._histograms.items()},
        )
        rows = self._breakdowns
        by_role = self._breakdown(rows["role"], mode.speaker_counts, mode.speaker_rates)
        return {
            **self._statuses,
            **figures,
            **mode.engine().describe_pool(Pool(figures, by_role, self._labels, histograms)),
            "intervals": bootstrap.METHOD,
            "by_folder": self._breakdown(rows["folder"], mode.counts, mode.rates),
            "by_role": by_role,
            "by_group": self._breakdown(rows["group"], mode.counts, mode.rates),
            "suspect_pairs": self._suspects,
        }

    def _breakdown(
        self, members: Mapping[str, list[Row]], names: Sequence[str], rates: Sequence[Rate]
    ) -> dict[str, Any]:
        return {
            label: {"pairs": len(rows)} | self._figures(rows, names, rates)
            for label, rows in sorted(members.items())
        }

    def _figures(
        self, rows: list[Row], names: Sequence[str], rates: Sequence[Rate], *, spread: bool = False
    ) -> dict[str, Any]:
        mode = self._mode
        counts = np.array(rows, np.int64).reshape(len(rows), len(mode.counts))
        totals = dict(zip(mode.counts, counts.sum(0).tolist(), strict=True))
        figures: dict[str, Any] = {name: totals[name] for name in names}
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


def _by_role(speakers: Iterable[SpeakerRow]) -> dict[str, list[SpeakerRow]]:
    roles: dict[str, list[SpeakerRow]] = {}
    for row in speakers:
        roles.setdefault(row.role, []).append(row)
    return roles


def _hold_out_lines(left: str, reason: str) -> str:
    return f"[[held_out]]\nleft = {_toml(left)}\nreason = {_toml(reason)}\n"


def _toml(text: str) -> str:
    """JSON's escapes are TOML's too, but TOML also wants one for DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
