"""What converting a file is expected to take."""

from collections.abc import Sequence

from chatcompare.limits import MEGABYTE
from chatcompare.pipeline.capacity import process_count

_SECONDS_PER_FILE = 0.0005
_SECONDS_PER_MEGABYTE = 0.06
_MEMORY_PER_BYTE = 20  # A file's fields are all in memory at once, each a Python string.


def seconds_for(size: int) -> float:
    return _SECONDS_PER_FILE + size / MEGABYTE * _SECONDS_PER_MEGABYTE


def processes_for_files(sizes: Sequence[int], asked: int | None) -> int:
    seconds = sum(map(seconds_for, sizes))
    return process_count(asked, seconds=seconds, bytes_each=max([1, *sizes]) * _MEMORY_PER_BYTE)
