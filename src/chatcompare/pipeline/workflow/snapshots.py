"""Tells whether files have changed since a job saw them, without opening any if it can.

A snapshot digests each file's size, times and inode. A change time cannot be set, so it also
shows an edit that keeps the size and the modification time. Windows has none, so there the
files are hashed.
"""

import marshal
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from blake3 import blake3
from msgspec import Struct

from chatcompare.pipeline.workflow.work_files import load_or_none, save
from chatcompare.runs.listing import Root, find_files, hash_file

_SECOND_NS = 10**9
_TICK_NS = 10**7
_COARSEST_TICK_NS = 2 * _SECOND_NS
_HAS_CHANGE_TIMES = sys.platform != "win32"

State = tuple[int, int, int, int]


class Snapshot(Struct):
    roots: Sequence[Root] = ()
    files: Sequence[str] = ()
    folders: Sequence[str] = ()  # Our own, of which every file counts.
    digest: str = ""  # Empty if the files may have changed while they were being read.

    def current_digest(self) -> str:
        facts: list[object] = [list(map(_version, self.files))]
        for root in self.roots:
            found = find_files(root)
            facts += [found.other_files, found.paths, list(map(_version, found.paths.values()))]
        linked: dict[int, State] = {}
        facts += [sorted(_states_below(folder, linked)) for folder in self.folders]
        return blake3(marshal.dumps(facts, 0)).hexdigest()

    def is_current(self) -> bool:
        with suppress(OSError):
            return self.digest == self.current_digest()
        return False


def state(path: str) -> State:
    try:
        return _state(os.stat(path))
    except OSError:
        return 0, 0, 0, 0


def _version(path: str) -> object:
    if not _HAS_CHANGE_TIMES and os.path.isfile(path):
        with suppress(OSError):
            return state(path), hash_file(path)
    return state(path)


def _state(status: os.stat_result) -> State:
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def _states_below(folder: str, linked: dict[int, State]) -> Iterator[tuple[str, State]]:
    """A file with several hard links is asked for its state once."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _states_below(entry.path, linked)
            elif known := linked.get(entry.inode()):
                yield entry.path, known
            else:
                status = entry.stat(follow_symlinks=False)
                if status.st_nlink > 1:
                    linked[status.st_ino] = _state(status)
                yield entry.path, _state(status)


def is_unchanged(snapshot_file: str) -> bool:
    snapshot = load_or_none(snapshot_file, Snapshot)
    return snapshot is not None and snapshot.is_current()


def snapshot_since(began_ns: int, snapshot: Snapshot, others: Sequence[str] = ()) -> Snapshot:
    """The files as they are, if neither they nor `others` have changed since `began_ns`."""
    digest = snapshot.current_digest()
    # A second change within one tick of the file system's clock would leave no trace.
    newest = max((state(path)[-1] for path in (*snapshot.files, *others)), default=0)
    is_settled = newest + (_TICK_NS if newest % _SECOND_NS else _COARSEST_TICK_NS) < began_ns
    return Snapshot(snapshot.roots, snapshot.files, snapshot.folders, digest * is_settled)


class RootWatch:
    """Made before a root is hashed, so that its snapshot is of the files that were hashed."""

    def __init__(self, root: Root) -> None:
        self._root, self._began_ns = root, time.time_ns()
        self.found = find_files(root)
        self._folders = {
            os.path.join(root.path, name[:end])
            for name in self.found.paths
            for end in (0, *(at for at, letter in enumerate(name) if letter == "/"))
        }
        self._before = self._states()

    def _states(self) -> list[State]:
        """A folder's times show a file that was swapped for another and back."""
        return list(map(state, (*self.found.paths.values(), *self._folders)))

    def record(self, snapshot_file: str, *, is_trusted: bool = True) -> None:
        paths = list(self.found.paths.values())
        snapshot = snapshot_since(self._began_ns, Snapshot([self._root]), paths)
        is_same = (self.found, self._before) == (find_files(self._root), self._states())
        snapshot.digest *= is_trusted and is_same
        save(snapshot_file, snapshot)
