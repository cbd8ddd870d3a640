"""Builds a run folder out of sight, and makes it appear whole."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from chatcompare.files import open_for_writing
from chatcompare.runs.digests import DigestBuilder, Digests, holds
from chatcompare.runs.store import Part

_HANDOVER_BYTES = 1 << 22  # Enough to be worth a thread's waking.
_STAMPED_BYTES = 1 << 14  # A smaller file is hashed about as quickly as its stamp is taken.


# A file's inode, size and two times. As ctime cannot be set, any change to the file moves it.
Stamp = tuple[int, int, int, int]


class Previous(NamedTuple):
    """The last run folder of the same kind, whose files a new one may share."""

    folder: str
    digests: Digests
    stamps: dict[str, Stamp]  # By digest: files as they were when known to be sound.


class Draft:
    """A run folder being written. `digests` has the digest of each file so far."""

    def __init__(self, path: str, previous: Previous, threads: int) -> None:
        self.path = path
        self.digests: Digests = {}
        self.stamps: dict[str, Stamp] = {}
        self._previous = previous
        self._folders = {""}
        self._waiting: list[tuple[str, Part]] = []
        self._waiting_bytes = 0
        self._helpers = threads - 1
        self._pool = ThreadPoolExecutor(max(self._helpers, 1))
        self._handed_over: list[Future[None]] = []

    def write(self, name: str, *chunks: Iterable[bytes]) -> None:
        with self.appending(name) as append:
            for each in chunks:
                append(each)

    @contextmanager
    def appending(self, name: str) -> Iterator[Callable[[Iterable[bytes]], None]]:
        digest = DigestBuilder()
        with open_for_writing(f"{self.path}/{name}") as write:

            def append(chunks: Iterable[bytes]) -> None:
                for chunk in digest.counting(chunks):
                    write(chunk)

            yield append
        self.digests[name] = digest.finish()

    def place(self, name: str, part: Part) -> None:
        """Make a stored part a file, soon."""
        if (folder := name.rpartition("/")[0]) not in self._folders:
            os.makedirs(f"{self.path}/{folder}", exist_ok=True)
            self._folders.add(folder)
        self.digests[name] = part.blake3
        self._waiting.append((name, part))
        self._waiting_bytes += part.size
        if self._waiting_bytes > _HANDOVER_BYTES:
            self._hand_over()

    def flush(self) -> None:
        """Wait until every file that was placed is there."""
        self._place_all(self._waiting)
        self._waiting, self._waiting_bytes = [], 0
        while self._handed_over:
            self._handed_over.pop().result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _hand_over(self) -> None:
        """Hashing, decompressing and writing all release the interpreter, so threads gain."""
        while self._handed_over and self._handed_over[0].done():
            self._handed_over.pop(0).result()
        if len(self._handed_over) < 2 * self._helpers:
            self._handed_over.append(self._pool.submit(self._place_all, self._waiting))
        else:
            self._place_all(self._waiting)
        self._waiting, self._waiting_bytes = [], 0

    def _place_all(self, parts: list[tuple[str, Part]]) -> None:
        for name, part in parts:
            path = f"{self.path}/{name}"
            if not self._share(name, part):
                with open_for_writing(path) as write:
                    for piece in part:
                        write(piece)
            # A clock of whole seconds could hide an edit made soon after.
            if part.size > _STAMPED_BYTES and (stamp := _stamp(path))[-1] % 10**9:
                self.stamps[part.blake3] = stamp

    def _share(self, name: str, part: Part) -> bool:
        """Link the last run's copy if it is sound: that takes less time, and no more disk."""
        previous = self._previous
        path, known = f"{previous.folder}/{name}", previous.stamps.get(part.blake3)
        if previous.digests.get(name) == part.blake3:
            with suppress(OSError):
                if (known and known == _stamp(path)) or holds(path, part.blake3):
                    os.link(path, f"{self.path}/{name}")
                    return True
        return False


def _stamp(path: str) -> Stamp:
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def reveal(draft: Draft, folder: str) -> None:
    """Give the draft its name. A folder that has it is mended, keeping any files users added."""
    os.makedirs(os.path.dirname(folder), exist_ok=True)
    try:
        os.rename(draft.path, folder)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOTDIR):
            raise
        for name, digest in draft.digests.items():
            if not holds(f"{folder}/{name}", digest):
                os.makedirs(os.path.dirname(f"{folder}/{name}"), exist_ok=True)
                os.replace(f"{draft.path}/{name}", f"{folder}/{name}")
