"""Moves the words that two sides share to other equal words, without losing or reordering any.

Words alone cannot say which `no` of `no no` the other side's one `no` is. A mode's prices can.
"""

from typing import Protocol

import numpy as np

from chatcompare.arrays import Bools, Ints, bounds_of, gaps, ranges, run_bounds, where

FIXED = -1  # The form of a token that no word moves to or from.

_LONGEST_SLIDE = 200  # In words that move together.
_IMPOSSIBLE = 1 << 60
_NEAREST = np.arange(3)


class Prices(Protocol):
    """Each method takes shared words by their numbers, and places for them. A move costs 1."""

    def of_words(self, pairs: Ints, places: Ints) -> Ints: ...

    def of_gaps(self, pairs: Ints, places: Ints, following: Ints) -> Ints:
        """Of the gap after each."""


def slid(forms: Ints, tokens: Ints, is_doubtful: Bools, prices: Prices) -> Ints:
    """The cheapest places for one side's shared `tokens`, whose first and last must be `FIXED`.

    Only runs of movable words that hold a doubtful one are tried.
    """
    if not is_doubtful.any() or len(tokens) == len(forms):
        return tokens
    places = _Places(forms, tokens)
    movable = where(places.first < places.last)
    bounds = run_bounds(movable - np.arange(len(movable)))
    is_open = gaps(bounds_of(is_doubtful.take(movable)).take(bounds)) > 0
    starts, sizes = movable.take(bounds[:-1][is_open]), gaps(bounds)[is_open]
    if not len(starts):
        return tokens
    order = (-sizes).argsort(kind="stable")
    starts, sizes = starts.take(order), sizes.take(order)
    tokens = tokens.copy()
    tokens[ranges(starts, sizes)] = _cheapest(prices, places, starts, sizes)
    return tokens


class _Places:
    """Where each shared word could be, without any of them being lost or reordered."""

    def __init__(self, forms: Ints, tokens: Ints) -> None:
        self._size = size = len(forms)
        # Tokens in the order of their forms.
        keys = np.where(forms == FIXED, -1 - np.arange(size), forms) * np.int64(size)
        self._forms = keys.take(tokens)
        self._index = np.sort(keys + np.arange(size))
        self._tokens = tokens
        self.first, self.last = self._furthest(-1), self._furthest(1)

    def _furthest(self, step: int) -> Ints:
        places = self._tokens.copy()
        moving = where(gaps(places) > 1) + (step < 0)
        for _ in range(_LONGEST_SLIDE):
            limits = self._forms.take(moving) + places.take(moving + step)
            found = self._index.searchsorted(limits + (step < 0)) - (step > 0)
            found = self._index.take(found) % self._size
            has_moved = found != places.take(moving)
            places[moving] = found
            if not len(moving := moving[has_moved] - step):
                break
        return places

    def candidates(self, pairs: Ints) -> Ints:
        """A row for each shared word: its own place, and a few from each end of its range."""
        first, last = (
            self._index.searchsorted(self._forms.take(pairs) + ends.take(pairs))[:, None]
            for ends in (self.first, self.last)
        )
        others = np.hstack((first + _NEAREST, last - _NEAREST)).clip(first, last)
        return np.column_stack((self._tokens.take(pairs), self._index.take(others) % self._size))


def _cheapest(prices: Prices, places: _Places, starts: Ints, sizes: Ints) -> Ints:
    """The best places for runs of shared words, longest run first, by Viterbi's algorithm."""
    # Each run is followed to the fixed word after it.
    options = places.candidates(starts - 1)
    totals: Ints = np.zeros(options.shape, np.int64)
    steps = []
    for depth in range(sizes[0] + 1):
        pairs = starts[sizes >= depth] + depth
        before, options = options[: len(pairs)], places.candidates(pairs)
        first, second = before[:, None, :], options[:, :, None]
        between = prices.of_gaps(pairs[:, None, None] - 1, first, second)
        paths = np.where(second > first, between, _IMPOSSIBLE)
        paths += totals[: len(pairs), None, :]
        totals = paths.min(2) + prices.of_words(pairs[:, None], options)
        totals = np.minimum(totals + (options != options[:, :1]), _IMPOSSIBLE)
        steps.append((before, paths.argmin(2)))

    bounds = bounds_of(sizes)
    chosen, states = np.empty(bounds[-1], np.intp), np.zeros(len(sizes), np.intp)
    for depth in range(sizes[0], 0, -1):
        before, best = steps[depth]
        runs = np.arange(len(best))
        states[runs] = best[runs, states.take(runs)]
        chosen[bounds.take(runs) + depth - 1] = before[runs, states.take(runs)]
    return chosen
