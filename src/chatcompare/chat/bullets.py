"""Time bullets, in today's notation and the older ones."""

import re
from collections.abc import Iterable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, byte_table, ending_in, gaps, where
from chatcompare.chat.digits import MOST_DIGITS, parse_numbers
from chatcompare.chat.tier_text import TIER_START

DELIMITER = "\x15"
UNTIMED = -1
# A byte that UTF-8 never uses. It stands for a bullet whose times were set aside.
SET_ASIDE = b"\xfd"

WINDOW_BYTES = 32
_LINK = rb'%[a-z]++:"[^"\x15\n]*+"'
_TIME = rb"([0-9]{1,15}+)"
# The two groups are the times. A bullet that links a picture or a text has none.
BULLET = re.compile(rb"\x15(?:(?:|%b_)%b_%b-?+|%b)\x15" % (_LINK, _TIME, _TIME, _LINK))
# Finding bullets is quicker when their times are not kept.
ANY_BULLET = re.compile(BULLET.pattern.replace(_TIME, _TIME[1:-1]))
_UNSEEN = rb"\s++|\xc2\xa0|\xe2\x80[\x8b\x8e\x8f\xaa-\xae]"  # Spaces and direction marks.
_MAY_BE_UNSEEN = byte_table(*b"\v\f\xc2\xe2")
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


def closing_bullets(data: bytes, ends: Ints) -> tuple[Ints, Ints, Ints]:
    """Of the lines that end at these places, those that end in a space and a plain bullet.

    Their indices, and where each one's first delimiter and its underscore are. `data` must have
    `WINDOW_BYTES` before its first line.
    """
    lasts = ends - len("\x15\n")
    lines = where(np.frombuffer(data, np.uint8).take(lasts) == ord(DELIMITER))
    lasts = lasts.take(lines)
    windows = np.ndarray(len(data) - WINDOW_BYTES, (np.void, WINDOW_BYTES), data, strides=(1,))
    written = windows[lasts - WINDOW_BYTES].view(np.uint8)
    # A bit for each byte that is no digit, the last byte's lowest. Trailing zeros count digits.
    others = np.packbits(written - ord("0") > 9).view(">u4").astype(np.uint32)
    end_digits = np.bitwise_count(others - 1 & ~others)
    others >>= end_digits + 1
    start_digits = np.bitwise_count(others - 1 & ~others)
    middles = lasts - 1 - end_digits
    firsts = middles - 1 - start_digits
    found = np.frombuffer(data, np.uint8).take([firsts - 1, firsts, middles], mode="clip")
    is_plain = (found[0] == ord(" ")) & (found[1] == ord(DELIMITER)) & (found[2] == ord("_"))
    # With no digit, the unsigned count wraps round.
    is_plain &= np.maximum(start_digits - 1, end_digits - 1) < MOST_DIGITS
    return lines[is_plain], firsts[is_plain], middles[is_plain]


def find_bullets(texts: Iterable[bytes]) -> Bullets:
    """The bullets with times in joined tiers."""
    pieces, tiers_before = [], 0
    for written in texts:
        text = with_lost_delimiters(with_real_delimiters(written))
        tiers, *others = _placed_plain_bullets(text) or _any_bullets(text)
        pieces.append((tiers + tiers_before, *others))
        tiers_before += text.count(TIER_START)
    return Bullets(*map(np.concatenate, zip(*pieces, strict=True)))


def _any_bullets(text: bytes) -> Bullets:
    parts: list[Any] = _PLACED.split(text)
    tiers = np.array(list(map(bytes.count, parts[:-1:4], repeat(TIER_START))), np.intp).cumsum() - 1
    is_final = np.array([each is not None for each in parts[3::4]], np.bool_)
    del parts[::4]
    del parts[2::3]
    starts, ends = _parse_times(parts).T
    return Bullets(*(each[starts != UNTIMED] for each in (tiers, starts, ends, is_final)))


def _placed_plain_bullets(text: bytes) -> Bullets | None:
    """Quicker, but only if every bullet is plain and no unusual space follows one."""
    if (plain := _plain_bullets(text)) is None:
        return None
    squeezed = np.frombuffer(text.translate(None, b" \t\r\n") + TIER_START, np.uint8)
    ends = where(squeezed == ord(DELIMITER))[1::2] + 1
    following = squeezed.take(ends)
    if _MAY_BE_UNSEEN.take(following).any():
        return None
    tiers = where(squeezed == TIER_START[0]).searchsorted(ends) - 1
    starts_ms, ends_ms = plain.times.T
    return Bullets(tiers, starts_ms, ends_ms, following == TIER_START[0])


def set_times_aside(text: bytes) -> tuple[bytes, Ints]:
    """The text with `SET_ASIDE` for each bullet, and their rows of start and end."""
    text = with_real_delimiters(text)
    if plain := _set_plain_times_aside(text):
        return plain
    parts: list[Any] = BULLET.split(text)
    between = parts[::3]
    del parts[::3]
    return (b" %b " % SET_ASIDE).join(between), _parse_times(parts)


def _set_plain_times_aside(text: bytes) -> tuple[bytes, Ints] | None:
    """Much quicker, but only if every bullet is plain, as aligners write them."""
    if (plain := _plain_bullets(text)) is None:
        return None
    # Runs of bytes to keep and to blank take turns.
    bounds = ending_in(plain.delimiters, len(text))
    bounds[1::2] += 1
    masks = np.zeros(len(bounds), np.uint8)
    masks[::2] = 0xFF
    kept = masks.repeat(gaps(np.concatenate(([0], bounds))))
    blanked = np.frombuffer(text, np.uint8) & kept
    blanked |= ~kept & ord(" ")
    blanked[plain.delimiters[::2] + 1] = ord(SET_ASIDE)
    return blanked.tobytes(), plain.times


class _PlainBullets(NamedTuple):
    delimiters: Ints
    times: Ints


def _plain_bullets(text: bytes) -> _PlainBullets | None:
    """None unless every bullet is two times and no more."""
    data = np.frombuffer(text, np.uint8)
    delimiters, middles = where(data == ord(DELIMITER)), where(data == ord("_"))
    firsts, lasts = delimiters[::2], delimiters[1::2]
    if len(firsts) != len(lasts):
        return None
    if len(middles) != len(firsts):  # Words may have underscores too.
        middles = ending_in(middles, 0).take(middles.searchsorted(firsts))
    starts, ends = parse_numbers(text, firsts + 1, middles), parse_numbers(text, middles + 1, lasts)
    if starts is None or ends is None:
        return None
    return _PlainBullets(delimiters, np.column_stack((starts, ends)))


def _parse_times(times: list[bytes | None]) -> Ints:
    """Rows of start and end, from the groups of `BULLET`. A link has the times `UNTIMED`."""
    written = filter(None, times) if all(times) else (each or b"-1" for each in times)
    return np.fromstring(b" ".join(written), np.int64, sep=" ").reshape(-1, 2)
