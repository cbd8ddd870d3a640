"""What converting a file is expected to take."""

from collections.abc import Sequence

from chatcompare.limits import MAX_FILE_BYTES, MEGABYTE
from chatcompare.pipeline.capacity import process_count

_SECONDS_PER_FILE = 0.0005
_SECONDS_PER_MEGABYTE = 0.06
_BASE_MEMORY = 500 * MEGABYTE
_MEMORY_PER_BYTE = 30  # A file's fields are all in memory at once, each a Python string.


def seconds_for(size: int) -> float:
    return _SECONDS_PER_FILE + size / MEGABYTE * _SECONDS_PER_MEGABYTE


def memory_for(size: int) -> int:
    """The peak of a process, in bytes. Too large a file is never read."""
    return _BASE_MEMORY + _MEMORY_PER_BYTE * size * (size <= MAX_FILE_BYTES)


def processes_for_files(sizes: Sequence[int], asked: int | None) -> int:
    seconds = sum(map(seconds_for, sizes))
    return process_count(asked, seconds=seconds, bytes_each=memory_for(max(sizes, default=0)))
