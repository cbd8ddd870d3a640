"""What a page keeps of report.json: the figures whole, and the start of every list."""

from collections.abc import Mapping, Sized
from typing import Any

from chatcompare.compare.mode import SIDES, Mode
from chatcompare.report.page.embedding import listing
from chatcompare.report.page.labels import Labels, labelled

# Each is shared by the keys of its kind.
_SUSPECT_BYTES = 400_000
_BREAKDOWN_BYTES = 750_000
_MATRIX_BYTES = 300_000
_LIST_BYTES = 300_000
_SETTING_BYTES = 100_000

Report = Mapping[str, Any]


def pooled_figures(mode: Mode, aggregate: Report, labels: Labels) -> dict[str, object]:
    wanted = ["pairs", mode.counts[0]]
    for rate in mode.headline_rates(aggregate):
        wanted += [rate.key, f"{rate.name}_interval"]
    suspects = [
        {name: each[name] for name in ("pair_id", "left_artifact", "kind")}
        | {"detail": labelled(each["detail"], labels)}
        for each in aggregate["suspect_pairs"]
    ]
    breakdowns = {
        key: [
            {"label": label}
            # Roles are few, and a view may show any of their figures.
            | (figures if key == "by_role" else {name: figures[name] for name in wanted})
            for label, figures in table.items()
        ]
        for key, table in aggregate.items()
        if key.startswith("by_")
    }
    matrices = {
        key: sorted(
            [(left, *cell) for left, row in matrix.items() for cell in row.items()],
            key=lambda cell: -cell[2],
        )
        for key, matrix in aggregate.items()
        if key.endswith("_confusion_matrix")
    }
    lists = {k: v for k, v in aggregate.items() if k.startswith("top_") or k.endswith("_points")}
    return {
        **aggregate,
        **_sharing({"suspect_pairs": suspects}, _SUSPECT_BYTES),
        **_sharing(breakdowns, _BREAKDOWN_BYTES),
        **_sharing(matrices, _MATRIX_BYTES),
        **_sharing(lists, _LIST_BYTES),
    }


def _sharing(lists: Mapping[str, list[Any]], max_bytes: int) -> dict[str, object]:
    return {key: listing(each, len(each), max_bytes // len(lists)) for key, each in lists.items()}


def settings(report: Report) -> dict[str, object]:
    """Rows of a name and a value."""
    rows: list[tuple[str, object]] = []
    for side, manifest in zip(SIDES, report["manifests"], strict=True):
        facts = {"label": report["labels"][side], "format": report["formats"][side]}
        facts |= {key: manifest[key] for key in ("run_id", "source_id")} | manifest["identity"]
        rows += [(f"{side} {key}", fact) for key, fact in facts.items() if fact != "unspecified"]
        if other_files := manifest.get("other_files"):
            rows.append((f"{side} files that are not transcripts", other_files))
    rows += [
        (key, value)
        for key, value in report["options"].items()
        if value is not None and (not isinstance(value, Sized) or len(value))
    ]
    rows += [("conversion warning", each) for each in report["conversion_warnings"][:20]]
    rows += [(key, report[key]) for key in ("algorithm_version", "comparison_id")]
    return listing(rows, len(rows), _SETTING_BYTES)
