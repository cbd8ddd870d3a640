"""Tells whether files have changed since a job saw them, without opening any if it can.

A snapshot digests each file's size, times and inode. A change time cannot be set, so it also
shows an edit that keeps the size and the modification time. Windows has none, so there the
files are hashed.
"""

import marshal
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from blake3 import blake3
from msgspec import Struct

from chatcompare.pipeline.workflow.work_files import save
from chatcompare.runs.listing import Listing, Root, find_files, hash_file, list_root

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
        facts += [sorted(_states_below(folder)) for folder in self.folders]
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


def _states_below(folder: str) -> Iterator[tuple[str, State]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _states_below(entry.path)
            else:
                yield entry.path, _state(entry.stat(follow_symlinks=False))


def snapshot_of(files: Sequence[str], read_ns: int) -> Snapshot:
    """Of files that were read after `read_ns`. It never holds if they have changed since then."""
    snapshot = Snapshot(files=files)
    snapshot.digest = snapshot.current_digest() * _were_settled(files, read_ns)
    return snapshot


def hash_and_record(root: Root, snapshot_file: str) -> Listing:
    """The snapshot is taken first, so any change during the hashing spoils it, even if undone."""
    began_ns, found, snapshot = time.time_ns(), find_files(root), Snapshot([root])
    # Only a folder's own times show that it was swapped for another and back.
    inner = set(map(Path, set(map(os.path.dirname, found.paths))))
    folders = {str(root.path / above) for each in inner for above in (each, *each.parents)}
    before = list(map(state, folders))
    digest = snapshot.current_digest()
    listing = list_root(root)
    # A file may become readable with no change to its own state.
    hashed = [source.name for source in listing.sources if not source.error]
    is_same = (hashed, listing.other_files) == (list(found.paths), found.other_files)
    is_same &= before == list(map(state, folders))
    snapshot.digest = digest * (is_same and _were_settled(found.paths.values(), began_ns))
    save(snapshot_file, snapshot)
    return listing


def _were_settled(paths: Iterable[str], at_ns: int) -> bool:
    """A second change within one tick of the file system's clock would leave no trace."""
    newest = max((state(path)[-1] for path in paths), default=0)
    return newest + (_TICK_NS if newest % _SECOND_NS else _COARSEST_TICK_NS) < at_ns
