"""Chooses by time among equal words.

If one side lacks an `okay`, the words alone may pair its next `okay` with one that was said a
minute earlier. A few such pairs would outweigh every real shift in the mean.
"""

from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, ending_in, where
from chatcompare.chat.timing import Timing, WordTimes
from chatcompare.compare.sides import Side
from chatcompare.compare.sliding import FIXED, slid

_UNKNOWN = -1
_NEAR_ENOUGH_MS = 2000  # A timed word that is nearer than this is preferred to an untimed one.


class Stream(NamedTuple):
    """One side's tokens as they were aligned. A word may move only within its span."""

    order: Ints  # The side's token at each place.
    forms: Ints  # At each place. They differ from span to span.
    middles_ms: Ints  # Of each token.


def stream_of(side: Side, times: WordTimes, spans: list[list[slice]]) -> Stream:
    """`spans` has the speakers' tokens that were aligned together, in file order."""
    numbers = np.full(len(side), FIXED)
    for number, speakers in enumerate(spans):
        for tokens in speakers:
            numbers[tokens] = number
    order = np.lexsort((side.order, numbers))
    forms = np.where(numbers == FIXED, FIXED, side.forms * np.int64(len(spans)) + numbers)
    middles = np.where(
        times.states == Timing.TIMED, (times.starts_ms + times.ends_ms) // 2, _UNKNOWN
    )
    return Stream(order, forms.take(order), middles.take(side.order))


def nearest_in_time(stream: Stream, tokens: Ints, is_fixed: Bools, partners_ms: Ints) -> Ints:
    """These matched tokens, each moved to an equal one that is nearer to its partner's time."""
    places = np.empty(len(stream.order), np.intp)
    places[stream.order] = np.arange(1, len(places) + 1)
    forms = np.concatenate(([FIXED], stream.forms, [FIXED]))
    forms[places[is_fixed]] = FIXED
    wanted_ms = np.full(len(forms), _UNKNOWN)
    wanted_ms[places.take(tokens)] = partners_ms
    is_shared = np.zeros(len(forms), np.bool_)
    is_shared[[0, -1]] = is_shared[places.take(tokens)] = is_shared[places[is_fixed]] = True
    shared = where(is_shared)
    own_ms = np.append(_UNKNOWN, ending_in(stream.middles_ms.take(stream.order), _UNKNOWN))
    prices = _Prices(own_ms, shared, wanted_ms.take(shared))
    moved = slid(forms, shared, prices.at_first > 0, prices)
    return stream.order.take(moved.take(shared.searchsorted(places.take(tokens))) - 1)


class _Prices:
    def __init__(self, own_ms: Ints, places: Ints, wanted_ms: Ints) -> None:
        self._own_ms, self._wanted_ms = own_ms, wanted_ms
        self.at_first = np.full(len(places), _NEAR_ENOUGH_MS)
        self.at_first = self.of_words(np.arange(len(places)), places)

    def of_words(self, pairs: Ints, places: Ints) -> Ints:
        """An untimed place costs what the first one does, so no shift can hide in it."""
        own, wanted = self._own_ms.take(places), self._wanted_ms.take(pairs)
        distances = np.where(own == _UNKNOWN, self.at_first.take(pairs), abs(own - wanted))
        return distances * (wanted != _UNKNOWN)

    def of_gaps(self, pairs: Ints, places: Ints, following: Ints) -> Ints:
        return np.zeros_like(pairs)
