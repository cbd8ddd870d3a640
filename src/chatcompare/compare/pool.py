"""What the included pairs of a corpus add up to, and statistics of their label tables."""

import heapq
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from chatcompare.compare.distributions import Histogram

COMMONEST = 25


class Pool(NamedTuple):
    """A label table or histogram that no pair has is empty."""

    figures: Mapping[str, Any]
    by_role: Mapping[str, Mapping[str, Any]]
    labels: Mapping[str, Counter[str]]  # A key is a left label, a tab and a right label.
    histograms: Mapping[str, Histogram]


def commonest(counts: Mapping[str, int]) -> list[dict[str, str | int | None]]:
    top = heapq.nsmallest(COMMONEST, ((-count, key) for key, count in counts.items()))
    return [
        {"left": left or None, "right": right or None, "count": -negated}
        for negated, key in top
        for left, right in [key.split("\t")]
    ]


def confusions(cells: Mapping[str, int]) -> dict[str, int]:
    """The cells whose two labels differ."""
    return {key: count for key, count in cells.items() if len(set(key.split("\t"))) > 1}


def confusion_matrix(cells: Mapping[str, int]) -> dict[str, dict[str, int]]:
    matrix: dict[str, dict[str, int]] = {}
    for key, count in sorted(cells.items()):
        left, right = key.split("\t")
        matrix.setdefault(left, {})[right] = count
    return matrix
