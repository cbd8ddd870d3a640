"""What the terminal says about a comparison."""

from collections.abc import Mapping, Sequence
from typing import Any

from chatcompare.chat.diagnostics import MISSING_END
from chatcompare.compare.figures import Figure, Statistic
from chatcompare.compare.mode import SIDES, Mode
from chatcompare.formats.registry import CHAT, FORMATS
from chatcompare.report.gates import describe_gate
from chatcompare.report.pair_entry import PairEntry
from chatcompare.report.values import first_few, format_interval, format_value
from chatcompare.runs.stems import Rivals

_SHOWN = 10


def some(lines: Sequence[str], what: str, where: str) -> list[str]:
    """The first few lines, and where the rest are."""
    more = (
        [f"... and {len(lines) - _SHOWN} more {what}; see {where}"] if len(lines) > _SHOWN else []
    )
    return [*lines[:_SHOWN], *more]


def headline(mode: Mode, report: Mapping[str, Any]) -> list[str]:
    aggregate = report["aggregate"]
    held_out = f", {aggregate['held_out']} held out" if aggregate["held_out"] else ""
    first, *others = mode.headline_rates(aggregate)
    statistics = [each for each in mode.pooled_statistics(aggregate) if each.in_headline]
    further: list[Figure | Statistic] = [*others, *statistics]
    rates = [first, *(rate for rate in further if aggregate[rate.key] is not None)]
    width = max(len(rate.label) for rate in rates)
    return [
        "{left} (left) against {right} (right)".format_map(report["labels"]),
        f"Pooled over {aggregate['included']:,} pair(s){held_out}: {mode.size(aggregate)}",
        *(_figure(rate, aggregate, width) for rate in rates),
        *aggregate.get("notes", ()),
        *conversion_notes(report),
        *map(describe_gate, report["gates"]),
    ]


def conversion_notes(report: Mapping[str, Any]) -> list[str]:
    formats = {side: FORMATS[name] for side, name in report["formats"].items()}
    notes = [
        f"The {side} side was read as {format.title} (format {format.name}); see converted/"
        for side, format in formats.items()
        if format is not CHAT
    ]
    if absent := report["absent_recordings"]:
        fate = 'count as empty (scope = "shared" leaves them out)'
        if report["options"]["scope"] == "shared":
            fate = "were left out"
        notes.append(
            f"{len(absent):,} left recording(s) are not in the right file, and {fate}: "
            f"{first_few(absent)}"
        )
    return notes


def _figure(rate: Figure | Statistic, aggregate: Mapping[str, Any], width: int) -> str:
    interval = format_interval(aggregate[f"{rate.name}_interval"], rate.unit)
    line = f"{rate.label:{width}}  {format_value(aggregate[rate.key], rate.unit):>9}"
    return f"{line}  (95% interval {interval})" if interval else line


def problems(report: Mapping[str, Any], entries: list[PairEntry]) -> list[str]:
    aggregate = report["aggregate"]
    cut_short = [
        f"warning: {side} file {warning.describe(getattr(entry, side))}"
        for entry in entries
        for side, warnings in entry.warnings.items()
        for warning in warnings
        if warning.kind == MISSING_END
    ]
    suspects = [
        f"note: {each['left_artifact']} looks {each['kind']}: {each['detail']}"
        for each in aggregate["suspect_pairs"]
    ]
    unpairable = [f"unpairable: {e.left}: {e.reason}" for e in entries if e.reason]
    lines = some(cut_short, "files without @End", "report.json")
    converting = [f"warning: {each}" for each in report["conversion_warnings"]]
    lines += some(converting, "such warnings", "report.json")
    rivals = [f"warning: {Rivals(**each).describe()}" for each in report["ambiguous_files"]]
    lines += some(rivals, "such files", "report.json")
    if slips := sum(any(entry.warnings.values()) for entry in entries):
        lines.append(f"note: {slips} pair(s) were read with warnings, which report.json lists")
    for side in SIDES:
        if unpaired := report["unpaired_files"][side]:
            names = first_few(unpaired)
            lines.append(f"warning: {len(unpaired)} {side} file(s) have no partner: {names}")
        if words := aggregate[f"unscored_{side}_words"]:
            lines.append(f"note: {words:,} {side} word(s) of unmatched speakers were not scored")
    lines += some(suspects, "such pairs", "report.json")
    advice = (each["advice"] for each in aggregate["suspect_pairs"] if "advice" in each)
    lines += [f"note: {each}" for each in dict.fromkeys(advice)]
    if suspects:
        lines.append("note: they are still counted; report.html says how to hold them out")
    return lines + some(unpairable, "unpairable pairs", "pairs.csv")
