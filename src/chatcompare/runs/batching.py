"""Shares work out into batches of about equal cost."""

import heapq
from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple, TypeVar

Work = TypeVar("Work")

MAX_BATCHES = 1000


class Sizing(NamedTuple):
    """Aim for batches of this many seconds, but for no more than `at_most` of them."""

    seconds: float
    at_most: int = MAX_BATCHES


def split(work: Sequence[Work], cost: Callable[[Work], float], sizing: Sizing) -> list[list[Work]]:
    """The costliest is placed first, each in the lightest batch. Batches keep the given order."""
    costs = list(map(cost, work))
    count = min(len(work), sizing.at_most, max(1, ceil(sum(costs) / sizing.seconds)))
    loads = [(0.0, index) for index in range(count)]
    members: list[list[int]] = [[] for _ in loads]
    for position in sorted(range(len(work)), key=costs.__getitem__, reverse=True):
        load, index = loads[0]
        members[index].append(position)
        heapq.heapreplace(loads, (load + costs[position], index))
    return [[work[position] for position in sorted(batch)] for batch in members if batch]
