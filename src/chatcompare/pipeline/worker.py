"""Computes items and stores each as soon as it is done."""

from collections.abc import Iterable, Iterator

from chatcompare.chat.lexicon import Lexicon
from chatcompare.files import TOO_LARGE
from chatcompare.limits import MAX_FILE_BYTES
from chatcompare.pipeline.model import Item, Loaded, Unread
from chatcompare.runs.listing import Source, read_unchanged
from chatcompare.runs.store import Record, Store

_LEXICON_ENTRIES = 400_000  # About 200 MB. Past this a new lexicon is begun.
_GROUP_BYTES = 3 << 20
_GROUP_ITEMS = 128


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
            loaded = [Loaded(item, list(map(_contents, item.sources))) for item in group]
            for item, record in zip(
                group, group[0].task.compute(loaded, self._lexicon), strict=True
            ):
                self._store.put(item.id, record)
                yield record

    def compute_all(self, items: Iterable[Item]) -> int:
        return sum(1 for _ in self.compute(items))


def _groups(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Runs of small items of one task: a few tenths of a second's work at most."""
    group: list[Item] = []
    size = 0
    for item in items:
        size += item.size
        if group and (
            size > _GROUP_BYTES or len(group) == _GROUP_ITEMS or item.task is not group[0].task
        ):
            yield group
            group, size = [], item.size
        group.append(item)
    if group:
        yield group


def _contents(source: Source) -> bytes | Unread:
    if source.error or source.size > MAX_FILE_BYTES:
        return Unread(source.error or TOO_LARGE)
    return read_unchanged(source)
