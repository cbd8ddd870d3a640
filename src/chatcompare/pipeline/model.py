"""What a kind of job supplies: its identities, its computation and its report.

A job is planned into runs. A run is a list of items, and becomes one run folder.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from chatcompare.limits import MAX_FILE_BYTES, MEGABYTE
from chatcompare.pipeline.capacity import process_count
from chatcompare.runs.batching import Sizing, split
from chatcompare.runs.listing import Listing, Root, Source

if TYPE_CHECKING:
    from chatcompare.chat.lexicon import Lexicon
    from chatcompare.pipeline.conversion.cache import Conversion
    from chatcompare.runs.outcome import Findings
    from chatcompare.runs.store import Record

_SECONDS_PER_ITEM = 0.0005
_BASE_MEMORY = 700 * MEGABYTE
_MEMORY_PER_INPUT_BYTE = 25


class Unread(NamedTuple):
    """Stands for the bytes of an input that cannot be read."""

    cause: str


class Task(Protocol):
    @property
    def seconds_per_megabyte(self) -> float: ...

    def compute(self, group: list[Loaded], lexicon: Lexicon) -> Iterable[Record]:
        """A record for each item: a function of its contents and of what its id covers, only."""


class Item(NamedTuple):
    id: str
    sources: tuple[Source, ...]
    task: Task

    @property
    def size(self) -> int:
        return sum(source.size for source in self.sources)

    @property
    def seconds(self) -> float:
        return _SECONDS_PER_ITEM + self.size / MEGABYTE * self.task.seconds_per_megabyte

    @property
    def memory(self) -> int:
        """The peak, in bytes, of a process that computes it. Too large a file is never read."""
        read = sum(source.size for source in self.sources if source.size <= MAX_FILE_BYTES)
        return _BASE_MEMORY + _MEMORY_PER_INPUT_BYTE * read


def processes_for(items: list[Item], asked: int | None) -> int:
    seconds = sum(item.seconds for item in items)
    return process_count(
        asked, seconds=seconds, bytes_each=max((item.memory for item in items), default=1)
    )


def split_items(items: Iterable[Item], sizing: Sizing) -> list[list[Item]]:
    """Each batch gets an even share of each task, so a wrong cost for one unbalances nothing."""
    by_task: dict[int, list[Item]] = {}
    for item in items:
        by_task.setdefault(id(item.task), []).append(item)
    return split(list(by_task.values()), lambda item: item.seconds, sizing)


class Loaded(NamedTuple):
    item: Item
    contents: list[bytes | Unread]


class Report(Protocol):
    def write(self, run: Run, records: Iterator[Record], folder: str) -> Findings:
        """Write ordinary files into the empty `folder`."""


@dataclass
class Run:
    kind: str  # Names its folder in `latest/`.
    title: str
    id: str
    items: list[Item]
    report: Report
    extra_files: dict[str, bytes] = field(default_factory=dict)  # Relative to the output.
    converted_ids: list[str] = field(default_factory=list)  # The conversions that it rests on.

    def outside_files(self) -> set[str]:
        """The files of the output that belong to it but lie outside its folder."""
        converted = (source.converted for item in self.items for source in item.sources)
        return {*self.extra_files, *filter(None, converted)}

    def cached_ids(self) -> list[str]:
        """What `prune` must keep for it."""
        return [*(item.id for item in self.items), *self.converted_ids]


class Planner(Protocol):
    def plan(self, listings: list[Listing]) -> list[Run]:
        """`listings` has the files of each root. Raises `InputError`; writes nothing."""


@dataclass
class Job:
    roots: list[Root]
    output: str
    planner: Planner
    settings_files: list[str]  # What it was read from, besides the roots.
    recompute: bool = False
    # Given the listings, the files to convert before planning.
    conversions: Callable[[list[Listing]], list[Conversion]] = lambda listings: []
