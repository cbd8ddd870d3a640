"""The page of a whole comparison."""

from collections.abc import Sequence
from itertools import chain

from chatcompare.compare.figures import Figure
from chatcompare.compare.mode import Mode
from chatcompare.report.gates import describe_gate
from chatcompare.report.headline import conversion_notes
from chatcompare.report.page.comparison_data import AGREEMENT_ONLY, shared_data, shared_scripts
from chatcompare.report.page.document import PLAIN_ROWS, Summary, document
from chatcompare.report.page.embedding import clipped, listing
from chatcompare.report.page.evidence import ID_LENGTH, shared_evidence
from chatcompare.report.page.example_search import Clues, find_examples
from chatcompare.report.page.examples import shared_examples
from chatcompare.report.page.labels import Labels, labelled, labelled_reason, short_labels
from chatcompare.report.page.left_out import left_out
from chatcompare.report.page.pooled import Report, pooled_figures, settings
from chatcompare.report.page.rates import RowFigures, cards
from chatcompare.report.pair_entry import PairEntry
from chatcompare.report.review_file import review_facts
from chatcompare.report.values import format_value

_INCLUDED_BYTES = 5_200_000
_SET_ASIDE_BYTES = 500_000  # For the held-out pairs, and again for the unpairable ones.
_CURVE_POINTS = 150
_SUSPECTS_FIRST = 30
_SCRIPTS = ("overview.js", "left_out.js", "run.js")


def render_run(
    mode: Mode, report: Report, entries: list[PairEntry], clues: Clues, folder: str
) -> bytes:
    """`report` is report.json without `pairs`; `folder` already holds review/ and the tables."""
    aggregate, labels = report["aggregate"], short_labels(report["labels"])
    lead, figures = mode.headline_rates(aggregate)[0], RowFigures(mode, aggregate)
    compared = [entry for entry in entries if entry.counts]
    included, rates = _by_divergence(lead, [each for each in compared if each.held_out is None])
    held_out, _ = _by_divergence(lead, [each for each in compared if each.held_out is not None])
    unpairable = [entry for entry in entries if not entry.counts]
    plain_table = _plain_table(labelled(lead.label, labels), lead, included, rates)

    def rows(some: list[PairEntry], max_bytes: int) -> dict[str, object]:
        return listing((_row(figures, labels, each) for each in some), len(some), max_bytes)

    def with_facts(entry: PairEntry) -> object:
        media = review_facts(f"{folder}/review/{entry.pair_id}.json").get("media")
        return _row(figures, labels, entry), {"media": media, **entry.converted}

    examples = shared_examples(find_examples(mode, aggregate, included, clues, folder), with_facts)
    # A suspect's rate may look ordinary, yet it is the pair that a reader will want to open.
    if suspects := {each["pair_id"] for each in aggregate["suspect_pairs"][:_SUSPECTS_FIRST]}:
        included.sort(key=lambda entry: entry.pair_id not in suspects)
    data = {
        **shared_data(mode, report, labels),
        "id_length": ID_LENGTH,
        "aggregate": pooled_figures(mode, aggregate, labels),
        "left_out": left_out(report, labels),
        "settings": settings(report),
        "curve": _curve([rate for rate in rates if rate is not None]),
        "pairs": [
            rows(included, _INCLUDED_BYTES),
            rows(held_out, _SET_ASIDE_BYTES),
            rows(unpairable, _SET_ASIDE_BYTES),
        ],
        "evidence": shared_evidence(chain(included, held_out), folder),
        "examples": examples,
    }
    notes = [labelled(n, labels) for n in (*aggregate.get("notes", ()), *conversion_notes(report))]
    summary = Summary(
        f"{mode.subject.capitalize()} comparison",
        _subtitle(mode, report, labels),
        cards(mode, aggregate, labels),
        [*notes, AGREEMENT_ONLY, _about_intervals(aggregate["included"])],
        plain_table,
        [
            (describe_gate(gate), gate["passed"])
            for gate in sorted(report["gates"], key=lambda gate: gate["passed"])
        ],
    )
    return document(summary, (*shared_scripts(mode), *_SCRIPTS), data)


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


def _row(figures: RowFigures, labels: Labels, entry: PairEntry) -> Sequence[object]:
    """In the order that `pairOf` in run.js reads."""
    return (
        entry.pair_id[:ID_LENGTH],
        entry.left,
        "" if entry.right == entry.left else entry.right,
        clipped(entry.group) if entry.group else "",
        clipped(entry.held_out) if entry.held_out else "",
        entry.reason and labelled_reason(entry.reason, labels, entry.left, entry.right),
        int(any(entry.warnings.values())),
        entry.counts and figures.of(entry.counts),
    )


def _plain_table(
    label: str, rate: Figure, included: list[PairEntry], rates: list[float | None]
) -> list[list[str]]:
    return [
        ["Most divergent pairs", label],
        *(
            [entry.left, format_value(value, rate.unit)]
            for entry, value in zip(included[:PLAIN_ROWS], rates, strict=False)
        ),
    ]


def _subtitle(mode: Mode, report: Report, labels: Labels) -> str:
    aggregate = report["aggregate"]
    parts = ["{left} against {right}".format_map(labels)]
    included = aggregate["included"]
    parts.append(f"{included:,} pair{'s' * (included != 1)} pooled")
    parts.append(labelled(mode.size(aggregate), labels))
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
