"""Jaro-Winkler similarity with the very bits that batchalign3's library, strsim, gives.

rapidfuzz is far quicker, but rounds its last bit differently, and common words land right on the
usual thresholds. So its scores are used except where that bit can matter.
"""

import numpy as np
from rapidfuzz.distance import JaroWinkler

from chatcompare.arrays import Bools, Floats

BOOSTED_ABOVE = 0.7
MOST_BOOSTED = 0.82  # A Jaro of 0.7, boosted for a common prefix of four characters.
_BOOST_EDGES = (BOOSTED_ABOVE, 0.73, 0.76, 0.79, MOST_BOOSTED)
_ROUNDING = 1e-9

estimate = JaroWinkler.similarity


def similarity(a: str, b: str) -> float:
    reach = max(0, max(len(a), len(b)) // 2 - 1)
    claims: dict[int, str] = {}
    for at, character in enumerate(a):
        place = b.find(character, max(0, at - reach), at + reach + 1)
        while place in claims:
            place = b.find(character, place + 1, at + reach + 1)
        if place >= 0:
            claims[place] = character
    if not (matches := len(claims)):
        return 0.0
    swaps = (
        sum(each != b[at] for each, at in zip(claims.values(), sorted(claims), strict=True)) // 2
    )
    jaro = (matches / len(a) + matches / len(b) + (matches - swaps) / matches) / 3
    prefix = sum(a[:size] == b[:size] for size in range(1, min(4, len(a), len(b)) + 1))
    return jaro + 0.1 * prefix * (1 - jaro) if jaro > BOOSTED_ABOVE else jaro


def in_doubt(estimates: Floats, threshold: float) -> Bools:
    """Those that may lie on the other side of the threshold than the similarity does."""
    edges = (threshold, *_BOOST_EDGES * (BOOSTED_ABOVE <= threshold <= MOST_BOOSTED + _ROUNDING))
    doubtful: Bools = np.logical_or.reduce([np.abs(estimates - each) < _ROUNDING for each in edges])
    return doubtful & (estimates > 0)
