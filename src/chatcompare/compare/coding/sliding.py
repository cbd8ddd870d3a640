"""Chooses among alignments that are equally good for the words.

If an inserted utterance begins like the next one, either beginning can be called the shared one.
The wrong choice would pass for a difference of boundary, speaker or terminator.
"""

import numpy as np

from chatcompare.arrays import Ints, bounds_of, gaps, ranges, run_bounds, where
from chatcompare.compare.coding.tokens import DISFLUENT, SideTokens

_LONGEST_SLIDE = 200  # In words that move together.
# Prices, against 1 for moving a word. A remnant is part of an utterance that is left over.
_IMPOSSIBLE = 1 << 60
_EDIT, _BOUNDARY, _LABEL, _REMNANT, _TERMINATOR = (1 << bits for bits in (40, 32, 24, 16, 8))
_NEAREST = np.arange(3)


def slid(side: SideTokens, tokens: Ints, other: SideTokens, partners: Ints) -> Ints:
    """A side's shared `tokens`, each moved to an equal word where that leaves fewer differences.

    They include the edges, and `partners` are the same words on the other side.
    """
    prices = _Prices(side, other, partners)
    pairs = np.arange(len(tokens))
    differs = prices.of_words(pairs, tokens) > 0
    at_gap = (gaps(side.slots.take(tokens)) > 0) != prices.ends_utterance
    differs[:-1] |= at_gap
    differs[1:] |= at_gap
    if not differs.any() or len(tokens) == len(side):
        return tokens

    places = _Places(side, tokens)
    movable = where(places.first < places.last)
    bounds = run_bounds(movable - np.arange(len(movable)))
    is_open = gaps(bounds_of(differs.take(movable)).take(bounds)) > 0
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

    def __init__(self, side: SideTokens, tokens: Ints) -> None:
        self._size = size = len(side)
        # Tokens in the order of their forms. Only a word has a form in common with others.
        keys = np.where(side.types <= DISFLUENT, side.forms, -1 - np.arange(size)) * np.int64(size)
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


class _Prices:
    """Each method takes shared words by their numbers, and places for them on the moving side."""

    def __init__(self, side: SideTokens, other: SideTokens, partners: Ints) -> None:
        self._side = side
        self._rows, self._types = other.rows.take(partners), other.types.take(partners)
        self._terminators = other.terminators.take(partners)
        self._between = other.fluent_between(partners[:-1], partners[1:])
        self.ends_utterance = gaps(other.slots.take(partners)) > 0

    def of_words(self, pairs: Ints, places: Ints) -> Ints:
        speaker = self._side.rows.take(places) != self._rows.take(pairs)
        fluency = self._side.types.take(places) != self._types.take(pairs)
        terminator = self._side.terminators.take(places) != self._terminators.take(pairs)
        # Taking a disfluent word for a fluent one saves an edit, which must not count in favour.
        prices: Ints = _LABEL * speaker + (_EDIT + _LABEL) * fluency + _TERMINATOR * terminator
        return prices

    def of_gaps(self, pairs: Ints, places: Ints, following: Ints) -> Ints:
        """Of the gap after each."""
        slots = self._side.slots
        first, last = slots.take(places), slots.take(following)
        between = self._side.fluent_between(places, following)
        prices = _EDIT * np.maximum(between, self._between.take(pairs))
        prices += _BOUNDARY * ((first != last) != self.ends_utterance.take(pairs))
        has_remnant = (slots.take(places + 1) == first) | (slots.take(following - 1) == last)
        prices += _REMNANT * (has_remnant & (following > places + 1))
        return np.where(following > places, prices, _IMPOSSIBLE)


def _cheapest(prices: _Prices, places: _Places, starts: Ints, sizes: Ints) -> Ints:
    """The best places for runs of shared words, longest run first, by Viterbi's algorithm."""
    # Each run is followed to the fixed word after it.
    options = places.candidates(starts - 1)
    totals: Ints = np.zeros(options.shape, np.int64)
    steps = []
    for depth in range(sizes[0] + 1):
        pairs = starts[sizes >= depth] + depth
        before, options = options[: len(pairs)], places.candidates(pairs)
        paths = prices.of_gaps(pairs[:, None, None] - 1, before[:, None, :], options[:, :, None])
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
