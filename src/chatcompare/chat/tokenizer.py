"""Splits text at white space and numbers the tokens, without a Python object for each."""

from collections.abc import Callable
from functools import cache
from itertools import filterfalse
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from chatcompare.arrays import Ints, ranges, spliced, where

_MAX_SLOT_BITS = 17
_SIZE_BITS = 24
_SIZE_MASK = (1 << _SIZE_BITS) - 1
_SHORT_SLOT_BITS = 16
_TAB, _SPACE = b"\t "
_CONTROL_SPACES = len(b"\t\n\v\f\r")
_MIXERS = np.array([pow(0x9E3779B97F4A7C15, n, 1 << 64) for n in range(1, 9)], np.uint64)
# Entry n keeps the first n bytes of a key. The last, for longer tokens, gives the key 0.
_SHORT_MASKS = np.array([(1 << 8 * n) - 1 for n in (*range(9), 0)], np.uint64)


class Tokenizer:
    """Gives each distinct token the run of numbers that `learn` gave it when it was first met.

    A dictionary holds what was learnt. Before it stands a cache that numpy searches for all of a
    text's tokens at once. A slot is `words` 64-bit words: a token padded with zeros, and then
    its run. A token too long for a slot, or whose slot was taken, is found in the dictionary.
    """

    def __init__(self, words: Literal[4, 8]) -> None:
        self._runs: dict[bytes, int] = {}
        self._words = words
        self._slot_bits = 0
        self._slots = np.zeros((1, words), np.uint64)
        self._window = np.dtype((np.void, 8 * words))
        self._masks = _key_masks(words)
        # A slot's comparison, one byte a word, is read as one integer. Only the run may differ.
        self._verdict = np.dtype(f"<u{words}")
        self._hit = 1 << 8 * (words - 1)

    def __len__(self) -> int:
        return len(self._runs)

    def encode(self, text: bytes, learn: Callable[[bytes], range]) -> Ints:
        runs = self._look_up(*self._split(text), learn)
        firsts, sizes = runs >> _SIZE_BITS, runs & _SIZE_MASK
        return firsts if (sizes == 1).all() else ranges(firsts, sizes)

    def _split(self, text: bytes) -> tuple[bytes, Ints, Ints]:
        """The text with padding, and where its tokens start and end, each less one."""
        text = b"".join((b" ", text, b" " * self._window.itemsize))
        data = np.frombuffer(text, np.uint8)
        is_space = (data == _SPACE) | (data - _TAB < _CONTROL_SPACES)
        edges = where(is_space[1:] != is_space[:-1])
        return text, edges[::2], edges[1::2]

    def _look_up(
        self, text: bytes, starts: Ints, ends: Ints, learn: Callable[[bytes], range]
    ) -> Ints:
        """Each token's run."""
        width = self._window.itemsize
        self._make_room(len(self._runs) + len(starts) // 4)
        windows = np.ndarray(len(text) - width, self._window, text, offset=1, strides=(1,))
        keys = windows[starts].view(np.uint64).reshape(-1, self._words)
        keys &= self._masks.take(ends - starts, axis=0, mode="clip")
        mixed = keys[:, 0] * _MIXERS[0]
        for word in range(1, self._words - 1):
            mixed += keys[:, word] * _MIXERS[word]
        mixed >>= 64 - self._slot_bits
        places = mixed.view(np.int64)
        found = self._slots.take(places, axis=0)
        runs = found[:, -1].view(np.int64)

        if len(missed := where((found != keys).view(self._verdict).ravel() != self._hit)):
            spans = zip(starts.take(missed).tolist(), ends.take(missed).tolist(), strict=True)
            runs[missed] = self._runs_of([text[start + 1 : end + 1] for start, end in spans], learn)
            # Only a token that ends in padding is kept, so a longer one can never match it.
            kept = missed[(ends - starts).take(missed) < width - 8]
            keys[kept, -1] = runs.take(kept)
            self._slots[places.take(kept)] = keys.take(kept, axis=0)
        return runs

    def _make_room(self, tokens: int) -> None:
        """The cache starts small, as a lexicon may serve only one short file, and grows empty."""
        bits = min(tokens.bit_length() + 2, _MAX_SLOT_BITS)
        if bits > self._slot_bits:
            self._slot_bits = bits
            self._slots = np.zeros((1 << bits, self._words), np.uint64)

    def _runs_of(self, tokens: list[bytes], learn: Callable[[bytes], range]) -> list[int]:
        runs = self._runs
        for token in filterfalse(runs.__contains__, tokens):
            run = learn(token)
            runs[token] = run.start << _SIZE_BITS | len(run)
        return list(map(runs.__getitem__, tokens))


class WordTokenizer(Tokenizer):
    """For running text, in which most tokens have one number and fit in one 64-bit word.

    Those have a cache of their own, which is searched first and takes a third of the time.
    """

    def __init__(self) -> None:
        super().__init__(words=4)
        # An empty slot has a key of spaces, which no token has.
        self._short_keys = np.full(1 << _SHORT_SLOT_BITS, _SPACE, np.uint64)
        self._short_numbers = np.zeros(1 << _SHORT_SLOT_BITS, np.intp)

    def encode(self, text: bytes, learn: Callable[[bytes], range]) -> Ints:
        text, starts, ends = self._split(text)
        windows = np.ndarray(len(text) - 8, "<u8", text, offset=1, strides=(1,))
        keys = windows[starts] & _SHORT_MASKS.take(ends - starts, mode="clip")
        places = (keys * _MIXERS[0] >> 64 - _SHORT_SLOT_BITS).view(np.int64)
        numbers: Ints = self._short_numbers.take(places)
        if not len(missed := where(self._short_keys.take(places) != keys)):
            return numbers
        starts, ends = starts[missed], ends[missed]
        runs = self._look_up(text, starts, ends, learn)
        numbers[missed] = firsts = runs >> _SIZE_BITS
        sizes = runs & _SIZE_MASK
        new = missed[(sizes == 1) & (ends - starts <= 8)]
        slots = places.take(new)
        self._short_keys[slots] = keys.take(new)
        # Of new tokens that share a slot, one has won it.
        new = new[self._short_keys.take(slots) == keys.take(new)]
        self._short_numbers[places.take(new)] = numbers.take(new)

        if not len(others := where(sizes != 1)):
            return numbers
        sizes = sizes.take(others)
        return spliced(numbers, missed.take(others), ranges(firsts.take(others), sizes), sizes)


@cache
def _key_masks(words: int) -> NDArray[np.uint64]:
    """Row n keeps the first n bytes of a slot."""
    key_bytes = 8 * (words - 1)
    keeps = np.arange(8 * words) < np.arange(key_bytes + 1)[:, None]
    return (keeps * np.uint8(0xFF)).view(np.uint64)
