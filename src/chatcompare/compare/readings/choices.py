"""The readings of stretches of speech, stored as arrays that the solver can gather from."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, Memo

# Flags of a token, as bits.
OPTIONAL = 1 << 0  # It may be left out at no cost.
CHOSEN = 1 << 1  # It is part of a stretch that has several readings.
TARGET = 1 << 2  # It is in the target of a `[: target]`.
WILD = 1 << 3  # It stands opposite any one word.
ENDLESS = 1 << 4  # With WILD: opposite any number of words.

# In place of a choice's number: the token has one reading, or the choice began at an earlier one.
NO_CHOICE, CONTINUED = 0, 1

# These bound the solver's table, which cannot be cut inside a choice.
MOST_READINGS = 256
MOST_WORDS = 100  # A longer stretch has only its usual reading.
_MOST_TOKENS = 2000  # Of all of a choice's readings.


class Token(NamedTuple):
    form: int
    flags: int = 0
    offset: int = 0  # Its position, less that of the first token of the usual reading.


Reading = tuple[Token, ...]


class Choices:
    """Numbers each distinct set of readings.

    A choice's tokens are stored reading after reading, the shortest first. For each token:
    `backs` is the distance to the token before it in its reading (or before the choice); `others`
    is, at a reading's end, the distance to the end of the reading before; `is_inner` is set unless
    it ends a reading. `excess` and `prices` say by how many required words its reading is longer
    than the first, and whether it is less usual (1) or more usual (-1) than the first.
    Few choices ever reach the solver, so a choice's tokens are stored only when `starts` is asked.
    """

    def __init__(self, nothing: int) -> None:
        """`nothing` is a form that no word has."""
        self._nothing = (Token(nothing, OPTIONAL),)
        self._numbers: dict[tuple[Reading, ...], int] = {}
        self.readings: list[tuple[Reading, ...]] = [(), ()]
        self._starts = Memo(self._lay_out)
        self.sizes = array("i", [1, 0])
        self.shortest, self.longest = array("i", [0, 0]), array("i", [0, 0])
        self.is_one_token = array("B", [0, 0])  # Of the usual reading.
        self.forms, self.flags, self.offsets = array("i"), array("B"), array("i")
        self.backs, self.others, self.is_inner = array("i"), array("i"), array("B")
        self.excess, self.prices = array("i"), array("b")

    def __len__(self) -> int:
        return len(self.forms) + 2 * len(self.readings)

    def number(self, readings: Iterable[Reading]) -> int:
        """The first reading is the usual one, which wins a tie."""
        key = tuple(dict.fromkeys(readings))[:MOST_READINGS]
        sizes = list(map(len, key))
        while sum(sizes) > _MOST_TOKENS and len(sizes) > 1:
            sizes.pop()
        key = key[: len(sizes)]
        number = self._numbers.setdefault(key, len(self.readings))
        if number == len(self.readings):
            self.readings.append(key)
            self.sizes.append(sum(sizes) + sizes.count(0))
            self.shortest.append(min(map(_required, key)))
            self.longest.append(max(sizes))
            self.is_one_token.append(sizes[0] == 1)
        return number

    def starts(self, choices: Ints) -> Ints:
        """Where the tokens of these choices are stored."""
        return np.array(self._starts.each(choices.tolist()), np.intp)

    def _lay_out(self, choice: int) -> int:
        readings = self.readings[choice]
        start = len(self.forms)
        lengths = list(map(_required, readings))
        order = sorted(range(len(readings)), key=lengths.__getitem__)
        shortest = self.shortest[choice]
        # A word that may be left out is left out rather than substituted.
        preferred = readings.index(()) if () in readings else 0
        for index in order:
            forms, flags, offsets = zip(*readings[index] or self._nothing, strict=True)
            before, inner = len(self.forms) - start, len(forms) - 1
            self.forms.extend(forms)
            self.flags.extend(flags)
            self.offsets.extend(offsets)
            self.backs.extend([before + 1, *[1] * inner])
            self.others.extend([*[0] * inner, len(forms) if before else 0])
            self.is_inner.extend([*[True] * inner, False])
            self.excess.extend([lengths[index] - shortest] * len(forms))
            self.prices.extend([(order[0] == preferred) - (index == preferred)] * len(forms))
        return start


def joined(parts: Sequence[Sequence[Reading]]) -> list[Reading]:
    """The readings of stretches that follow one another, the usual one first."""
    combinations = islice(product(*parts), MOST_READINGS // 2)
    return [tuple(token for part in parts for token in part) for parts in combinations]


def flagged(reading: Reading, flags: int, shift: int = 0) -> Reading:
    return tuple(Token(form, own | flags, offset + shift) for form, own, offset in reading)


def _required(reading: Reading) -> int:
    return len([token for token in reading if not token.flags & OPTIONAL])
