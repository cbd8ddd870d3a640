"""The content-addressed store: one checksummed record for each finished work item."""

import os
from collections.abc import Iterable, Iterator

import lz4.block
import msgspec
from blake3 import blake3
from msgspec import Struct

from chatcompare.files import read_bytes, replace_file

_FORMAT = b"chatcompare record 1"
_CHECKSUM_BYTES = 32
_SMALL_BYTES = 2048  # Below this, compressing saves no disk block.
_LARGE_BYTES = 1 << 24


class Part(Struct, array_like=True, gc=False):
    """Ready-made bytes of a run folder, kept in pieces so that a huge one is never held whole."""

    blake3: str
    size: int
    is_compressed: bool
    pieces: list[bytes]

    @classmethod
    def of(cls, chunks: Iterable[bytes | memoryview]) -> "Part":
        hasher = blake3()
        size = 0
        pieces = []
        for piece in _gathered(chunks):
            hasher.update(piece)
            size += len(piece)
            pieces.append(lz4.block.compress(piece) if size > _SMALL_BYTES else piece)
        return cls(hasher.hexdigest(), size, size > _SMALL_BYTES, pieces)

    def __iter__(self) -> Iterator[bytes]:
        return map(lz4.block.decompress, self.pieces) if self.is_compressed else iter(self.pieces)

    def joined(self) -> bytes:
        return b"".join(self)


def _gathered(chunks: Iterable[bytes | memoryview]) -> Iterator[bytes]:
    waiting: list[bytes | memoryview] = []
    size = 0
    for chunk in chunks:
        waiting.append(chunk)
        size += len(chunk)
        if size > _LARGE_BYTES:
            yield b"".join(waiting)
            waiting, size = [], 0
    if size:
        yield b"".join(waiting)


class Record(Struct, array_like=True, gc=False):
    summary: bytes  # Small, and all that aggregation has to decode.
    parts: dict[str, Part]


_DECODER = msgspec.msgpack.Decoder(Record)
_ENCODER = msgspec.msgpack.Encoder()


class Store:
    def __init__(self, output: str) -> None:
        self.folder = os.path.join(output, "cache", "records")

    def create(self) -> None:
        os.makedirs(self.folder, exist_ok=True)

    def ids(self) -> set[str]:
        """The names that are present, whether or not their records are sound."""
        return set(os.listdir(self.folder)) if os.path.isdir(self.folder) else set()

    def put(self, item_id: str, record: Record) -> None:
        write_checked(f"{self.folder}/{item_id}", _ENCODER.encode(record))

    def has(self, item_id: str) -> bool:
        return read_checked(f"{self.folder}/{item_id}") is not None

    def get(self, item_id: str) -> Record | None:
        data = read_checked(f"{self.folder}/{item_id}")
        return None if data is None else _DECODER.decode(data)


def write_checked(path: str, data: bytes) -> None:
    replace_file(path, _checksum(path, data) + data)


def read_checked(path: str) -> memoryview | None:
    """What `write_checked` wrote under this name, or None if it is missing or damaged."""
    try:
        stored = memoryview(read_bytes(path))
    except FileNotFoundError:
        return None
    data = stored[_CHECKSUM_BYTES:]
    return data if stored[:_CHECKSUM_BYTES] == _checksum(path, data) else None


def _checksum(path: str, data: bytes | memoryview) -> bytes:
    """Covers the name too, so that a record copied over another is found out."""
    name = os.fsencode(path.rpartition(os.sep)[2])
    return blake3(_FORMAT + name).update(data).digest()
