"""The statistics that only one mode has."""

import heapq
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from chatcompare.compare.distributions import Histogram
from chatcompare.compare.modes import AXES, SIDES, TIMING_STATES

COMMONEST = 25

Figures = Mapping[str, Any]
Labels = Mapping[str, Counter[str]]  # A key is a left label, a tab and a right label.
Histograms = Mapping[str, Histogram]

_HISTOGRAM_STEP_MS = 10
_HISTOGRAM_REACH_MS = 300


def _transcription(
    figures: Figures, labels: Labels, histograms: Histograms, units: set[str]
) -> dict[str, Any]:
    changes = labels["changes"]
    deletions = {key: count for key, count in changes.items() if key[-1] == "\t"}
    insertions = {key: count for key, count in changes.items() if key[0] == "\t"}
    substitutions = {key: count for key, count in changes.items() if key[0] != "\t" != key[-1]}
    return {
        "unit": "mixed" if "mixed" in units else next(iter(units), None),
        "top_substitutions": _commonest(substitutions),
        "top_deletions": _commonest(deletions),
        "top_insertions": _commonest(insertions),
    }


def _morphotag(
    figures: Figures, labels: Labels, histograms: Histograms, units: set[str]
) -> dict[str, Any]:
    details: dict[str, Any] = {
        "axes": {
            axis: {
                name: figures[f"{axis}_{name}"]
                for name in ("comparable", "differing", "agreement_rate", "coverage_rate")
            }
            for axis in AXES
        }
    }
    for name in ("pos", "relation"):
        cells = labels[name]
        details[f"{name}_kappa"] = cohens_kappa(cells)
        confusions = {key: count for key, count in cells.items() if len(set(key.split("\t"))) > 1}
        details[f"top_{name}_confusions"] = _commonest(confusions)
    matrix: dict[str, dict[str, int]] = {}
    for key, count in sorted(labels["pos"].items()):
        left, right = key.split("\t")
        matrix.setdefault(left, {})[right] = count
    return details | {"pos_confusion_matrix": matrix}


def _alignment(
    figures: Figures, labels: Labels, histograms: Histograms, units: set[str]
) -> dict[str, Any]:
    shifts = Histogram.unpack([histograms["start"].pack(), histograms["end"].pack()])
    # Each bin is centred on a multiple of the step; the outermost two take all beyond them.
    reach, step = _HISTOGRAM_REACH_MS, _HISTOGRAM_STEP_MS
    steps = np.sign(shifts.values) * (
        (np.minimum(np.abs(shifts.values), reach) + step // 2) // step
    )
    centres = list(range(-reach, reach + 1, step))
    counts = np.bincount(steps + reach // step, shifts.times, len(centres)).astype(int).tolist()
    return {
        **{f"{end}_deltas": histograms[end].absolute().describe() for end in ("start", "end")},
        **{
            f"{side}_timing_states": {state: figures[f"{side}_{state}"] for state in TIMING_STATES}
            for side in SIDES
        },
        "shift_histogram": {"centres_ms": centres, "boundaries": counts},
    }


DETAILS: dict[str, Callable[[Figures, Labels, Histograms, set[str]], dict[str, Any]]] = {
    "transcribe": _transcription,
    "morphotag": _morphotag,
    "align": _alignment,
}


def cohens_kappa(cells: Mapping[str, int]) -> float | None:
    """None where agreement by chance is certain, as when there is only one label."""
    left_totals: Counter[str] = Counter()
    right_totals: Counter[str] = Counter()
    agreeing = 0
    for key, count in cells.items():
        left, right = key.split("\t")
        left_totals[left] += count
        right_totals[right] += count
        agreeing += count * (left == right)
    total = left_totals.total()
    by_chance = sum(count * right_totals[label] for label, count in left_totals.items())
    room = total * total - by_chance
    return (total * agreeing - by_chance) / room if room else None


def _commonest(counts: Mapping[str, int]) -> list[dict[str, str | int | None]]:
    top = heapq.nsmallest(COMMONEST, ((-count, key) for key, count in counts.items()))
    return [
        {"left": left or None, "right": right or None, "count": -negated}
        for negated, key in top
        for left, right in [key.split("\t")]
    ]
