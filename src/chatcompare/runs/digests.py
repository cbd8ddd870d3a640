"""What a file of a run folder must hold.

A digest is the file's BLAKE3 or, for one joined from pieces whose hashes were known, a
`SIZE:BLAKE3` for each piece, between spaces.
"""

from collections.abc import Iterable, Iterator

from blake3 import blake3

from chatcompare.runs.listing import BLOCK_BYTES, hash_file
from chatcompare.runs.store import Part

Digests = dict[str, str]


class DigestBuilder:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._size, self._hasher = 0, blake3()

    def counting(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Passes the chunks on. A stored part is not hashed again."""
        if isinstance(chunks, Part):
            self._end_piece()
            self._pieces.append(f"{chunks.size}:{chunks.blake3}")
            yield from chunks
            return
        for chunk in chunks:
            self._size += len(chunk)
            self._hasher.update(chunk)
            yield chunk

    def finish(self) -> str:
        if not self._pieces:
            return self._hasher.hexdigest()
        self._end_piece()
        return " ".join(self._pieces)

    def _end_piece(self) -> None:
        if self._size:
            self._pieces.append(f"{self._size}:{self._hasher.hexdigest()}")
            self._size, self._hasher = 0, blake3()


def is_intact(folder: str, digests: Digests) -> bool:
    return all(holds(f"{folder}/{name}", digest) for name, digest in digests.items())


def holds(path: str, digest: str) -> bool:
    try:
        return _holds_pieces(path, digest) if ":" in digest else hash_file(path)[1] == digest
    except OSError:
        return False


def _holds_pieces(path: str, digest: str) -> bool:
    with open(path, "rb") as file:
        for piece in digest.split():
            size, _, expected = piece.partition(":")
            left, hasher = int(size), blake3()
            while block := file.read(min(left, BLOCK_BYTES)):
                hasher.update(block)
                left -= len(block)
            if hasher.hexdigest() != expected:
                return False
        return not file.read(1)
