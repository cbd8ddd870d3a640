"""Time bullets, in today's notation and the older ones."""

import re
from collections.abc import Iterable
from typing import NamedTuple

DELIMITER = "\x15"

_LINK = rb'%[a-z]++:"[^"\x15\n]*+"'
_TIME = rb"([0-9]{1,15}+)"
# The two groups are the times. A bullet that links a picture or a text has none.
BULLET = re.compile(rb"\x15(?:(?:|%b_)%b_%b-?+|%b)\x15" % (_LINK, _TIME, _TIME, _LINK))
# Finding bullets is quicker when their times are not kept.
ANY_BULLET = re.compile(BULLET.pattern.replace(_TIME, _TIME[1:-1]))
_FINAL = re.compile(BULLET.pattern + rb"(?:\s|\xc2\xa0)*+\Z")
_DOT = "•".encode()
_DOTTED = re.compile(_DOT + rb'((?:%[a-z]+:"[^"\n]{0,255}+")?\d*+_[\w-]*+)' + _DOT)


class Bullet(NamedTuple):
    start_ms: int
    end_ms: int

    def __str__(self) -> str:
        return f"{DELIMITER}{self.start_ms}_{self.end_ms}{DELIMITER}"


def with_real_delimiters(text: bytes) -> bytes:
    """Rewrite bullets that were saved between visible dots."""
    return _DOTTED.sub(b"\x15\\1\x15", text) if _DOT[0] in text else text


def parse_bullet(written: bytes) -> Bullet | None:
    match = BULLET.fullmatch(written)
    return Bullet(int(match[1]), int(match[2])) if match and match[1] else None


def final_times(tiers: Iterable[bytes]) -> list[tuple[int, int] | None]:
    """The times of the bullet that ends each tier, if one does."""
    matches = map(_FINAL.search, map(with_real_delimiters, tiers))
    return [(int(match[1]), int(match[2])) if match and match[1] else None for match in matches]
