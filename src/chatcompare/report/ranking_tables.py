"""A ranking as tables: of text for a reader, and of numbers for CSV."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from chatcompare.compare.figures import Figure, Statistic
from chatcompare.report.comparison_folder import ComparisonFolder
from chatcompare.report.contrast import contrasted_statistics, headline_of
from chatcompare.report.values import first_few, format_interval, format_value
from chatcompare.schemas import Cell, Label, Schema

Ranking = Mapping[str, Any]  # What `contrast` gives.
Shown = Figure | Statistic

_NAMED_FILES = 20


class TextTable(NamedTuple):
    title: str
    rows: list[list[str]]  # The headings first.


class RankingText(NamedTuple):
    title: str
    tables: list[TextTable]
    notes: list[str]


def ranking_text(runs: Sequence[ComparisonFolder], result: Ranking) -> RankingText:
    ranking = result["ranking"]
    figures: list[Shown] = [
        *headline_of(runs),
        *(each for each in contrasted_statistics(runs) if each.in_headline),
    ]
    lead, *others = figures
    others = [each for each in others if any(run[each.key] is not None for run in ranking)]
    tables = [_leading(lead.label, lead, ranking, ranking)]
    if others:
        rows = [[run["name"], *(_shown(run, each) for each in others)] for run in ranking]
        tables.append(
            TextTable("Other figures", [["Run", *(each.label for each in others)], *rows])
        )
    by_role = {role: [run["by_role"][role] for run in ranking] for role in ranking[0]["by_role"]}
    defined = {
        role: of_runs
        for role, of_runs in by_role.items()
        if any(each.get(lead.key) is not None for each in of_runs)
    }
    if len(defined) > 1:
        tables += [
            _leading(f"{lead.label}, {role}", lead, ranking, each, ranks=False)
            for role, each in defined.items()
        ]
    title = (
        f"{result['subject'].title()} against {result['shared_label']}, "
        f"on the {result['pairs']:,} file(s) that every run has"
    )
    return RankingText(title, tables, _notes(result))


def _leading(
    title: str, lead: Shown, ranking: list[Ranking], figures: list[Ranking], *, ranks: bool = True
) -> TextTable:
    rows = [["Rank", "Run", "Figure (95% interval)", f"Minus {ranking[0]['name']} (95% interval)"]]
    for index, (run, own) in enumerate(zip(ranking, figures, strict=True)):
        difference = _shown(own["difference_from_first"], lead, "+") if index else ""
        rows.append([str(run["rank"] or "none"), run["name"], _shown(own, lead), difference])
    return TextTable(title, rows if ranks else [row[1:] for row in rows])


def _shown(figures: Ranking, figure: Shown, sign: str = "") -> str:
    value = format_value(figures[figure.key], figure.unit, sign)
    interval = format_interval(figures[f"{figure.name}_interval"], figure.unit, sign)
    return f"{value} ({interval})" if interval else value


def _notes(result: Ranking) -> list[str]:
    notes = [
        f"{run['name']} has no rank, as it lacks {len(lacks)} file(s): {first_few(lacks)}"
        for run in result["ranking"]
        if (lacks := run["lacks"])
    ]
    if left_out := [f"{each['shared_artifact']} ({each['reason']})" for each in result["left_out"]]:
        notes.append(f"Left out for every run: {first_few(left_out, _NAMED_FILES)}")
    return [*notes, "A difference whose interval holds 0 may be due to the choice of files."]


def ranking_rows(
    runs: Sequence[ComparisonFolder], result: Ranking
) -> tuple[Schema, list[dict[str, Cell]]]:
    """A row for each run, overall and then for each role."""
    figures: list[Shown] = list(
        dict.fromkeys([*headline_of(runs), *runs[0].mode.rates, *contrasted_statistics(runs)])
    )
    ranking = result["ranking"]
    rows = [
        {
            "role": role,
            "rank": run["rank"],
            "name": run["name"],
            "lacking_files": len(run["lacks"]),
            **_numbers(figures, run if role is None else run["by_role"][role]),
        }
        for role in (None, *ranking[0]["by_role"])
        for run in ranking
    ]
    first: Schema = {"role": Label, "rank": int, "name": str, "lacking_files": int}
    return {name: first.get(name, float) for name in rows[0]}, rows


def _numbers(figures: list[Shown], values: Ranking) -> dict[str, Cell]:
    cells = {}
    for figure in figures:
        for suffix, table in (("", values), ("_difference", values["difference_from_first"])):
            stem = figure.name + suffix
            cells[stem if suffix else figure.key] = table.get(figure.key)
            cells[f"{stem}_low"], cells[f"{stem}_high"] = table.get(f"{figure.name}_interval") or (
                None,
                None,
            )
    return cells
