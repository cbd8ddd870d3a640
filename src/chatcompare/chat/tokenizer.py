"""Splits text at white space and numbers the tokens, without a Python object for each."""

from collections.abc import Callable
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from chatcompare.arrays import Ints, Memo, ranges, where

_SLOT_BITS = 17
_SIZE_BITS = 24
_TAB, _SPACE = b"\t "
_CONTROL_SPACES = len(b"\t\n\v\f\r")
_MIXERS = np.array([pow(0x9E3779B97F4A7C15, n, 1 << 64) for n in range(1, 9)], np.uint64)


class Tokenizer:
    """`learn` gives each distinct token its run of numbers, and is called once for it.

    A dictionary holds what was learnt. Before it stands a cache that numpy searches for all of a
    text's tokens at once. A slot is `words` 64-bit words: a token padded with zeros, and then
    its run. A token too long for a slot, or whose slot was taken, is found in the dictionary.
    """

    def __init__(self, learn: Callable[[bytes], range], words: Literal[4, 8]) -> None:
        def learn_packed(token: bytes) -> int:
            run = learn(token)
            return run.start << _SIZE_BITS | len(run)

        self._runs = Memo(learn_packed)
        self._words = words
        self._slots = np.zeros((1 << _SLOT_BITS, words), np.uint64)
        self._window = np.dtype((np.void, 8 * words))
        self._masks = _key_masks(words)
        # A slot's comparison, one byte a word, is read as one integer. Only the run may differ.
        self._verdict = np.dtype(f"<u{words}")
        self._hit = 1 << 8 * (words - 1)

    def __len__(self) -> int:
        return len(self._runs)

    def encode(self, text: bytes) -> Ints:
        width = self._window.itemsize
        text = b"".join((b" ", text, b" " * width))
        data = np.frombuffer(text, np.uint8)
        is_space = (data == _SPACE) | (data - _TAB < _CONTROL_SPACES)
        edges = where(is_space[1:] != is_space[:-1])
        starts, ends = edges[::2], edges[1::2]  # Each less one.

        windows = np.ndarray(len(text) - width, self._window, text, offset=1, strides=(1,))
        keys = windows[starts].view(np.uint64).reshape(-1, self._words)
        keys &= self._masks.take(ends - starts, axis=0, mode="clip")
        places = (keys.dot(_MIXERS[: self._words]) >> 64 - _SLOT_BITS).view(np.int64)
        found = self._slots.take(places, axis=0)
        runs = found[:, -1].view(np.int64)

        if len(missed := where((found != keys).view(self._verdict).ravel() != self._hit)):
            spans = zip(starts.take(missed).tolist(), ends.take(missed).tolist(), strict=True)
            runs[missed] = self._runs.each([text[start + 1 : end + 1] for start, end in spans])
            # Only a token that ends in padding is kept, so a longer one can never match it.
            kept = missed[(ends - starts).take(missed) < width - 8]
            keys[kept, -1] = runs.take(kept)
            self._slots[places.take(kept)] = keys.take(kept, axis=0)

        firsts, sizes = runs >> _SIZE_BITS, runs & (1 << _SIZE_BITS) - 1
        return firsts if (sizes == 1).all() else ranges(firsts, sizes)


@cache
def _key_masks(words: int) -> NDArray[np.uint64]:
    """Row n keeps the first n bytes of a slot."""
    key_bytes = 8 * (words - 1)
    keeps = np.arange(8 * words) < np.arange(key_bytes + 1)[:, None]
    return (keeps * np.uint8(0xFF)).view(np.uint64)
