"""Time bullets, in today's notation and the older ones."""

import re
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints
from chatcompare.chat.tier_text import TIER_START

DELIMITER = "\x15"
UNTIMED = -1

_LINK = rb'%[a-z]++:"[^"\x15\n]*+"'
_TIME = rb"([0-9]{1,15}+)"
# The two groups are the times. A bullet that links a picture or a text has none.
BULLET = re.compile(rb"\x15(?:(?:|%b_)%b_%b-?+|%b)\x15" % (_LINK, _TIME, _TIME, _LINK))
# Finding bullets is quicker when their times are not kept.
ANY_BULLET = re.compile(BULLET.pattern.replace(_TIME, _TIME[1:-1]))
_UNSEEN = rb"\s++|\xc2\xa0|\xe2\x80[\x8b\x8e\x8f\xaa-\xae]"  # Spaces and direction marks.
# The third group is set, though empty, if the bullet ends its tier.
_PLACED = re.compile(BULLET.pattern + rb"(?:(?:%b)*+(?![^\xff])())?" % _UNSEEN)
_BARE_TIME = re.compile(rb"_[0-9]++(?!\S)")
# After a terminator and any postcodes, and not inside a bracket code.
_WITHOUT_DELIMITERS = re.compile(
    rb"([.?!](?:(?<![0-9].)|(?=\s))(?:\s*+\[\+[^\[\]\xff]*+\])*+\s*+)"
    rb"([0-9]{1,15}+_[0-9]{1,15}+)(?!\S)(?![^\[\]\xff]{0,255}+\])"
)
_DOT = "•".encode()
_DOTTED = re.compile(_DOT + rb'((?:%[a-z]+:"[^"\n]{0,255}+")?\d*+_[\w-]*+)' + _DOT)


class Bullet(NamedTuple):
    start_ms: int
    end_ms: int

    def __str__(self) -> str:
        return f"{DELIMITER}{self.start_ms}_{self.end_ms}{DELIMITER}"


class Bullets(NamedTuple):
    """For each bullet of some tiers: which tier it is on, its times, and whether it ends it."""

    utterances: Ints
    starts_ms: Ints
    ends_ms: Ints
    is_final: Bools


def with_real_delimiters(text: bytes) -> bytes:
    """Rewrite bullets that were saved between visible dots."""
    return _DOTTED.sub(b"\x15\\1\x15", text) if _DOT[0] in text else text


def with_lost_delimiters(text: bytes) -> bytes:
    """Rewrite the bullets of joined tiers that stand after a terminator without their marks."""
    return _WITHOUT_DELIMITERS.sub(b"\\1\x15\\2\x15", text) if _BARE_TIME.search(text) else text


def parse_bullet(written: bytes) -> Bullet | None:
    match = BULLET.fullmatch(written)
    return Bullet(int(match[1]), int(match[2])) if match and match[1] else None


def find_bullets(texts: Iterable[bytes]) -> Bullets:
    """The bullets with times in joined tiers."""
    tiers_begun: list[int] = []
    times: list[bytes | None] = []
    endings: list[bytes | None] = []
    carried = 0
    for text in texts:
        parts = _PLACED.split(with_lost_delimiters(with_real_delimiters(text)))
        counts = list(map(bytes.count, parts[::4], repeat(TIER_START)))
        counts[0] += carried
        carried = counts.pop()
        tiers_begun += counts
        del parts[::4]
        endings += parts[2::3]
        del parts[2::3]
        times += parts
    starts, ends = parse_times(times).T
    tiers = np.array(tiers_begun, np.intp).cumsum() - 1
    is_final = np.array([each is not None for each in endings], np.bool_)
    return Bullets(*(each[starts != UNTIMED] for each in (tiers, starts, ends, is_final)))


def parse_times(times: list[bytes | None]) -> Ints:
    """Rows of start and end, from the groups of `BULLET`. A link has the times `UNTIMED`."""
    written = filter(None, times) if all(times) else (each or b"-1" for each in times)
    return np.fromstring(b" ".join(written), np.int64, sep=" ").reshape(-1, 2)
