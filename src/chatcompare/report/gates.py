"""Judges pooled figures against the bounds that the user set."""

from collections.abc import Mapping, Sequence
from typing import Any

from chatcompare.compare.mode import Mode
from chatcompare.report.pair_entry import PairEntry
from chatcompare.report.values import first_few, format_value


def judge_gates(
    mode: Mode, report: Mapping[str, Any], entries: Sequence[PairEntry]
) -> list[dict[str, Any]]:
    """Each of the report's `gates`, with its `value`, whether it `passed`, and if not, why."""
    judged = []
    for gate in report["gates"]:
        value = _look_up(report["aggregate"], gate["figure"])
        reason = _why_incomplete(mode, gate["figure"].rpartition(".")[2], report, entries)
        if value is None:
            reason = "the figure is undefined"
        elif value > gate["limit"] if gate["bound"] == "at_most" else value < gate["limit"]:
            reason = "the figure is past its bound"
        judged.append({**gate, "value": value, "passed": not reason, "reason": reason or None})
    return judged


def _look_up(figures: Any, key: str) -> float | None:
    """A key may lead into a table, as `by_role.Target_Child.wer_rate` does."""
    if not isinstance(figures, Mapping):
        return None
    if isinstance(value := figures.get(key), int | float):
        return value
    inner = (
        _look_up(each, key[len(name) + 1 :])
        for name, each in figures.items()
        if key.startswith(f"{name}.")
    )
    return next((each for each in inner if each is not None), None)


def _why_incomplete(
    mode: Mode, key: str, report: Mapping[str, Any], entries: Sequence[PairEntry]
) -> str:
    """A tool must not pass by crashing on the files that it finds hard."""
    included = [each for each in entries if each.held_out is None]
    lacking = {
        "have no partner": report["unpaired_files"]["left"],
        "could not be compared": [e.left for e in included if e.reason],
        "are not in the figure": [
            e.left for e in included if e.counts and mode.escapes(e.counts, key)
        ],
    }
    return "; ".join(
        f"{len(names)} left file(s) {what}: {first_few(names)}"
        for what, names in lacking.items()
        if names
    )


def describe_gate(gate: Mapping[str, Any]) -> str:
    figure, value, limit = gate["figure"], gate["value"], gate["limit"]
    unit = figure.rpartition("_")[2]
    shown = [format_value(each, unit) for each in (value, limit)]
    # Rounding must not make a figure look equal to a bound that it is past.
    if unit not in ("rate", "ms") or (shown[0] == shown[1] and value != limit):
        shown = ["undefined" if each is None else f"{each:.10g}" for each in (value, limit)]
    verdict = "passed" if gate["passed"] else "FAILED"
    bound = gate["bound"].replace("_", " ")
    line = f"Gate {verdict}: {figure} is {shown[0]}, and must be {bound} {shown[1]}"
    return line if gate["passed"] else f"{line} ({gate['reason']})"
