"""An output folder: its run folders, and the cache behind them."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress

import msgspec
from msgspec import Struct

from chatcompare.errors import InputError
from chatcompare.files import printable, read_bytes, rename, write_bytes
from chatcompare.runs.listing import is_inside
from chatcompare.runs.locks import locked, scratch_folder
from chatcompare.runs.outcome import Findings
from chatcompare.runs.run_folder import Digests, hash_folder, holds, is_intact, keep_copy
from chatcompare.runs.store import Store, read_checked, write_checked

HIDDEN_OUTPUT = ".chatcompare"  # The output proper, inside a folder of plain reports.

CONVERTED = "converted"
CONVERSION_INDEXES = "cache/conversions"

_OWN_FOLDERS = ("runs", "latest", "cache", "manifests", "kept", CONVERTED)


class RunIndex(Struct):
    """What a run folder was made from, and what it must hold."""

    kind: str
    item_ids: list[str]
    digests: Digests
    findings: Findings


def check_output(output: str, roots: Iterable[str], key: str) -> None:
    """Refuse an output that would change an input. `key` says where the user gave it."""
    if os.path.lexists(output) and not os.path.isdir(output):
        raise InputError(f"{key}: {printable(output)} is not a folder; choose another output")
    for root in roots:
        if is_inside(output, root) or any(
            is_inside(root, os.path.join(output, own)) for own in _OWN_FOLDERS
        ):
            raise InputError(
                f"{key}: writing to {printable(output)} would change the input folder "
                f"{printable(root)}; choose an output outside it"
            )


class Output:
    def __init__(self, path: str) -> None:
        self.path = path
        self.store = Store(path)
        self.runs = os.path.join(path, "runs")
        self.indexes = os.path.join(path, "cache", "seals")  # The name that 0.1.0 gave it.
        self.reservations = os.path.join(path, "cache", "leases")  # Likewise.
        self._lock = os.path.join(path, "cache", "lock")

    def run_folder(self, run_id: str) -> str:
        return os.path.join(self.runs, run_id)

    def has_index(self, run_id: str) -> bool:
        return os.path.exists(os.path.join(self.indexes, run_id))

    def index(self, run_id: str) -> RunIndex | None:
        data = read_checked(os.path.join(self.indexes, run_id))
        return None if data is None else msgspec.msgpack.decode(data, type=RunIndex)

    def locked(self) -> AbstractContextManager[object]:
        """Held while `latest/` changes, a run is reserved, or `prune` works."""
        return locked(self._lock)

    def scratch(self) -> AbstractContextManager[str]:
        """A private folder on the output's file system. Ask for it before taking the lock."""
        return scratch_folder(os.path.join(self.path, "cache", "scratch"), self._lock)

    def reserve(self, run_id: str, item_ids: list[str]) -> None:
        """Tell `prune` to leave a run's folder and records, until `release`."""
        self.store.create()
        os.makedirs(self.reservations, exist_ok=True)
        with self.locked():
            write_checked(os.path.join(self.reservations, run_id), " ".join(item_ids).encode())

    def release(self, run_id: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(os.path.join(self.reservations, run_id))

    def write_shared_file(self, name: str, data: bytes, run_id: str) -> list[str]:
        """See that the output has a file that lies outside the run folder. Gives any notes."""
        path = os.path.join(self.path, name)
        if os.path.isfile(path) and read_bytes(path) == data:
            return []
        with self.scratch() as scratch:
            write_bytes(f"{scratch}/file", data)
            return self.restore(f"{scratch}/file", self.path, name, run_id)

    def restore(self, source: str, folder: str, name: str, run_id: str) -> list[str]:
        """Move `source` to its place, first keeping any other version. Gives any notes."""
        path = os.path.join(folder, name)
        notes = [keep_copy(folder, name, self.path, run_id)] if os.path.isfile(path) else []
        os.makedirs(os.path.dirname(path), exist_ok=True)
        rename(source, path)
        return notes

    def write_run_folder(
        self,
        kind: str,
        run_id: str,
        item_ids: list[str],
        write: Callable[[str], Findings],
        *,
        rewrite: bool,
    ) -> tuple[Findings, list[str]]:
        """See that the run folder is there and sound. Gives notes on edits that it undid."""
        folder = self.run_folder(run_id)
        with self.scratch() as scratch:
            index = None if rewrite else self.index(run_id)
            if index and is_intact(folder, index.digests):
                self._write_index(run_id, index)  # Its time says which runs are the newest.
                return index.findings, []
            os.mkdir(draft := os.path.join(scratch, "run"))
            try:
                findings = write(draft)
            except OSError as error:
                error.filename = error.filename or draft
                raise
            digests = hash_folder(draft)
            self._write_index(run_id, RunIndex(kind, item_ids, digests, findings))
            return findings, self._move_into_place(draft, run_id, digests)

    def _move_into_place(self, draft: str, run_id: str, digests: Digests) -> list[str]:
        """A new folder appears whole. One that exists is mended, and added files stay in it."""
        folder = self.run_folder(run_id)
        os.makedirs(self.runs, exist_ok=True)
        try:
            if not os.path.isdir(folder):
                rename(draft, folder)
                return []
        except OSError:
            if not os.path.isdir(folder):  # Otherwise another process has just made it.
                raise
        return [
            note
            for name, digest in digests.items()
            if not holds(f"{folder}/{name}", digest)
            for note in self.restore(f"{draft}/{name}", folder, name, run_id)
        ]

    def _write_index(self, run_id: str, index: RunIndex) -> None:
        os.makedirs(self.indexes, exist_ok=True)
        write_checked(os.path.join(self.indexes, run_id), msgspec.msgpack.encode(index))
