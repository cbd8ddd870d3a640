"""Tells a user's edits from what a command wrote, in a plain folder of the user's choice."""

import os
from collections.abc import Iterable

import msgspec

from chatcompare.files import AnyPath
from chatcompare.runs.listing import hash_file
from chatcompare.runs.output import HIDDEN_OUTPUT
from chatcompare.runs.run_folder import Digests, have_same_bytes, holds
from chatcompare.runs.store import read_checked, write_checked


class WrittenFiles:
    def __init__(self, folder: AnyPath) -> None:
        self._folder = os.fspath(folder)
        self._index = os.path.join(folder, HIDDEN_OUTPUT, "written")
        stored = read_checked(self._index)
        self._digests = {} if stored is None else msgspec.json.decode(stored, type=Digests)

    def would_lose(self, name: str, draft: str) -> bool:
        """Whether putting `draft` in the place of `name` would destroy a user's work."""
        path = os.path.join(self._folder, name)
        is_ours = holds(path, self._digests.get(name, "")) or have_same_bytes(path, draft)
        return os.path.exists(path) and not is_ours

    def record(self, names: Iterable[str]) -> None:
        self._digests |= {name: hash_file(os.path.join(self._folder, name))[1] for name in names}
        os.makedirs(os.path.dirname(self._index), exist_ok=True)
        write_checked(self._index, msgspec.json.encode(self._digests, order="sorted"))
