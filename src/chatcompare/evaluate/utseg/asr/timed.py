"""Words with times, and the ways in which their times are divided."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import accumulate, pairwise
from typing import NamedTuple

from chatcompare.chat.bullets import Bullet

LATEST_MS = 10**12


class Word(NamedTuple):
    text: str
    start_ms: int | None = None
    end_ms: int | None = None
    element: int = 0  # Which of its monologue's elements it came from.
    is_retraced: bool = False

    @property
    def bullet(self) -> Bullet | None:
        if self.start_ms is None or self.end_ms is None:
            return None
        return Bullet(self.start_ms, self.end_ms)

    def spelt(self, text: str) -> Word:
        return self if text == self.text else self._replace(text=text)

    def untimed(self, text: str) -> Word:
        return Word(text, element=self.element)


def milliseconds(start_s: float | None, end_s: float | None) -> tuple[int | None, int | None]:
    """Both times, or neither if they are not a sound span."""
    if start_s is None or end_s is None:
        return None, None
    start, end = (Decimal(s * 1000).to_integral_value(ROUND_HALF_UP) for s in (start_s, end_s))
    return (int(start), int(end)) if 0 <= start < end <= LATEST_MS else (None, None)


def share(word: Word, parts: Sequence[str], weights: Sequence[int] = ()) -> list[Word]:
    """Words that divide this one's time in proportion to their weights, or else their lengths."""
    if len(parts) < 2:
        return list(map(word.spelt, parts))
    if word.bullet is None:
        return list(map(word.untimed, parts))
    start, end = word.bullet
    sums = list(accumulate(weights or map(len, parts), initial=0))
    edges = (start + (end - start) * done // sums[-1] for done in sums)
    spans = zip(parts, pairwise(edges), strict=True)
    return [Word(part, begins, ends, word.element) for part, (begins, ends) in spans]
