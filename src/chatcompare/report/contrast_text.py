"""A contrast as tables for the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from chatcompare.report.comparison_folder import ComparisonFolder
from chatcompare.report.contrast import contrasted_statistics, headline_of
from chatcompare.report.ranking_tables import RankingText, Shown, ranking_text
from chatcompare.report.values import format_interval, format_value


def describe_contrast(runs: Sequence[ComparisonFolder], result: Mapping[str, Any]) -> str:
    """With two comparisons, what changed comes before the ranking."""
    ranking = describe_ranking(ranking_text(runs, result))
    return f"{_changes(runs, result)}\n\n{ranking}" if len(runs) == 2 else ranking


def describe_ranking(text: RankingText) -> str:
    lines = [text.title]
    for title, rows in text.tables:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines += [
            "",
            title,
            *(f"  {'  '.join(map(str.ljust, row, widths, strict=True))}".rstrip() for row in rows),
        ]
    return "\n".join([*lines, "", *text.notes])


def _changes(runs: Sequence[ComparisonFolder], result: Mapping[str, Any]) -> str:
    mode, headline = runs[0].mode, headline_of(runs)
    rates: list[Shown] = list(dict.fromkeys([*headline, *mode.rates, *contrasted_statistics(runs)]))
    rows = [("", "A", "B", "B - A", "95% interval")]
    for rate in rates:
        figure = result["figures"][rate.key]
        if figure["a"] or figure["b"] or (rate in headline and figure["a"] is not None):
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
    lines = [
        f"{mode.subject.title()} over {result['pairs']:,} pair(s) "
        f"that share their {result['shared_side']} files",
        *_aligned(rows),
        *(
            ["", f"Pairs whose {ranking.label} moved most", *_aligned(moved)]
            if moved
            else ["", "No pair moved."]
        ),
    ]
    return "\n".join(lines)


def _values(figure: Mapping[str, Any], rate: Shown) -> tuple[str, str, str]:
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
