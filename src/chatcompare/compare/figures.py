"""The kinds of figure that a mode can declare."""

from collections.abc import Callable, Mapping
from math import isfinite
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from chatcompare.arrays import Floats

Counts = Mapping[str, int]
Figures = Mapping[str, Any]  # Counts, and the figures that follow from them, by key.
Unit = Literal["rate", "ms", "number"]


def _key(name: str, unit: Unit) -> str:
    return name if unit == "number" else f"{name}_{unit}"


class Rate(NamedTuple):
    """A ratio of two counts, so that pooling it over pairs is a matter of adding."""

    name: str
    label: str
    numerator: str
    denominator: str
    meaning: str = ""  # A sentence for a reader, if the rate is in the headline.
    complement: bool = False  # The numerator counts the cases that the rate does not.
    unit: Unit = "rate"
    is_agreement: bool = False  # The higher it is, the closer the sides are.

    @property
    def key(self) -> str:
        return _key(self.name, self.unit)

    @property
    def needs(self) -> tuple[str, ...]:
        return self.numerator, self.denominator

    def of(self, counts: Counts) -> float | None:
        part, whole = counts[self.numerator], counts[self.denominator]
        return (whole - part if self.complement else part) / whole if whole else None

    def compute(self, counts: Mapping[str, Floats]) -> Floats:
        part, whole = counts[self.numerator], counts[self.denominator]
        return (whole - part if self.complement else part) / whole


class Formula(NamedTuple):
    """Any other function of summed counts. It may stand wherever a `Rate` does."""

    name: str
    label: str
    needs: tuple[str, ...]
    # Given an array, or a NumPy scalar, for each count. A value that is not finite is undefined.
    compute: Callable[[Mapping[str, Floats]], Floats]
    meaning: str = ""
    unit: Unit = "number"
    is_agreement: bool = False
    is_pooled_only: bool = False  # It says nothing of one pair, as a correlation does not.

    @property
    def key(self) -> str:
        return _key(self.name, self.unit)

    def of(self, counts: Counts) -> float | None:
        import numpy as np

        # Scalars compute as arrays do, in a tenth of the time.
        scalars: dict[str, Any] = {name: np.float64(counts[name]) for name in self.needs}
        with np.errstate(all="ignore"):
            value = self.compute(scalars)
        return float(value) if isfinite(value) else None


Figure = Rate | Formula


class Statistic(NamedTuple):
    """A pooled figure of the pairs' label tables or histograms, which no counts can give.

    `agreement` leaves out the items that neither side labels. It and `kappa` are undefined if a
    side labels none. `quantile` is of absolute values.
    """

    kind: Literal["kappa", "agreement", "quantile"]
    name: str
    label: str
    source: str  # The name of the label table or histogram.
    percent: int = 50  # Of a quantile.
    meaning: str = ""
    in_headline: bool = True
    # Another statistic's source. A pair that lacks this one has as many items, all unlabelled.
    items_of: str = ""

    @property
    def unit(self) -> Unit:
        return _STATISTIC_UNITS[self.kind]

    @property
    def key(self) -> str:
        return _key(self.name, self.unit)


_STATISTIC_UNITS: dict[str, Unit] = {"kappa": "number", "agreement": "rate", "quantile": "ms"}
