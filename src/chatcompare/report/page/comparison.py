"""The page of a whole comparison."""

from collections.abc import Iterator, Sequence
from itertools import chain

from chatcompare.chat.diagnostics import WARNINGS
from chatcompare.compare.figures import Figure
from chatcompare.compare.mode import Mode
from chatcompare.report.page.document import PLAIN_ROWS, Summary, document
from chatcompare.report.page.embedding import clipped, listing
from chatcompare.report.page.evidence import ID_LENGTH, shared_evidence
from chatcompare.report.page.pooled import Report, files_left_out, pooled_figures, settings
from chatcompare.report.page.rates import cards, describe_mode, row_counts
from chatcompare.report.pair_entry import PairEntry
from chatcompare.report.values import format_value

AGREEMENT_ONLY = "These figures measure agreement. They do not say which side is right."

_INCLUDED_BYTES = 5_500_000
_SET_ASIDE_BYTES = 700_000  # For the held-out pairs, and again for the unpairable ones.
_CURVE_POINTS = 150
_SUSPECTS_FIRST = 30


def pair_scripts(mode: Mode) -> tuple[str, ...]:
    return "passages.js", "pair.js", "statistics.js", *filter(None, [mode.view])


def render_run(mode: Mode, report: Report, entries: list[PairEntry], folder: str) -> bytes:
    """`report` is report.json without `pairs`; `folder` already holds review/."""
    aggregate = report["aggregate"]
    lead, counts = mode.headline_rates(aggregate)[0], row_counts(mode, aggregate)
    compared = [entry for entry in entries if entry.counts]
    included, rates = _by_divergence(lead, [each for each in compared if each.held_out is None])
    held_out, _ = _by_divergence(lead, [each for each in compared if each.held_out is not None])
    unpairable = [entry for entry in entries if not entry.counts]
    plain_table = _plain_table(lead, included, rates)

    # A suspect's rate may look ordinary, yet it is the pair that a reader will want to open.
    if suspects := {each["pair_id"] for each in aggregate["suspect_pairs"][:_SUSPECTS_FIRST]}:
        included.sort(key=lambda entry: entry.pair_id not in suspects)
    data = {
        "mode": describe_mode(mode, aggregate),
        "warnings": WARNINGS,
        "id_length": ID_LENGTH,
        "aggregate": pooled_figures(mode, aggregate),
        "files": files_left_out(report),
        "settings": settings(report),
        "curve": _curve([rate for rate in rates if rate is not None]),
        "pairs": [
            listing(_rows(counts, included), len(included), _INCLUDED_BYTES),
            listing(_rows(counts, held_out), len(held_out), _SET_ASIDE_BYTES),
            listing(_rows(counts, unpairable), len(unpairable), _SET_ASIDE_BYTES),
        ],
        "evidence": shared_evidence(chain(included, held_out), folder),
    }
    summary = Summary(
        f"{mode.subject.title()} comparison",
        _subtitle(mode, report),
        cards(mode, aggregate),
        " ".join(
            [*aggregate.get("notes", ()), AGREEMENT_ONLY, _about_intervals(aggregate["included"])]
        ),
        plain_table,
    )
    return document(summary, (*pair_scripts(mode), "overview.js", "run.js"), data)


def _by_divergence(
    lead: Figure, compared: list[PairEntry]
) -> tuple[list[PairEntry], list[float | None]]:
    """Most divergent first, with the leading rate of each. An undefined one comes last."""
    rates = [lead.of(entry.counts or {}) for entry in compared]
    sign = 1 if lead.is_agreement else -1
    order = sorted(range(len(rates)), key=lambda at: (rates[at] is None, sign * (rates[at] or 0)))
    return [compared[at] for at in order], [rates[at] for at in order]


def _curve(rates: list[float]) -> dict[str, object]:
    """The rates at evenly spaced ranks, so that the chart covers pairs that the table omits."""
    points = min(len(rates), _CURVE_POINTS)
    ranks = [step * (len(rates) - 1) // max(points - 1, 1) for step in range(points)]
    return {"points": [(rank + 1, rates[rank]) for rank in ranks], "total": len(rates)}


def _rows(counts: list[str], entries: list[PairEntry]) -> Iterator[Sequence[object]]:
    """In the order that `pairOf` in run.js reads."""
    for entry in entries:
        yield (
            entry.pair_id[:ID_LENGTH],
            entry.left,
            "" if entry.right == entry.left else entry.right,
            clipped(entry.group) if entry.group else "",
            clipped(entry.held_out) if entry.held_out else "",
            entry.reason and clipped(entry.reason),
            int(any(entry.warnings.values())),
            entry.counts and [entry.counts[name] for name in counts],
        )


def _plain_table(
    rate: Figure, included: list[PairEntry], rates: list[float | None]
) -> list[list[str]]:
    return [
        ["Most divergent pairs", rate.label],
        *(
            [entry.left, format_value(value, rate.unit)]
            for entry, value in zip(included[:PLAIN_ROWS], rates, strict=False)
        ),
    ]


def _subtitle(mode: Mode, report: Report) -> str:
    aggregate = report["aggregate"]
    left, right = (clipped(manifest["run_id"], 100) for manifest in report["manifests"])
    parts = [] if (left, right) == ("left", "right") else [f"Left: {left}", f"Right: {right}"]
    included = aggregate["included"]
    parts.append(f"{included:,} pair{'s' * (included != 1)} pooled")
    parts.append(mode.size(aggregate))
    others = {
        "suspect but counted": len(aggregate["suspect_pairs"]),
        "held out": aggregate["held_out"],
        "unpairable": aggregate["unpairable"],
        "file(s) with no partner": sum(map(len, report["unpaired_files"].values())),
    }
    return " · ".join(parts + [f"{count:,} {what}" for what, count in others.items() if count])


def _about_intervals(pairs: int) -> str:
    if pairs < 2:
        return "An interval needs at least two pairs."
    caution = " With so few pairs it is only a rough guide." if pairs < 10 else ""
    return f"An interval shows how far a figure might move with another sample of pairs.{caution}"
