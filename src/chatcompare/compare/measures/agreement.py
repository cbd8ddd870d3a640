"""Bland-Altman limits and ICC(2,1) of a measure, from sums that add up over pairs."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from chatcompare.compare.figures import Formula, Unit

if TYPE_CHECKING:
    from chatcompare.arrays import Floats

_BILLION = 10**9
_NORMAL_95 = 1.96
_SUMS = ("left_sum", "right_sum", "distance_sum", "difference_squares", "total_squares")


class _Sums(NamedTuple):
    """Over speakers. A difference is right minus left, and a total is right plus left."""

    speakers: Floats
    left: Floats
    right: Floats
    distances: Floats
    difference_squares: Floats
    total_squares: Floats

    @property
    def mean_difference(self) -> Floats:
        return (self.right - self.left) / self.speakers

    @property
    def difference_variance(self) -> Floats:
        return self._variance(self.right - self.left, self.difference_squares)

    def limit(self, sign: int) -> Floats:
        return self.mean_difference + sign * _NORMAL_95 * self.difference_variance**0.5

    def icc(self) -> Floats:
        """Two-way random effects, absolute agreement, single measures."""
        between_speakers = self._variance(self.right + self.left, self.total_squares) / 2
        between_sides = self.speakers * self.mean_difference**2 / 2
        error = self.difference_variance / 2
        return (between_speakers - error) / (
            between_speakers + error + 2 * (between_sides - error) / self.speakers
        )

    def _variance(self, total: Floats, squares: Floats) -> Floats:
        mean = total / self.speakers
        spread = squares - total * mean
        # Equal values must have no variance, though their sums were rounded.
        rounding = self.speakers * (1 + 2 * abs(mean)) / _BILLION
        variance: Floats = spread * (spread > rounding) / (self.speakers - 1)
        return abs(variance)


class Measure:
    """Counts are whole numbers, so each sum of a fraction has a second count for its billionths."""

    def __init__(self, name: str, label: str, unit: Unit = "number", *, is_whole: bool) -> None:
        self.name, self.label, self.unit, self.is_whole = name, label, unit, is_whole
        self.key = f"{name}_rate" if unit == "rate" else name  # Of its columns in summary.csv.
        self._speakers = f"{name}_speakers"
        self._wholes = [f"{name}_{each}" for each in _SUMS]
        self._billionths = [] if is_whole else [f"{each}_billionths" for each in self._wholes]
        self.counts = (self._speakers, *self._wholes, *self._billionths)

    def count(self, left: Floats, right: Floats) -> list[Floats]:
        """Each of `counts`, for each speaker. NaN where a side lacks the measure."""
        difference = right - left
        defined = difference * 0 + 1
        terms = left * defined, right * defined, abs(difference), difference**2, (left + right) ** 2
        fractions = [] if self.is_whole else [(each % 1 * _BILLION).round() for each in terms]
        return [defined, *(each // 1 for each in terms), *fractions]

    def figures(self) -> list[Formula]:
        return [
            self._figure("left_mean", "left mean", lambda s: s.left / s.speakers),
            self._figure("right_mean", "right mean", lambda s: s.right / s.speakers),
            self._figure(
                "mean_distance",
                "mean distance",
                lambda s: s.distances / s.speakers,
                "How far apart the sides are for a speaker, in either direction.",
            ),
            self._figure(
                "mean_difference",
                "mean difference",
                lambda s: s.mean_difference,
                "Right minus left, over the speakers that both sides have.",
            ),
            self._figure(
                "lower_limit",
                "lower 95% limit",
                lambda s: s.limit(-1),
                "About 95% of speakers differ by an amount between the two limits.",
            ),
            self._figure(
                "upper_limit",
                "upper 95% limit",
                lambda s: s.limit(1),
                "The limits are the mean difference, less and plus 1.96 standard deviations.",
            ),
            self._figure(
                "icc",
                "ICC(2,1)",
                _Sums.icc,
                "1 if the sides give every speaker the same value. Mixing adults with children "
                "raises it, so read it by role.",
            )._replace(unit="number", is_agreement=True),
        ]

    def _figure(
        self, name: str, label: str, compute: Callable[[_Sums], Floats], meaning: str = ""
    ) -> Formula:
        return Formula(
            f"{self.name}_{name}",
            f"{self.label}: {label}",
            self.counts,
            lambda counts: compute(self._sums(counts)),
            meaning,
            self.unit,
            is_pooled_only=name != "mean_distance" or self.name != "mlu",
        )

    def _sums(self, counts: Mapping[str, Floats]) -> _Sums:
        sums = [counts[name] for name in self._wholes]
        for at, name in enumerate(self._billionths):
            sums[at] = sums[at] + counts[name] / _BILLION
        return _Sums(counts[self._speakers], *sums)
