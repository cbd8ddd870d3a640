"""What a job asks of a cluster. Its files' names carry that, as a node cannot work it out."""

from collections.abc import Sequence
from math import ceil
from typing import Any, Protocol

from chatcompare.limits import MEGABYTE

# A node may be several times slower than the machine that the costs were measured on.
_SLOWNESS = 5
# Costs go by the byte, and a transcript without dependent tiers has far more words in each.
_DENSITY = 4
_START_UP_SECONDS = 240
_HASHED_BYTES_PER_SECOND = 200e6
_HASHING_MEGABYTES = 1000


class Costed(Protocol):
    @property
    def seconds(self) -> float: ...
    @property
    def memory(self) -> int: ...


def batch_resources(batch: Sequence[Costed]) -> str:
    megabytes = ceil(max(each.memory for each in batch) / MEGABYTE)
    return f"{_minutes(_DENSITY * sum(each.seconds for each in batch))}-{megabytes}mb"


def hashing_resources(size: int) -> str:
    return _minutes(size / _HASHED_BYTES_PER_SECOND)


def _minutes(seconds: float) -> str:
    return f"{ceil((_START_UP_SECONDS + _SLOWNESS * seconds) / 60)}min"


def memory(wildcards: Any, attempt: int) -> int:
    return int(wildcards.get("megabytes", _HASHING_MEGABYTES)) << (attempt - 1)


def runtime(wildcards: Any, attempt: int) -> int:
    return int(wildcards.minutes) << (attempt - 1)
