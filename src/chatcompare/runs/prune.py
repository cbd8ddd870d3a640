"""Frees old run folders, and the records that no remaining run uses."""

import os
import shutil
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from chatcompare.errors import InputError
from chatcompare.files import TEMPORARY_PREFIX, printable
from chatcompare.runs.output import HIDDEN_OUTPUT, Output, Seal
from chatcompare.runs.run_folder import scratch_folder
from chatcompare.runs.store import read_checked

_DAY_SECONDS = 24 * 60 * 60
_LEASE_SECONDS = 14 * _DAY_SECONDS  # Longer than a job waits in any cluster's queue.


@dataclass
class Pruning:
    """What can go."""

    output: Output
    runs: dict[str, Seal]
    records: list[str]
    leftovers: list[str]
    unknown_runs: list[str]  # Folders that the cache says nothing of. They stay.
    started: float

    def bytes_freed(self) -> int:
        """A file that is shared with a run folder that stays frees nothing."""
        paths = [
            f"{self.output.run_folder(run)}/{name}"
            for run, seal in self.runs.items()
            for name in seal.digests
        ]
        links: Counter[int] = Counter()
        freed = 0
        for path in (*paths, *self.records, *self.leftovers):
            with suppress(OSError):
                status = os.lstat(path)
                links[status.st_ino] += 1
                freed += status.st_size * (links[status.st_ino] == status.st_nlink)
        return freed


def plan_pruning(path: str, keep: int) -> Pruning:
    """Keep the newest `keep` runs of each kind, and all that a run in progress needs."""
    if os.path.isdir(hidden := os.path.join(path, HIDDEN_OUTPUT)):
        path = hidden
    output = Output(path)
    if not os.path.isdir(output.store.folder):
        raise InputError(f"{printable(path)} is not an output folder: it has no cache/records")
    started = time.time()
    # Records are listed first: any that appears later is not a candidate.
    records = _ages(output.store.folder)
    leases = _ages(output.leases)
    active = {name for name, age in leases.items() if age < _LEASE_SECONDS}
    used = {item for run_id in active for item in _leased(output, run_id)}

    seals = _ages(output.seals)
    seen: Counter[str] = Counter()
    old: dict[str, Seal] = {}
    known = set()
    for run_id in sorted(seals, key=seals.__getitem__):
        if (seal := output.seal(run_id)) is None:
            continue
        known.add(run_id)
        exists = os.path.isdir(output.run_folder(run_id))
        seen[seal.kind] += exists
        if run_id in active or (exists and seen[seal.kind] <= keep):
            used.update(seal.item_ids)
        else:
            old[run_id] = seal

    leftovers = [
        os.path.join(folder, name)
        for folder, ages in (
            (output.store.folder, records),
            (output.seals, seals),
            (output.leases, leases),
        )
        for name, age in ages.items()
        if (name.startswith(TEMPORARY_PREFIX) and age > _DAY_SECONDS)
        or (folder == output.leases and name not in active)
    ]
    unused = [
        name for name in records if name not in used and not name.startswith(TEMPORARY_PREFIX)
    ]
    unknown = sorted(_ages(os.path.join(path, "runs")).keys() - known - active)
    record_paths = [os.path.join(output.store.folder, name) for name in unused]
    return Pruning(output, old, record_paths, leftovers, unknown, started)


def prune(pruning: Pruning) -> None:
    output = pruning.output
    with scratch_folder(output.scratch) as scratch:
        for run_id, seal in pruning.runs.items():
            if _is_wanted_again(output, run_id, pruning.started):
                continue
            if output.latest_id(seal.kind) == run_id:
                _remove(output.latest(seal.kind))
            _remove_run(output.run_folder(run_id), seal, scratch)
            _remove(os.path.join(output.seals, run_id))
    needed = {item for run_id in _ages(output.leases) for item in _leased(output, run_id)}
    for path in (*pruning.leftovers, *pruning.records):
        if os.path.basename(path) not in needed:
            _remove(path)


def _is_wanted_again(output: Output, run_id: str, since: float) -> bool:
    for folder in (output.leases, output.seals):
        with suppress(FileNotFoundError):
            if os.stat(os.path.join(folder, run_id)).st_mtime > since:
                return True
    return False


def _remove_run(folder: str, seal: Seal, scratch: str) -> None:
    """The folder vanishes at once. Files that users added to it are moved to `OUTPUT/kept/`."""
    doomed = os.path.join(scratch, os.path.basename(folder))
    for parent, _, names in os.walk(folder):
        for name in (os.path.relpath(os.path.join(parent, each), folder) for each in names):
            if name not in seal.digests:
                output, run_id = os.path.dirname(os.path.dirname(folder)), os.path.basename(folder)
                kept = os.path.join(output, "kept", run_id, name)
                os.makedirs(os.path.dirname(kept), exist_ok=True)
                os.rename(os.path.join(folder, name), kept)
    with suppress(FileNotFoundError):
        os.rename(folder, doomed)
        shutil.rmtree(doomed)


def _leased(output: Output, run_id: str) -> list[str]:
    return bytes(read_checked(os.path.join(output.leases, run_id)) or b"").decode().split()


def _ages(folder: str) -> dict[str, float]:
    ages = {}
    now = time.time()
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                ages[entry.name] = now - entry.stat(follow_symlinks=False).st_mtime
    return ages


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)
