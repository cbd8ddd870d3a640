"""Reads many short whole numbers at once, each as one 64-bit word."""

import numpy as np

from chatcompare.arrays import Ints

MOST_DIGITS = 8
_EACH_BYTE = 0x0101010101010101
# Neighbouring digits are joined, then neighbouring pairs, then fours.
_JOINS = ((10, 8, 0x00FF00FF00FF00FF), (100, 16, 0x0000FFFF0000FFFF), (10_000, 32, 0xFFFFFFFF))


def parse_numbers(text: bytes, starts: Ints, ends: Ints) -> Ints | None:
    """None unless each stretch of the text is one to eight ASCII digits."""
    spare = MOST_DIGITS - (ends - starts)
    if ((spare < 0) | (spare >= MOST_DIGITS)).any():
        return None
    if len(starts) and starts.max() + MOST_DIGITS > len(text):
        text += bytes(MOST_DIGITS)
    windows = np.ndarray(max(len(text) - MOST_DIGITS + 1, 0), "<u8", text, strides=(1,))
    # The shift drops what follows a number, and puts zeros before it.
    words = (windows[starts] ^ ord("0") * _EACH_BYTE) << (8 * spare).astype(np.uint64)
    if ((words | words + (0x80 - 10) * _EACH_BYTE) & 0x80 * _EACH_BYTE).any():
        return None
    for factor, bits, mask in _JOINS:
        words = (words * factor + (words >> bits)) & mask
    numbers: Ints = words.view(np.int64)
    return numbers
