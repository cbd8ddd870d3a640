"""Frees old run folders, and the records that no remaining run uses."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from chatcompare.errors import InputError
from chatcompare.files import TEMPORARY_PREFIX, printable
from chatcompare.runs.digests import Digests, holds
from chatcompare.runs.output import HIDDEN_OUTPUT, Output
from chatcompare.runs.store import read_checked

_DAY_SECONDS = 24 * 60 * 60
_LEASE_SECONDS = 14 * _DAY_SECONDS  # Longer than a job waits in any cluster's queue.
_ID = re.compile("[0-9a-f]{64}")


@dataclass
class OldRun:
    folder: str
    kind: str
    kept_folder: str
    ours: list[str] = field(default_factory=list)  # Paths.
    users: list[str] = field(default_factory=list)  # Files added or edited, relative to `folder`.


@dataclass
class Pruning:
    """What can go."""

    runs: list[OldRun] = field(default_factory=list)
    records: list[str] = field(default_factory=list)
    leftovers: list[str] = field(default_factory=list)  # Links, seals, leases and half-made files.
    unknown: list[str] = field(default_factory=list)  # In `runs/`, but with no seal. They stay.

    def bytes_freed(self) -> int:
        """A file that is shared with a run folder that stays frees nothing."""
        links: Counter[int] = Counter()
        freed = 0
        for paths in (*(run.ours for run in self.runs), self.records, self.leftovers):
            for path in paths:
                with suppress(FileNotFoundError):
                    status = os.lstat(path)
                    links[status.st_ino] += 1
                    freed += status.st_size * (links[status.st_ino] == status.st_nlink)
        return freed


def outputs_in(path: str) -> list[Output]:
    outputs = Output(path), Output(os.path.join(path, HIDDEN_OUTPUT))
    if found := [output for output in outputs if os.path.isdir(output.store.folder)]:
        return found
    raise InputError(f"{printable(path)} is not an output folder: it has no cache/records")


@contextmanager
def pruning(output: Output, keep: int) -> Iterator[Pruning]:
    """Gives what will go, and then removes it. No run begins or publishes in the meantime."""
    with output.working(alone=True) as scratch:
        plan = plan_pruning(output, keep)
        yield plan
        for run in plan.runs:
            for name in run.users:
                kept = os.path.join(run.kept_folder, name)
                os.makedirs(os.path.dirname(kept), exist_ok=True)
                os.rename(os.path.join(run.folder, name), kept)
            os.rename(run.folder, os.path.join(scratch, os.path.basename(run.folder)))
        for path in (*plan.leftovers, *plan.records):
            with suppress(FileNotFoundError):
                os.unlink(path)


def plan_pruning(output: Output, keep: int) -> Pruning:
    """Keep the newest `keep` runs of each kind, and all that a run in progress needs."""
    plan = Pruning()
    # Records are listed first: any that appears later is not a candidate.
    records, leases, seals = (
        _ages(folder, plan.leftovers)
        for folder in (output.store.folder, output.leases, output.seals)
    )
    active = {run_id for run_id, age in leases.items() if age < _LEASE_SECONDS}
    used = {item for run_id in active for item in _leased(output, run_id)}
    plan.leftovers += [os.path.join(output.leases, run_id) for run_id in leases.keys() - active]

    # Copying an output loses the times of its seals, but not its links.
    latest = {output.latest_id(kind) for kind in _names(os.path.join(output.path, "latest"))}
    unknown = set(_names(os.path.join(output.path, "runs"))) - active
    seen: Counter[str] = Counter()
    for run_id in sorted(seals, key=lambda each: (each not in latest, seals[each])):
        if (seal := output.seal(run_id)) is None:
            continue
        folder = output.run_folder(run_id)
        unknown.discard(run_id)
        exists = os.path.isdir(folder)
        seen[seal.kind] += exists
        # A link is the user's doing: the folder was moved elsewhere.
        if run_id in active or os.path.islink(folder) or (exists and seen[seal.kind] <= keep):
            used.update(seal.item_ids)
            continue
        if exists:
            plan.runs.append(_old_run(output, run_id, seal.kind, seal.digests))
        if output.latest_id(seal.kind) == run_id:
            plan.leftovers.append(output.latest(seal.kind))
        plan.leftovers.append(os.path.join(output.seals, run_id))
    plan.records = [os.path.join(output.store.folder, item) for item in records.keys() - used]
    plan.unknown = [output.run_folder(name) for name in sorted(unknown)]
    return plan


def _old_run(output: Output, run_id: str, kind: str, digests: Digests) -> OldRun:
    first_choice = os.path.join(output.path, "kept", run_id)
    run = OldRun(output.run_folder(run_id), kind, first_choice)
    for path in Path(run.folder).rglob("*"):
        if path.is_dir() and not path.is_symlink():
            continue
        name = path.relative_to(run.folder).as_posix()
        if name in digests and holds(str(path), digests[name]):
            run.ours.append(str(path))
        else:
            run.users.append(name)
    numbers = count(2)
    while any(os.path.lexists(os.path.join(run.kept_folder, name)) for name in run.users):
        run.kept_folder = f"{first_choice}-{next(numbers)}"
    return run


def _leased(output: Output, run_id: str) -> list[str]:
    return bytes(read_checked(os.path.join(output.leases, run_id)) or b"").decode().split()


def _names(folder: str) -> list[str]:
    return os.listdir(folder) if os.path.isdir(folder) else []


def _ages(folder: str, abandoned: list[str]) -> dict[str, float]:
    """The age of each file that is named by an id. Old half-made files go into `abandoned`."""
    ages = {}
    now = time.time()
    for name in _names(folder):
        with suppress(FileNotFoundError):
            age = now - os.lstat(path := os.path.join(folder, name)).st_mtime
            if _ID.fullmatch(name):
                ages[name] = age
            elif name.startswith(TEMPORARY_PREFIX) and age > _DAY_SECONDS:
                abandoned.append(path)
    return ages
