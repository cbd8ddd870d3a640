"""A contrast as a table for the terminal."""

from collections.abc import Mapping
from typing import Any

from chatcompare.compare.mode import Mode, Rate
from chatcompare.report.headline import format_interval, format_value, some


def describe_contrast(mode: Mode, result: Mapping[str, Any]) -> str:
    rates = [
        *mode.headline_rates(),
        *(rate for rate in mode.rates if rate.name not in mode.headline),
    ]
    rows = [("", "A", "B", "B - A", "95% interval")]
    for rate in rates:
        figure = result["figures"][rate.key]
        if figure["a"] or figure["b"] or (rate.name in mode.headline and figure["a"] is not None):
            rows.append(
                (
                    rate.label,
                    *_values(figure, rate),
                    format_interval(figure["interval"], rate.unit, "+"),
                )
            )
    ranking = next(rate for rate in rates if rate.key == result["ranked_by"])
    moved = [
        (each["shared_artifact"], *_values(each, ranking), "") for each in result["moved_most"]
    ]
    left_out = [f"  {each['shared_artifact']}: {each['reason']}" for each in result["left_out"]]
    lines = [
        f"{mode.subject.title()} over {result['pairs']:,} pair(s) "
        f"that share their {result['shared_side']} files",
        *_aligned(rows),
        *(
            ["", f"Pairs whose {ranking.label} moved most", *_aligned(moved)]
            if moved
            else ["", "No pair moved."]
        ),
        *(["", "Left out of both", *some(left_out, "files", "--json")] if left_out else []),
    ]
    return "\n".join(lines)


def _values(figure: Mapping[str, Any], rate: Rate) -> tuple[str, str, str]:
    return (
        format_value(figure["a"], rate.unit),
        format_value(figure["b"], rate.unit),
        format_value(figure["change"], rate.unit, "+"),
    )


def _aligned(rows: list[tuple[str, str, str, str, str]]) -> list[str]:
    width = max(len(row[0]) for row in rows)
    return [
        f"  {label:{width}} {a:>10} {b:>10} {change:>10}  {note}".rstrip()
        for label, a, b, change, note in rows
    ]
