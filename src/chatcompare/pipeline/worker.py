"""Computes items and stores each as soon as it is done."""

import re
from collections.abc import Iterable, Iterator

from chatcompare.chat.lexicon import Lexicon
from chatcompare.files import TOO_LARGE
from chatcompare.limits import MAX_FILE_BYTES
from chatcompare.pipeline.model import Item, Loaded, Unread
from chatcompare.runs.listing import Source, read_unchanged
from chatcompare.runs.store import Record, Store

_LEXICON_ENTRIES = 400_000  # About 200 MB. Past this a new lexicon is begun.
_GROUP_BYTES = 5 << 20
_GROUP_ITEMS = 128
_DEPENDENT_TIER = re.compile(rb"\n%.*")
_DEPENDENT_WEIGHT = 1 / 8
_SAMPLE_BYTES = 2048


class Worker:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lexicon = Lexicon()
        store.create()

    def compute(self, items: Iterable[Item]) -> Iterator[Record]:
        """Gives each record once it is stored."""
        for group in _groups(items):
            if len(self._lexicon) > _LEXICON_ENTRIES:
                self._lexicon = Lexicon()
            records = group[0].item.task.compute(group, self._lexicon)
            for (item, _), record in zip(group, records, strict=True):
                self._store.put(item.id, record)
                yield record

    def compute_all(self, items: Iterable[Item]) -> int:
        return sum(1 for _ in self.compute(items))


def _groups(items: Iterable[Item]) -> Iterator[list[Loaded]]:
    """Runs of small items of one task: a few tenths of a second's work at most."""
    group: list[Loaded] = []
    weight = 0.0
    for item in items:
        if group and (
            weight + item.size > _GROUP_BYTES
            or len(group) == _GROUP_ITEMS
            or item.task is not group[0].item.task
        ):
            yield group
            group, weight = [], 0
        group.append(Loaded(item, list(map(_contents, item.sources))))
        weight += sum(_weight(each) for each in group[-1].contents if isinstance(each, bytes))
    if group:
        yield group


def _weight(data: bytes) -> float:
    """Its size, with less for dependent tiers: memory follows the number of words."""
    sample = data[len(data) // 2 : len(data) // 2 + _SAMPLE_BYTES]
    dependent = sum(map(len, _DEPENDENT_TIER.findall(sample))) / _SAMPLE_BYTES
    return len(data) * (1 - dependent * (1 - _DEPENDENT_WEIGHT))


def _contents(source: Source) -> bytes | Unread:
    if source.error or source.size > MAX_FILE_BYTES:
        return Unread(source.error or TOO_LARGE)
    return read_unchanged(source)
