"""The best one-to-one assignment of rows to columns, and whether another is as good."""

import lap
import numpy as np

from chatcompare.arrays import Ints

Assignment = dict[int, int]


def best_assignment(rows: list[list[int]]) -> tuple[Assignment, Assignment | None]:
    """The assignment of largest total, with no weight of 0 in it, and a rival if one ties."""
    if (evident := _distinct_favourites(rows)) is not None:
        return evident, None
    weights = np.array(rows)
    best = _solve(weights)
    for row, column in best.items():
        without = weights.copy()
        without[row, column] = 0
        rival = _solve(without)
        if _total(weights, rival) == _total(weights, best):
            return best, rival
    return best, None


def _distinct_favourites(rows: list[list[int]]) -> Assignment | None:
    """When each row has one best column, and no two share it, nothing else can be as good."""
    favourites = {}
    for index, row in enumerate(rows):
        if best := max(row, default=0):
            if row.count(best) > 1:
                return None
            favourites[index] = row.index(best)
    return favourites if len(set(favourites.values())) == len(favourites) else None


def _solve(weights: Ints) -> Assignment:
    _, columns, _ = lap.lapjv(-weights.astype(np.float64), extend_cost=True)
    chosen = enumerate(columns.tolist())
    return {row: column for row, column in chosen if column >= 0 and weights[row, column]}


def _total(weights: Ints, assignment: Assignment) -> int:
    return sum(int(weights[cell]) for cell in assignment.items())
