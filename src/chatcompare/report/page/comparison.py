"""The page of a whole comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import isnan
from operator import itemgetter

import numpy as np

from chatcompare.chat.diagnostics import WARNINGS
from chatcompare.compare.modes import TRANSCRIBE, Mode
from chatcompare.report.bootstrap import rates_of
from chatcompare.report.headline import format_value
from chatcompare.report.page.document import PLAIN_ROWS, Summary, document
from chatcompare.report.page.embedding import clipped, listing
from chatcompare.report.page.evidence import ID_LENGTH, shared_evidence
from chatcompare.report.page.pooled import Report, files_left_out, pooled_figures, settings
from chatcompare.report.page.rates import cards, describe_mode, row_counts
from chatcompare.report.pair_summary import PairEntry

PAIR_SCRIPTS = ("passages.js", "pair.js")
AGREEMENT_ONLY = "These figures measure agreement. They do not say which side is right."

_INCLUDED_BYTES = 5_500_000
_SET_ASIDE_BYTES = 700_000  # For the held-out pairs, and again for the unpairable ones.
_CURVE_POINTS = 150
_SUSPECTS_FIRST = 30


def render_run(mode: Mode, report: Report, entries: list[PairEntry], folder: str) -> bytes:
    aggregate = report["aggregate"]
    compared = [entry for entry in entries if entry.summary.tally]
    included, rates = _by_divergence(mode, [each for each in compared if each.held_out is None])
    held_out, _ = _by_divergence(mode, [each for each in compared if each.held_out is not None])
    unpairable = [entry for entry in entries if not entry.summary.tally]
    plain_table = _plain_table(mode, included, rates)

    # A suspect's rate may look ordinary, yet it is the pair that a reader will want to open.
    if suspects := {each["pair_id"] for each in aggregate["suspect_pairs"][:_SUSPECTS_FIRST]}:
        included.sort(key=lambda entry: entry.pair_id not in suspects)
    data = {
        "mode": describe_mode(mode),
        "warnings": WARNINGS,
        "id_length": ID_LENGTH,
        "aggregate": pooled_figures(mode, aggregate),
        "files": files_left_out(report),
        "settings": settings(report),
        "curve": _curve([rate for rate in rates if not isnan(rate)]),
        "pairs": [
            listing(_rows(mode, included), len(included), _INCLUDED_BYTES),
            listing(_rows(mode, held_out), len(held_out), _SET_ASIDE_BYTES),
            listing(_rows(mode, unpairable), len(unpairable), _SET_ASIDE_BYTES),
        ],
        "evidence": shared_evidence(chain(included, held_out), folder),
    }
    summary = Summary(
        f"{mode.subject.title()} comparison",
        _subtitle(report),
        cards(mode, aggregate),
        f"{AGREEMENT_ONLY} {_about_intervals(aggregate['included'])}",
        plain_table,
    )
    return document(summary, (*PAIR_SCRIPTS, "statistics.js", "overview.js", "run.js"), data)


def _by_divergence(mode: Mode, compared: list[PairEntry]) -> tuple[list[PairEntry], list[float]]:
    """Most divergent first, with the first headline rate of each. Undefined (NaN) comes last."""
    rate = mode.headline_rates[0]
    ratio = rate.numerator, rate.denominator
    pick = itemgetter(*map(mode.counts.index, ratio))
    counts = [pick(tally.counts) for entry in compared if (tally := entry.summary.tally)]
    # An array of every count would be much slower to make.
    rates = rates_of(replace(mode, counts=ratio), rate, np.array(counts, np.int64).reshape(-1, 2))
    # Only transcription leads with a rate of difference; the others lead with one of agreement.
    order = np.argsort(-rates if mode is TRANSCRIBE else rates, kind="stable")
    return [compared[index] for index in order.tolist()], rates.take(order).tolist()


def _curve(rates: list[float]) -> dict[str, object]:
    """The rates at evenly spaced ranks, so that the chart covers pairs that the table omits."""
    points = min(len(rates), _CURVE_POINTS)
    ranks = [step * (len(rates) - 1) // max(points - 1, 1) for step in range(points)]
    return {"points": [(rank + 1, rates[rank]) for rank in ranks], "total": len(rates)}


def _rows(mode: Mode, entries: list[PairEntry]) -> Iterator[Sequence[object]]:
    """In the order that `pairOf` in run.js reads."""
    pick = itemgetter(*map(mode.counts.index, row_counts(mode)))
    for entry in entries:
        summary = entry.summary
        yield (
            entry.pair_id[:ID_LENGTH],
            entry.left,
            "" if entry.right == entry.left else entry.right,
            clipped(entry.group) if entry.group else "",
            clipped(entry.held_out) if entry.held_out else "",
            summary.reason and clipped(summary.reason),
            int(any(summary.warnings)),
            summary.tally and pick(summary.tally.counts),
        )


def _plain_table(mode: Mode, included: list[PairEntry], rates: list[float]) -> list[list[str]]:
    rate = mode.headline_rates[0]
    return [
        ["Most divergent pairs", rate.label],
        *(
            [entry.left, format_value(None if isnan(value) else value, rate.unit)]
            for entry, value in zip(included[:PLAIN_ROWS], rates, strict=False)
        ),
    ]


def _subtitle(report: Report) -> str:
    aggregate = report["aggregate"]
    left, right = (clipped(manifest["run_id"], 100) for manifest in report["manifests"])
    parts = [] if (left, right) == ("left", "right") else [f"Left: {left}", f"Right: {right}"]
    included = aggregate["included"]
    parts.append(f"{included:,} pair{'s' * (included != 1)} pooled")
    if "unit" in aggregate:
        unit = {"character": "characters", "mixed": "mixed units"}.get(aggregate["unit"], "words")
        parts.append(
            f"{aggregate['left_words']:,} left and {aggregate['right_words']:,} right {unit}"
        )
    else:
        parts.append(f"{aggregate['compared_tokens']:,} tokens")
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
