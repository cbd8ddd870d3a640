"""Gives each gate of a plan to the modes that have its figure."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import Field, FiniteFloat

from chatcompare.compare.mode import Mode
from chatcompare.compare.modes import MODES
from chatcompare.compare.options import Flag
from chatcompare.errors import InputError, nearest_hint
from chatcompare.validation import Settings

_NUMBERS_OF_PAIRS = ("included", "held_out", "unpairable")
_MISSPELT = 0.75  # How alike, by difflib.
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
            key = _BREAKDOWN.sub("", figure)
            if key.endswith("_rate") and abs(limit) > 1:
                raise InputError(
                    f"{place}: {bound}: {figure} is a fraction, so {limit:g} would be {limit:.0%}; "
                    f"for {limit:g}% write {limit / 100:g}"
                )
            owners = _modes_with(key)
            known = [each for name in modes for each in _declared(MODES[name])]
            if not gates.keys() & owners and (
                strict or not _serves_another_mode(bounds, key, owners, known)
            ):
                raise InputError(
                    f"{place}: {bound}: {' or '.join(modes)} has no pooled figure "
                    f"{figure!r}{nearest_hint(figure, known)}"
                )
            for name in gates.keys() & owners:
                gates[name].append({"figure": figure, "bound": bound, "limit": limit})
    return gates


def _serves_another_mode(plan: Bounds, key: str, owners: list[str], known: list[str]) -> bool:
    """A misspelt gate must not be dropped because a coding tier could have its name."""
    modes = [MODES[name] for name in owners]
    if any(key in _declared(each) or each.table in plan.model_fields_set for each in modes):
        return True
    return bool(modes) and not get_close_matches(key, known, cutoff=_MISSPELT)


def _modes_with(key: str) -> list[str]:
    return [name for name, mode in MODES.items() if key in _declared(mode)] or [
        name for name, mode in MODES.items() if re.fullmatch(mode.further_figures, key)
    ]


def _declared(mode: Mode) -> list[str]:
    figures = [each.key for each in mode.rates] + [each.key for each in mode.statistics(())]
    return [*figures, *mode.counts, *_NUMBERS_OF_PAIRS]
