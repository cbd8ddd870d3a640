"""Gives each gate of a plan to the modes that have its figure."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, FiniteFloat

from chatcompare.compare.mode import Mode
from chatcompare.compare.modes import MODES
from chatcompare.compare.options import Flag
from chatcompare.errors import InputError, nearest_hint
from chatcompare.validation import Settings

_NUMBERS_OF_PAIRS = ("included", "held_out", "unpairable")
_BREAKDOWN = re.compile(r"by_(?:role|group|folder)\..+\.(?=\w+$)")

Gates = list[dict[str, Any]]


class Bounds(Settings):
    at_most: Annotated[dict[str, FiniteFloat], Flag(metavar="FIGURE=LIMIT")] = Field(
        {}, description="Gates: fail if a pooled figure is above its limit"
    )
    at_least: Annotated[dict[str, FiniteFloat], Flag(metavar="FIGURE=LIMIT")] = Field(
        {}, description="Gates: fail if a pooled figure is below its limit"
    )


def gates_by_mode(
    bounds: Bounds, modes: Sequence[str], place: str, *, strict: bool
) -> dict[str, Gates]:
    """A plan may serve other modes too. If `strict`, a gate that none of `modes` has is refused."""
    gates: dict[str, Gates] = {name: [] for name in modes}
    for bound in Bounds.model_fields:
        for figure, limit in sorted(getattr(bounds, bound).items()):
            owners = _modes_with(_BREAKDOWN.sub("", figure))
            if not owners or (strict and not gates.keys() & owners):
                known = [key for name in modes for key in _declared(MODES[name])]
                raise InputError(
                    f"{place}: {bound}: {' or '.join(modes)} has no pooled figure "
                    f"{figure!r}{nearest_hint(figure, known)}"
                )
            for name in gates.keys() & owners:
                gates[name].append({"figure": figure, "bound": bound, "limit": limit})
    return gates


def _modes_with(key: str) -> list[str]:
    return [name for name, mode in MODES.items() if key in _declared(mode)] or [
        name for name, mode in MODES.items() if re.fullmatch(mode.further_figures, key)
    ]


def _declared(mode: Mode) -> list[str]:
    figures = [each.key for each in mode.rates] + [each.key for each in mode.statistics(())]
    return [*figures, *mode.counts, *_NUMBERS_OF_PAIRS]
