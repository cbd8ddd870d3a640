"""The measures that differ, and the points of the Bland-Altman plots."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from chatcompare.compare.measures.figures import MEASURES
from chatcompare.compare.results import Change, Passage, SpeakerRow
from chatcompare.schemas import Cell

_MOST_POINTS = 800
_EXTREMES = 20  # Of each measure. They are plotted however many speakers there are.
_DECIMALS = 4

_COLUMNS = [(each.key, f"left_{each.key}", f"right_{each.key}") for each in MEASURES]
_PLOTTED = [column for _, *columns in _COLUMNS for column in columns]


def passages(rows: list[SpeakerRow]) -> list[Passage]:
    """One for each pair of speakers that differ, with a change for each measure that does."""
    found = []
    for row in rows:
        cells = row.cells
        if changes := [
            Change(key, None, None, None, None, _text(cells[left]), _text(cells[right]))
            for key, left, right in _COLUMNS
            if cells[left] != cells[right]
        ]:
            found.append(
                Passage(row.left, row.right, None, None, None, None, "", "", "", "", changes)
            )
    return found


def _text(value: Cell) -> str | None:
    if value is None:
        return None
    return f"{value:.{_DECIMALS}f}" if isinstance(value, float) else str(value)


def sample_table(rows: list[SpeakerRow]) -> dict[str, int]:
    """A label table, which pooling carries: a role and its speaker's values, as JSON."""
    return Counter(
        msgspec.json.encode([row.role, *map(row.cells.get, _PLOTTED)]).decode()
        for row in rows
        if row.counts["words_speakers"]
    )


def plotted(table: Mapping[str, int]) -> list[list[Any]]:
    """A row for each speaker: the role, then the left's and the right's value of each measure.

    Of very many, an even selection and those that differ most.
    """
    keys = [key for key, times in table.items() for _ in range(times)]
    points: list[list[Any]] = msgspec.json.decode(f"[{','.join(keys)}]")
    if len(points) > _MOST_POINTS:
        values = np.array([point[1:] for point in points], float)
        distances = np.nan_to_num(abs(values[:, ::2] - values[:, 1::2]))
        chosen = {*distances.argsort(0, kind="stable")[-_EXTREMES:].ravel().tolist()}
        evenly = _MOST_POINTS - len(chosen)
        chosen.update(step * len(points) // evenly for step in range(evenly))
        points = [points[index] for index in sorted(chosen)]
    return [
        [role, *(value and round(value, _DECIMALS) for value in values)] for role, *values in points
    ]
