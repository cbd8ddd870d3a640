"""Lets a rerun see that nothing has changed without opening any input.

A receipt records the size, times and inode of every input and result of a finished job. A
file's ctime cannot be set, so even an edit that keeps its size and mtime voids the receipt.
"""

import json
import marshal
import os
from contextlib import suppress
from stat import S_ISDIR
from typing import Any, NamedTuple

from blake3 import blake3

from chatcompare.files import read_bytes, replace_file
from chatcompare.runs.listing import Root, find_files

_SECOND_NS = 10**9
_COARSEST_CLOCK_NS = 2 * _SECOND_NS


class Snapshot(NamedTuple):
    digest: str
    sizes: list[int]  # Of each root.
    newest_ns: int


def snapshot(roots: list[Root], files: list[str]) -> Snapshot:
    hasher = blake3()
    sizes = []
    newest = 0
    found = list(map(find_files, roots))
    hasher.update(marshal.dumps([each.other_files for each in found], 0))
    listed = ([root.path, *each.paths.values()] for root, each in zip(roots, found, strict=True))
    for paths in (*listed, files):
        states = [_state(path) for path in sorted(paths)]
        hasher.update(marshal.dumps(states, 0))
        sizes.append(sum(state[1] for state in states))
        newest = max(newest, max((state[3] for state in states), default=0))
    return Snapshot(hasher.hexdigest(), sizes[:-1], newest)


def _state(path: str) -> tuple[str, int, int, int, int]:
    try:
        status = os.stat(path)
    except OSError:
        return path, 0, 0, 0, 0
    if S_ISDIR(status.st_mode):  # Its files speak for it; its own times move for other reasons.
        return os.path.realpath(path), 0, 0, 0, status.st_ino
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


class PendingReceipt(NamedTuple):
    """The inputs as they were before the job began."""

    path: str
    roots: list[Root]
    files: list[str]
    before: Snapshot
    began_ns: int

    def complete(self, folders: list[str], files: list[str], message: object) -> None:
        """Record the results, and what to tell the user on a rerun."""
        # An input written as the job began could change again within one tick of the clock.
        newest = self.before.newest_ns
        if newest + (0 if newest % _SECOND_NS else _COARSEST_CLOCK_NS) >= self.began_ns:
            return
        results = [Root(folder) for folder in folders]
        watched = [
            (self.roots, self.files, self.before.digest),
            (results, files, snapshot(results, files).digest),
        ]
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        replace_file(self.path, json.dumps({"watched": watched, "message": message}).encode())


def still_valid(path: str) -> Any:
    """The message in a receipt, or None if there is no receipt or anything in it has changed."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        receipt = json.loads(read_bytes(path))
        for roots, files, digest in receipt["watched"]:
            watched = [Root(folder, tuple(ends), tuple(named)) for folder, ends, named in roots]
            if snapshot(watched, files).digest != digest:
                return None
        return receipt["message"]
    return None
