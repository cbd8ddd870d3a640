"""The content-addressed store: one checksummed record for each finished work item."""

import os

from blake3 import blake3

from chatcompare.files import read_bytes, replace_file

_FORMAT = b"chatcompare record 1"
_CHECKSUM_BYTES = 32

Record = bytes | memoryview  # In a form that its kind of job declares.


class Store:
    def __init__(self, output: str) -> None:
        self.folder = os.path.join(output, "cache", "records")

    def create(self) -> None:
        os.makedirs(self.folder, exist_ok=True)

    def ids(self) -> set[str]:
        """The names that are present, whether or not their records are sound."""
        return set(os.listdir(self.folder)) if os.path.isdir(self.folder) else set()

    def put(self, item_id: str, record: Record) -> None:
        write_checked(f"{self.folder}/{item_id}", record)

    def has(self, item_id: str) -> bool:
        return read_checked(f"{self.folder}/{item_id}") is not None

    def get(self, item_id: str) -> Record | None:
        return read_checked(f"{self.folder}/{item_id}")


def write_checked(path: str, data: Record) -> None:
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
