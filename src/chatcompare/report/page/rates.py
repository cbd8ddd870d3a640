"""How a mode's figures are put to a reader."""

from collections.abc import Mapping, Sequence
from typing import Any

from chatcompare.compare.figures import Counts, Figure, Rate, Statistic
from chatcompare.compare.mode import Mode
from chatcompare.report.page.document import Card
from chatcompare.report.page.labels import Labels, labelled
from chatcompare.report.values import format_interval, format_value


def cards(mode: Mode, figures: Mapping[str, Any], labels: Labels) -> list[Card]:
    """The first headline rate, and those of the others that are defined."""
    first, *others = mode.headline_rates(figures)
    statistics = [each for each in mode.pooled_statistics(figures) if each.in_headline]
    further: list[Figure | Statistic] = [*others, *statistics]
    shown = [first, *(each for each in further if figures.get(each.key) is not None)]
    return [_card(each, figures, labels) for each in shown]


def _card(rate: Figure | Statistic, figures: Mapping[str, Any], labels: Labels) -> Card:
    """With no interval, the size of the denominator shows how much the figure rests on."""
    interval = format_interval(figures.get(f"{rate.name}_interval"), rate.unit)
    size = ""
    if isinstance(rate, Rate):
        size = f"{'Out of' if rate.unit == 'rate' else 'Mean of'} {figures[rate.denominator]:,}"
    value = format_value(figures[rate.key], rate.unit)
    beside = f"95% interval {interval}" if interval else size
    return Card(labelled(rate.label, labels), value, beside, labelled(rate.meaning, labels))


class RowFigures:
    """What the table of pairs has of each: its size, the ratios' counts, and other figures."""

    def __init__(self, mode: Mode, aggregate: Mapping[str, Any]) -> None:
        rates = [each for each in mode.headline_rates(aggregate) if each in mode.pair_rates]
        ratios = (name for rate in rates if isinstance(rate, Rate) for name in rate.needs)
        self._counts = list(dict.fromkeys([mode.counts[0], *ratios]))
        self._formulas = [rate for rate in rates if not isinstance(rate, Rate)]
        self.names = [*self._counts, *(each.key for each in self._formulas)]

    def of(self, counts: Counts) -> Sequence[float | None]:
        return [*map(counts.__getitem__, self._counts), *(f.of(counts) for f in self._formulas)]


def describe_mode(mode: Mode, aggregate: Mapping[str, Any], labels: Labels) -> dict[str, object]:
    def describe(figure: Figure | Statistic) -> dict[str, object]:
        fields = {name: each for name, each in figure._asdict().items() if not callable(each)}
        texts = {name: labelled(fields[name], labels) for name in ("label", "meaning")}
        return fields | texts | {"key": figure.key, "unit": figure.unit}

    figures: list[Figure | Statistic] = [*mode.rates, *mode.pooled_statistics(aggregate)]
    return {
        "name": mode.name,
        "size_label": labelled(mode.size_label, labels),
        "has_tokens": bool(mode.token_columns),
        "rates": {each.name: describe(each) for each in figures},
        "headline": [rate.name for rate in mode.headline_rates(aggregate)],
        "row_figures": RowFigures(mode, aggregate).names,
    }
