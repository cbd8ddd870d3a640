"""Content-derived names."""

import msgspec
from blake3 import blake3

_CANONICAL = msgspec.json.Encoder(order="sorted")


def identity(facts: object) -> str:
    """The BLAKE3 of `facts` as canonical JSON: sorted keys, no spaces, UTF-8."""
    return blake3(_CANONICAL.encode(facts)).hexdigest()


def pretty_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"
