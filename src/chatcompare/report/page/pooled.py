"""What a page keeps of report.json: the figures whole, and the start of every list."""

from collections.abc import Mapping, Sized
from typing import Any

from chatcompare.compare.figures import Figure
from chatcompare.compare.mode import SIDES, Mode
from chatcompare.report.page.embedding import listing

_SUSPECT_BYTES = 500_000
_TABLE_BYTES = 300_000
_LIST_BYTES = 100_000

Report = Mapping[str, Any]


def pooled_figures(mode: Mode, aggregate: Report) -> dict[str, object]:
    rates = mode.headline_rates(aggregate)
    return {key: _bounded(mode, rates, key, value) for key, value in aggregate.items()}


def _bounded(mode: Mode, rates: list[Figure], key: str, value: Any) -> object:
    if key == "suspect_pairs":
        return listing(value, len(value), _SUSPECT_BYTES)
    if key.startswith("top_"):
        return _list(value)
    if key.startswith("by_"):
        wanted = ["pairs", mode.counts[0]]
        for rate in rates:
            wanted += [rate.key, f"{rate.name}_interval"]
        rows = (
            {"label": label} | {name: figures[name] for name in wanted if name in figures}
            for label, figures in value.items()
        )
        return listing(rows, len(value), _TABLE_BYTES)
    if key.endswith("_confusion_matrix"):
        cells = [(left, *cell) for left, row in value.items() for cell in row.items()]
        return listing(sorted(cells, key=lambda cell: -cell[2]), len(cells), _TABLE_BYTES)
    return value


def files_left_out(report: Report) -> dict[str, object]:
    return {
        kind: {side: _list(report[f"{kind}_files"][side]) for side in SIDES}
        for kind in ("unpaired", "ignored")
    }


def settings(report: Report) -> dict[str, object]:
    """Rows of a name and a value."""
    rows: list[tuple[str, object]] = []
    for side, manifest in zip(SIDES, report["manifests"], strict=True):
        facts = {key: manifest[key] for key in ("run_id", "source_id")} | manifest["identity"]
        rows += [(f"{side} {key}", fact) for key, fact in facts.items() if fact != "unspecified"]
        if other_files := manifest.get("other_files"):
            rows.append((f"{side} files that are not transcripts", other_files))
    rows += [
        (key, value)
        for key, value in report["options"].items()
        if value is not None and (not isinstance(value, Sized) or len(value))
    ]
    rows += [(key, report[key]) for key in ("algorithm_version", "comparison_id")]
    return _list(rows)


def _list(items: list[Any]) -> dict[str, object]:
    return listing(items, len(items), _LIST_BYTES)
