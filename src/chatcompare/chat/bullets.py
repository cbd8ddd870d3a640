"""Time bullets, in today's notation and the older ones."""

import re
from typing import NamedTuple

DELIMITER = "\x15"

# The two groups are the times. A bullet that links a picture or a text has none.
BULLET = re.compile(
    rb'\x15(?:(?:%[a-z]+:"[^"\x15\n]*+"_)?(\d{1,15}+)_(\d{1,15}+)-?|%[a-z]+:"[^"\x15\n]*+")\x15'
)
_DOT = "•".encode()
_DOTTED = re.compile(_DOT + rb'((?:%[a-z]+:"[^"\n]{0,255}+")?\d*+_[\w-]*+)' + _DOT)


class Bullet(NamedTuple):
    start_ms: int
    end_ms: int

    def __str__(self) -> str:
        return f"{DELIMITER}{self.start_ms}_{self.end_ms}{DELIMITER}"


def with_real_delimiters(text: bytes) -> bytes:
    """Rewrite bullets that were saved between visible dots."""
    return text if text.isascii() else _DOTTED.sub(b"\x15\\1\x15", text)


def parse_bullet(written: bytes) -> Bullet | None:
    match = BULLET.fullmatch(written)
    return Bullet(int(match[1]), int(match[2])) if match and match[1] else None


def final_bullet(tier: bytes) -> Bullet | None:
    """The bullet that ends a tier, if one does."""
    tier = with_real_delimiters(tier).rstrip()
    return parse_bullet(tier[tier.rfind(b"\x15", 0, -1) :])
