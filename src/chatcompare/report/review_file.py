"""review/PAIR_ID.json: JSON with one difference a line, so that it can be read in part."""

from collections.abc import Iterator, Mapping, Sequence

import msgspec

from chatcompare.compare.results import pieces

_ENCODER = msgspec.json.Encoder()
_END = b"]}\n"


def review_chunks(heading: Mapping[str, object], passages: Sequence[object]) -> Iterator[bytes]:
    top = {
        "pair_id": heading["pair_id"],
        "evidence_only": True,
        **heading,
        "difference_count": len(passages),
    }
    yield _ENCODER.encode(top).removesuffix(b"}") + b',"differences":[\n'
    for piece in pieces(slice(0, len(passages))):
        yield b",\n".join(map(_ENCODER.encode, passages[piece]))
        yield b",\n" if piece.stop < len(passages) else b"\n"
    yield _END


def read_review(path: str, max_bytes: int) -> bytes:
    """The file, or valid JSON with as many of its first differences as fit in `max_bytes`."""
    with open(path, "rb") as file:
        top = file.readline()
        rest = file.read(max(max_bytes - len(top), len(_END)))
    if rest == _END or rest.endswith(b"\n" + _END):
        return top + rest
    return top + rest[: rest.rfind(b"\n") + 1].removesuffix(b",\n") + _END
