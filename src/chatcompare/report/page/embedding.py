"""JSON that is safe inside a page, and of bounded size.

Every part of a page that can grow has a share in bytes, counted after escaping. The shares of a
page add up to less than 15 MB.
"""

from collections.abc import Iterable
from itertools import islice

import msgspec

_AT_ONCE = 500

_encode = msgspec.json.Encoder().encode


def escaped(json: bytes) -> bytes:
    """Without `<`, nothing in it can end the element that holds it."""
    return json.replace(b"<", rb"\u003c")


def embedded(value: object) -> bytes:
    return escaped(_encode(value))


def listing(items: Iterable[object], total: int, max_bytes: int) -> dict[str, object]:
    """The first items that fit, and how many there are in all."""
    remaining = iter(items)
    kept: list[bytes] = []
    room = max_bytes
    while batch := list(islice(remaining, _AT_ONCE)):
        if len(together := embedded(batch)) <= room:
            kept.append(together[1:-1])
            room -= len(together)
            continue
        for item in map(embedded, batch):
            if len(item) < room:
                kept.append(item)
                room -= len(item) + 1
        break
    return {"items": msgspec.Raw(b"[%b]" % b",".join(kept)), "total": total}


def clipped(text: str, length: int = 1000) -> str:
    return text if len(text) <= length else text[:length] + "…"
