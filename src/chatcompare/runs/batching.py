"""Shares work out into batches of about equal cost."""

import heapq
from collections.abc import Callable, Sequence
from itertools import chain
from math import ceil
from operator import itemgetter
from typing import NamedTuple

MAX_BATCHES = 1000


class Sizing(NamedTuple):
    """Aim for batches of this many seconds, but for no more than `at_most` of them."""

    seconds: float
    at_most: int = MAX_BATCHES


def split[Work](
    kinds: Sequence[Sequence[Work]], cost: Callable[[Work], float], sizing: Sizing
) -> list[list[Work]]:
    """Kind by kind, the costliest work is placed first, each piece in the lightest batch."""
    ranked = [
        sorted(((cost(each), each) for each in kind), key=itemgetter(0), reverse=True)
        for kind in kinds
    ]
    total = sum(seconds for kind in ranked for seconds, _ in kind)
    count = min(sum(map(len, kinds)), sizing.at_most, ceil(total / sizing.seconds))
    loads = [(0.0, index) for index in range(count)]
    batches: list[list[Work]] = [[] for _ in loads]
    for seconds, work in chain.from_iterable(ranked):
        load, index = loads[0]
        batches[index].append(work)
        heapq.heapreplace(loads, (load + seconds, index))
    return batches
