"""Computes items and stores each as soon as it is done."""

from blake3 import blake3

from chatcompare.chat.lexicon import Lexicon
from chatcompare.errors import InputError
from chatcompare.files import TOO_LARGE, printable, read_bytes
from chatcompare.limits import MAX_FILE_BYTES
from chatcompare.pipeline.model import Item, Unread
from chatcompare.runs.listing import Source
from chatcompare.runs.store import Record, Store

_LEXICON_ENTRIES = 400_000  # About 200 MB. Past this a new lexicon is begun.


class Worker:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lexicon = Lexicon()
        store.create()

    def compute(self, item: Item) -> Record:
        if len(self._lexicon) > _LEXICON_ENTRIES:
            self._lexicon = Lexicon()
        record = item.task.compute(item, list(map(_contents, item.sources)), self._lexicon)
        self._store.put(item.id, record)
        return record


def _contents(source: Source) -> bytes | Unread:
    """The very bytes that the item's id was made from."""
    if source.error or source.size > MAX_FILE_BYTES:
        return Unread(source.error or TOO_LARGE)
    try:
        data = read_bytes(source.path)
    except FileNotFoundError:
        data = None
    if data is None or blake3(data).hexdigest() != source.blake3:
        raise InputError(
            f"{printable(source.path)} changed during the run, so it was not used; "
            "run the same command again"
        )
    return data
