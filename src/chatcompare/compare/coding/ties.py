"""Chooses among alignments that are equally good for the words.

If an inserted utterance begins like the next one, either beginning can be called the shared one.
The wrong choice would pass for a difference of boundary, speaker or terminator.
"""

import numpy as np

from chatcompare.arrays import Ints, gaps
from chatcompare.compare.coding.tokens import DISFLUENT, SideTokens
from chatcompare.compare.sliding import FIXED, slid

# Prices, against 1 for moving a word. A remnant is part of an utterance that is left over.
_EDIT, _BOUNDARY, _LABEL, _REMNANT, _TERMINATOR = (1 << bits for bits in (40, 32, 24, 16, 8))


def least_differing(side: SideTokens, tokens: Ints, other: SideTokens, partners: Ints) -> Ints:
    """A side's shared `tokens`, each moved to an equal word where that leaves fewer differences.

    They include the edges, and `partners` are the same words on the other side.
    """
    prices = _Prices(side, other, partners)
    differs = prices.of_words(np.arange(len(tokens)), tokens) > 0
    at_gap = (gaps(side.slots.take(tokens)) > 0) != prices.ends_utterance
    differs[:-1] |= at_gap
    differs[1:] |= at_gap
    return slid(np.where(side.types <= DISFLUENT, side.forms, FIXED), tokens, differs, prices)


class _Prices:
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
        slots = self._side.slots
        first, last = slots.take(places), slots.take(following)
        between = self._side.fluent_between(places, following)
        prices: Ints = _EDIT * np.maximum(between, self._between.take(pairs))
        prices += _BOUNDARY * ((first != last) != self.ends_utterance.take(pairs))
        has_remnant = (slots.take(places + 1) == first) | (slots.take(following - 1) == last)
        prices += _REMNANT * (has_remnant & (following > places + 1))
        return prices
