"""Joins many tiers into one text, so that they can be split and numbered together."""

from collections.abc import Iterator

import numpy as np

from chatcompare.arrays import Ints

# A byte that UTF-8 never uses, and so marks the start of each tier.
TIER_START = b"\xff"
# Tiers are copied in blocks, which may reach this far past the end of the last.
BLOCK_BYTES = 16

_TIERS_AT_ONCE = 3_000  # Keeps the arrays of their tokens within the processor's cache.
# CR is white space that no tier holds, so even an unclosed code ends at it.
_FILLER = ord("\r")
_BLOCK = np.dtype((np.void, BLOCK_BYTES))
# Row n keeps the first n bytes of a block, or fills all the others.
_KEPT = (np.arange(BLOCK_BYTES) < np.arange(BLOCK_BYTES)[:, None]) * np.uint8(0xFF)
_FILLED = ~_KEPT & _FILLER


def joined_tiers(data: bytes, starts: Ints, ends: Ints, opening: bytes) -> Iterator[bytes]:
    """Stretches of `data` in a few long pieces. `opening` overwrites the first bytes of each."""
    windows = np.ndarray(len(data) - BLOCK_BYTES + 1, _BLOCK, data, strides=(1,))
    for first in range(0, max(len(starts), 1), _TIERS_AT_ONCE):
        some = slice(first, first + _TIERS_AT_ONCE)
        lengths = ends[some] - starts[some]
        counts = lengths // BLOCK_BYTES + 1
        lasts = counts.cumsum() - 1
        firsts = lasts + 1 - counts
        offsets = (starts[some] - firsts * BLOCK_BYTES).repeat(counts)
        offsets += np.arange(0, len(offsets) * BLOCK_BYTES, BLOCK_BYTES)
        blocks = windows[offsets]
        tails = blocks.take(lasts).view(np.uint8).reshape(-1, BLOCK_BYTES)
        remainders = lengths & BLOCK_BYTES - 1
        tails &= _KEPT.take(remainders, axis=0)
        tails |= _FILLED.take(remainders, axis=0)
        blocks.put(lasts, tails.view(_BLOCK))
        text = blocks.view(np.uint8)
        for index, byte in enumerate(opening):
            text[index::BLOCK_BYTES][firsts] = byte
        yield text.tobytes()


def joined_bodies(bodies: list[bytes]) -> list[bytes]:
    """The same form, for the bodies of dependent tiers that are already apart."""
    return [(b"\r" + TIER_START + b" ").join([b"", *bodies])]
