"""An output folder: run folders, links to the newest, and the cache behind them."""

import fcntl
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

import msgspec
from msgspec import Struct

from chatcompare.errors import InputError
from chatcompare.files import printable, read_bytes, temporary_name, write_bytes
from chatcompare.runs.digests import Digests, is_intact
from chatcompare.runs.listing import is_inside
from chatcompare.runs.outcome import Findings
from chatcompare.runs.run_folder import Draft, Previous, Stamp, reveal
from chatcompare.runs.store import Store, read_checked, write_checked

HIDDEN_OUTPUT = ".chatcompare"  # The output proper, inside a folder of plain reports.

_OWN_FOLDERS = ("runs", "latest", "cache", "manifests")


class Seal(Struct):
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
        self.seals = os.path.join(path, "cache", "seals")
        self.leases = os.path.join(path, "cache", "leases")
        self._scratch = os.path.join(path, "cache", "scratch")

    def run_folder(self, run_id: str) -> str:
        return os.path.join(self.path, "runs", run_id)

    def latest(self, kind: str) -> str:
        return os.path.join(self.path, "latest", kind)

    def latest_id(self, kind: str) -> str:
        with suppress(OSError):
            return os.path.basename(os.readlink(self.latest(kind)))
        return ""

    def is_sealed(self, run_id: str) -> bool:
        return os.path.exists(os.path.join(self.seals, run_id))

    def seal(self, run_id: str) -> Seal | None:
        data = read_checked(os.path.join(self.seals, run_id)) if run_id else None
        return None if data is None else msgspec.msgpack.decode(data, type=Seal)

    @contextmanager
    def working(self, *, alone: bool = False) -> Iterator[str]:
        """Gives a scratch folder. Any number of runs work at once, but `prune` works `alone`.

        The lock ends with the process. Whoever has it alone clears away what killed runs left.
        """
        os.makedirs(self._scratch, exist_ok=True)
        scratch = os.path.join(self._scratch, temporary_name())
        with open(os.path.join(self.path, "cache", "lock"), "a+b") as lock:
            with suppress(OSError):  # Others are at work, or this file system has no locks.
                fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_EX | fcntl.LOCK_NB)
                for name in os.listdir(self._scratch):
                    shutil.rmtree(os.path.join(self._scratch, name), ignore_errors=True)
            if not alone:
                with suppress(OSError):
                    fcntl.flock(lock, fcntl.LOCK_SH)
            try:
                os.mkdir(scratch)
                yield scratch
            finally:
                shutil.rmtree(scratch, ignore_errors=True)

    def lease(self, run_id: str, item_ids: list[str]) -> None:
        """Tell `prune` what a run in progress needs."""
        with self.working():
            self.store.create()
            os.makedirs(self.leases, exist_ok=True)
            write_checked(os.path.join(self.leases, run_id), " ".join(item_ids).encode())

    def keep(self, name: str, data: bytes) -> None:
        """See that the output has this file."""
        path = os.path.join(self.path, name)
        if not (os.path.isfile(path) and read_bytes(path) == data):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with self.working() as scratch:
                write_bytes(f"{scratch}/file", data)
                os.replace(f"{scratch}/file", path)

    def publish(
        self,
        kind: str,
        run_id: str,
        item_ids: list[str],
        write: Callable[[Draft], Findings],
        *,
        rewrite: bool,
        threads: int,
    ) -> Findings:
        """See that the run folder is there and sound, and is the latest of its kind."""
        folder = self.run_folder(run_id)
        with self.working() as scratch:
            seal = None if rewrite else self.seal(run_id)
            if seal and is_intact(folder, seal.digests):
                self._write_seal(run_id, seal)  # Its time says which runs are the newest.
            else:
                os.mkdir(f"{scratch}/run")
                draft = Draft(f"{scratch}/run", self._previous(kind), threads)
                try:
                    findings = write(draft)
                    draft.flush()
                finally:
                    draft.close()
                seal = Seal(kind, item_ids, draft.digests, findings)
                self._write_seal(run_id, seal)
                if draft.stamps:
                    write_checked(self._stamps(kind), msgspec.msgpack.encode(draft.stamps))
                reveal(draft, folder)
            self._point_latest(kind, run_id, scratch)
            with suppress(FileNotFoundError):
                os.unlink(os.path.join(self.leases, run_id))
        return seal.findings

    def _previous(self, kind: str) -> Previous:
        run_id = self.latest_id(kind)
        seal, stamps = self.seal(run_id), read_checked(self._stamps(kind))
        return Previous(
            self.run_folder(run_id),
            seal.digests if seal else {},
            {} if stamps is None else msgspec.msgpack.decode(stamps, type=dict[str, Stamp]),
        )

    def _stamps(self, kind: str) -> str:
        return os.path.join(self.path, "cache", f"{kind}.stamps")

    def _write_seal(self, run_id: str, seal: Seal) -> None:
        os.makedirs(self.seals, exist_ok=True)
        write_checked(os.path.join(self.seals, run_id), msgspec.msgpack.encode(seal))

    def _point_latest(self, kind: str, run_id: str, scratch: str) -> None:
        link, target = self.latest(kind), os.path.join("..", "runs", run_id)
        if os.path.islink(link) and os.readlink(link) == target:
            return
        os.makedirs(os.path.dirname(link), exist_ok=True)
        os.symlink(target, f"{scratch}/link")
        if os.path.isdir(link) and not os.path.islink(link):  # A copy that followed the link.
            os.rename(link, f"{link}.copy-{os.urandom(4).hex()}")
        os.replace(f"{scratch}/link", link)
