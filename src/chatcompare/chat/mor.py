"""The grammar of one %mor item, in UD or legacy MOR notation."""

import re
from functools import lru_cache

from msgspec import Struct

_POS = r"[^|+~$#^&=\[\]<>()]+"
_NEXT_WORD = r"(?=[^|~$^]{1,64}\|)"
_JOINTS = re.compile(r"[~$^]")
_ALTERNATIVE = re.compile(rf"\^{_NEXT_WORD}")
_CLITIC = re.compile(rf"(~|\${_NEXT_WORD})")
_CHUNK = re.compile(rf"(?P<prefixes>(?:[^|#]++#)*+)(?P<pos>{_POS}|#)\|(?P<rest>[^<>\[\]].*)")
_STEM = re.compile(r"(.[^-&=]*+)(.*)")
_AFFIX = re.compile(r"[-&]([^-&]+)")
# `Number=Plur` is a feature. In `3S=goes`, what follows the sign is a gloss.
_KEYED_FEATURE = re.compile(r"[A-Z][a-z][^=]*=")


class Chunk(Struct, frozen=True, gc=False):
    pos: str
    lemma: str
    features: tuple[str, ...]


class MorItem(Struct, frozen=True, gc=False):
    """A word's analysis: its host, with any clitics before and after."""

    written: str
    chunks: tuple[Chunk, ...]
    host: int = 0


def parse_item(written: str) -> MorItem | None:
    """The item, or None if it is malformed."""
    if not _JOINTS.search(written):
        chunk = _parse_chunk(written)
        return MorItem(written, (chunk,)) if chunk else None
    readings = [_parse_reading(reading) for reading in _ALTERNATIVE.split(written)]
    valid = [reading for reading in readings if reading is not None]
    if len(valid) < len(readings):
        return None
    first = valid[0]
    if len(valid) == 1:
        return first
    merged = _merge([reading.chunks[reading.host] for reading in valid])
    chunks = (*first.chunks[: first.host], merged, *first.chunks[first.host + 1 :])
    return MorItem(written, chunks, first.host)


def _parse_reading(written: str) -> MorItem | None:
    parts = _CLITIC.split(written)
    chunks = tuple(chunk for part in parts[::2] if (chunk := _parse_chunk(part)))
    if len(chunks) < len(parts[::2]):
        return None
    return MorItem(written, chunks, parts[1::2].count("$"))


def _parse_chunk(written: str) -> Chunk | None:
    match = _CHUNK.fullmatch(written)
    if match is None:
        return None
    prefixes, pos, rest = match.groups()
    is_compound = rest[0] == "+" and "|" in rest
    stems = [part.rpartition("|")[2] for part in rest[1:].split("+")] if is_compound else [rest]
    lemmas = []
    features = [f"{prefix}#" for prefix in prefixes.split("#")[:-1]] if prefixes else []
    for stem in stems:
        parts = _STEM.match(stem)
        if parts is None or "|" in stem[1:]:
            return None
        lemmas.append(parts[1])
        features += _affixes(parts[2])
    return Chunk(pos, "+".join(lemmas), tuple(features))


@lru_cache(maxsize=4096)
def _affixes(ending: str) -> tuple[str, ...]:
    return tuple(map(_without_gloss, _AFFIX.findall(ending)))


def _without_gloss(affix: str) -> str:
    return affix if _KEYED_FEATURE.match(affix) else affix.partition("=")[0]


def _merge(alternatives: list[Chunk]) -> Chunk:
    """Alternatives that nobody chose between count as one analysis that names them all."""
    return Chunk(
        "^".join(sorted({chunk.pos for chunk in alternatives})),
        "^".join(sorted({chunk.lemma for chunk in alternatives})),
        tuple(dict.fromkeys(feature for chunk in alternatives for feature in chunk.features)),
    )
