"""How a mode's rates are put to a reader."""

from collections.abc import Mapping
from typing import Any

from chatcompare.compare.figures import Figure, Rate
from chatcompare.compare.mode import Mode
from chatcompare.report.page.document import Card
from chatcompare.report.values import format_interval, format_value


def cards(mode: Mode, figures: Mapping[str, Any]) -> list[Card]:
    """The first headline rate, and those of the others that are defined."""
    first, *others = mode.headline_rates(figures)
    defined = (rate for rate in others if figures[rate.key] is not None)
    return [_card(rate, figures) for rate in (first, *defined)]


def _card(rate: Figure, figures: Mapping[str, Any]) -> Card:
    """With no interval, the size of the denominator shows how much the figure rests on."""
    interval = format_interval(figures.get(f"{rate.name}_interval"), rate.unit)
    size = ""
    if isinstance(rate, Rate):
        size = f"{'Out of' if rate.unit == 'rate' else 'Mean of'} {figures[rate.denominator]:,}"
    value = format_value(figures[rate.key], rate.unit)
    beside = f"95% interval {interval}" if interval else size
    return Card(rate.label, value, beside, rate.meaning)


def row_counts(mode: Mode, aggregate: Mapping[str, Any]) -> list[str]:
    """The counts that the table of pairs needs. The first is a pair's size."""
    rates = mode.headline_rates(aggregate)
    ratios = (name for rate in rates for name in rate.needs)
    return list(dict.fromkeys([mode.counts[0], *ratios]))


def describe_mode(mode: Mode, aggregate: Mapping[str, Any]) -> dict[str, object]:
    return {
        "name": mode.name,
        "size_label": mode.size_label,
        "rates": {
            rate.name: rate._asdict() | {"key": rate.key, "compute": None} for rate in mode.rates
        },
        "headline": [rate.name for rate in mode.headline_rates(aggregate)],
        "row_counts": row_counts(mode, aggregate),
    }
