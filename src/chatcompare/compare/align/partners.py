"""Uses times to tell which equal words are the same word.

If one side lacks an `okay`, the words alone may pair its next `okay` with one that was said a
minute earlier. A few such pairs would outweigh every real shift in the mean.
"""

from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, bounds_of, ending_in, gaps, run_bounds, where
from chatcompare.chat.bullets import UNTIMED
from chatcompare.chat.lexemes import MOR_WORD
from chatcompare.chat.timing import WordTimes
from chatcompare.compare.sides import Side
from chatcompare.compare.sliding import FIXED, slid

_NEAR_MS = 2000
_SURE_RUN = 5  # So many equal words in a row are no coincidence.


class Stream(NamedTuple):
    """One side's tokens as they were aligned. A word may move only within its span."""

    side: Side
    order: Ints  # The token at each place.
    # The rest are by token.
    places: Ints
    spans: Ints
    forms: Ints  # They differ from span to span.
    middles_ms: Ints
    is_fluent: Bools


def stream_of(side: Side, times: WordTimes, spans: list[list[slice]]) -> Stream:
    """`spans` has the speakers' tokens that were aligned together, in file order."""
    numbers = np.full(len(side), FIXED)
    for number, speakers in enumerate(spans):
        for tokens in speakers:
            numbers[tokens] = number
    order = np.lexsort((side.order, numbers))
    forms = np.where(numbers == FIXED, FIXED, side.forms * np.int64(len(spans)) + numbers)
    middles = (times.starts_ms + times.ends_ms) // 2  # `UNTIMED` where both are.
    is_fluent = side.transcript.roles.take(side.positions) & MOR_WORD != 0
    return Stream(side, order, order.argsort(), numbers, forms, middles.take(side.order), is_fluent)


def nearest_in_time(stream: Stream, tokens: Ints, is_fixed: Bools, partners_ms: Ints) -> Ints:
    """These matched tokens, each moved to an equal one that is nearer to its partner's time."""
    places = stream.places + 1
    forms = np.concatenate(([FIXED], stream.forms.take(stream.order), [FIXED]))
    forms[places[is_fixed]] = FIXED
    wanted_ms = np.full(len(forms), UNTIMED)
    wanted_ms[places.take(tokens)] = partners_ms
    is_shared = np.zeros(len(forms), np.bool_)
    is_shared[[0, -1]] = is_shared[places.take(tokens)] = is_shared[places[is_fixed]] = True
    shared = where(is_shared)
    own_ms = np.append(UNTIMED, ending_in(stream.middles_ms.take(stream.order), UNTIMED))
    prices = _Prices(own_ms, shared, wanted_ms.take(shared))
    moved = slid(forms, shared, prices.at_first > 0, prices)
    return stream.order.take(moved.take(shared.searchsorted(places.take(tokens))) - 1)


def coincidences(left: Stream, right: Stream, lefts: Ints, rights: Ints) -> Ints:
    """Of these matched left tokens, those that equal their partners only by chance.

    Such a word stands among words that differ, and its shift is far from that of the sure words
    before and after it. A word that is badly timed among equal words is no coincidence.
    """
    is_sure = _are_sure(left, right, lefts, rights)
    times = left.middles_ms.take(lefts), right.middles_ms.take(rights)
    timed = where(np.minimum(*times) != UNTIMED)
    timed = timed.take(left.side.order.take(lefts.take(timed)).argsort())
    lefts, is_sure, shifts = lefts[timed], is_sure[timed], (times[1] - times[0])[timed]
    sure, doubtful = where(is_sure), where(~is_sure)
    if not len(sure):
        return lefts[:0]
    neighbours = sure.take(sure.searchsorted(doubtful) - [[1], [0]], mode="clip")
    files = left.side.transcript.files_at(left.side.positions.take(lefts))
    is_witness = files.take(neighbours) == files.take(doubtful)
    is_near = abs(shifts.take(neighbours) - shifts.take(doubtful)) <= _NEAR_MS
    found: Ints = lefts.take(doubtful[is_witness.any(0) & ~(is_witness & is_near).any(0)])
    return found


def _are_sure(left: Stream, right: Stream, lefts: Ints, rights: Ints) -> Bools:
    """Whether each is in a long run of equal words, or in a span in which no word differs."""
    order = left.places.take(lefts).argsort()
    spans = left.spans.take(lefts.take(order))
    is_cut, differing = gaps(spans) != 0, []
    for stream, tokens in ((left, lefts.take(order)), (right, rights.take(order))):
        is_skipped = stream.is_fluent.copy()
        is_skipped[tokens] = False
        is_cut |= gaps(is_skipped.take(stream.order).cumsum().take(stream.places.take(tokens))) != 0
        differing.append(stream.spans[is_skipped])
    sizes = gaps(run_bounds(bounds_of(is_cut)[: len(lefts)]))
    is_sure = np.empty(len(lefts), np.bool_)
    is_sure[order] = (sizes >= _SURE_RUN).repeat(sizes) | ~np.isin(spans, np.concatenate(differing))
    return is_sure


class _Prices:
    def __init__(self, own_ms: Ints, places: Ints, wanted_ms: Ints) -> None:
        self._own_ms, self._wanted_ms = own_ms, wanted_ms
        self.at_first = self._distances(np.arange(len(places)), places, if_untimed=_NEAR_MS)

    def of_words(self, pairs: Ints, places: Ints) -> Ints:
        """An untimed place costs what the first one does, so no shift can hide in it."""
        return self._distances(pairs, places, if_untimed=self.at_first.take(pairs))

    def _distances(self, pairs: Ints, places: Ints, if_untimed: Ints | int) -> Ints:
        own, wanted = self._own_ms.take(places), self._wanted_ms.take(pairs)
        distances: Ints = np.where(own == UNTIMED, if_untimed, abs(own - wanted))
        return distances * (wanted != UNTIMED)

    def of_gaps(self, pairs: Ints, places: Ints, following: Ints) -> Ints:
        return np.zeros_like(pairs)
