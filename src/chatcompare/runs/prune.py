"""Frees old run folders, and the records that no remaining run uses."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from chatcompare.errors import InputError
from chatcompare.files import TEMPORARY_PREFIX, printable, rename
from chatcompare.runs.latest import Latest, latest_folders
from chatcompare.runs.listing import hash_file
from chatcompare.runs.locks import ABANDONED_AFTER_SECONDS
from chatcompare.runs.output import CONVERSION_INDEXES, CONVERTED, HIDDEN_OUTPUT, Output, RunIndex
from chatcompare.runs.run_folder import file_names, holds, kept_folders
from chatcompare.runs.store import read_checked

_DAY_SECONDS = 24 * 60 * 60
_ID = re.compile("[0-9a-f]{64}")


@dataclass
class OldRun:
    folder: str
    kind: str
    kept_folder: str
    ours: list[str]  # Paths.
    users: list[str]  # Files added or edited, relative to `folder`.


@dataclass
class Pruning:
    """What can go."""

    runs: list[OldRun] = field(default_factory=list)
    latest: list[Latest] = field(default_factory=list)
    records: list[str] = field(default_factory=list)
    converted: list[str] = field(default_factory=list)  # Paths of files.
    leftovers: list[str] = field(default_factory=list)  # Indexes, reservations, half-made files.
    unknown: list[str] = field(default_factory=list)  # In `runs/`, but with no index. They stay.
    notes: list[str] = field(default_factory=list)  # On files of `latest/` that were kept.

    def bytes_freed(self) -> int:
        """A file that is shared with a run folder that stays frees nothing."""
        links: Counter[int] = Counter()
        freed = 0
        for paths in (
            *(run.ours for run in self.runs),
            self.records,
            self.converted,
            self.leftovers,
        ):
            for path in paths:
                with suppress(FileNotFoundError):
                    status = os.lstat(path)
                    links[status.st_ino] += 1
                    freed += status.st_size * (links[status.st_ino] == status.st_nlink)
        return freed


def outputs_in(path: str) -> list[Output]:
    outputs = Output(path), Output(os.path.join(path, HIDDEN_OUTPUT))
    if found := list(filter(_is_output, outputs)):
        return found
    raise InputError(f"{printable(path)} is not an output folder: it has no run folder or cache")


def _is_output(output: Output) -> bool:
    return os.path.isdir(output.store.folder) or any(map(_ID.fullmatch, _names(output.runs)))


@contextmanager
def pruning(output: Output, keep: int) -> Iterator[Pruning]:
    """Gives what will go, and then removes it. No run begins or becomes the latest meanwhile."""
    with output.scratch() as scratch, output.locked():
        plan = plan_pruning(output, keep)
        yield plan
        for run in plan.runs:
            for name in run.users:
                kept = os.path.join(run.kept_folder, name)
                os.makedirs(os.path.dirname(kept), exist_ok=True)
                rename(os.path.join(run.folder, name), kept)
        for latest in plan.latest:
            plan.notes += latest.remove(scratch)
        for run in plan.runs:
            rename(run.folder, os.path.join(scratch, os.path.basename(run.folder)))
        for path in (*plan.leftovers, *plan.records, *plan.converted):
            with suppress(FileNotFoundError):
                os.unlink(path)
        for folder in set(map(os.path.dirname, plan.converted)):
            with suppress(OSError):  # It holds something of the user's.
                os.rmdir(folder)


def plan_pruning(output: Output, keep: int) -> Pruning:
    """Keep the newest `keep` runs of each kind, and all that a run in progress needs."""
    plan = Pruning()
    # Records are listed first: any that appears later is not a candidate.
    records, reservations, indexes = (
        _ages(folder, plan.leftovers)
        for folder in (output.store.folder, output.reservations, output.indexes)
    )
    conversions = os.path.join(output.path, CONVERSION_INDEXES)
    converted = os.path.join(output.path, CONVERTED)
    conversion_ids, converted_ids = _ages(conversions, plan.leftovers), _names(converted)
    active = {run_id for run_id, age in reservations.items() if age < ABANDONED_AFTER_SECONDS}
    used = {item for run_id in active for item in _reserved(output, run_id)}
    plan.leftovers += [
        os.path.join(output.reservations, each) for each in reservations.keys() - active
    ]

    # Copying an output loses the times of its indexes, but not what `latest/` shows.
    shown = {latest: latest.shown_run() for latest in latest_folders(output)}
    unknown = set(_names(output.runs)) - active
    seen: Counter[str] = Counter()
    for run_id in sorted(indexes, key=lambda each: (each not in shown.values(), indexes[each])):
        if (index := output.index(run_id)) is None:
            continue
        folder = output.run_folder(run_id)
        unknown.discard(run_id)
        exists = os.path.isdir(folder)
        seen[index.kind] += exists
        showing = [latest for latest in shown if shown[latest] == run_id]
        is_wanted = (exists and seen[index.kind] <= keep) or (showing and keep)
        # A link is the user's doing: the folder was moved elsewhere.
        if run_id in active or os.path.islink(folder) or is_wanted:
            used.update(index.item_ids)
            continue
        plan.latest += showing
        if exists:
            plan.runs.append(_old_run(output, run_id, index, showing))
        plan.leftovers.append(os.path.join(output.indexes, run_id))
    plan.records = [os.path.join(output.store.folder, item) for item in records.keys() - used]
    plan.leftovers += [os.path.join(conversions, each) for each in conversion_ids.keys() - used]
    for name in set(converted_ids) - used:
        plan.converted += _unedited(os.path.join(converted, name))
    plan.unknown = [output.run_folder(name) for name in sorted(unknown)]
    return plan


def _unedited(folder: str) -> list[str]:
    """A converted file's folder is named after its bytes, so an edited or added one stays."""
    paths = (os.path.join(folder, name) for name in _names(folder))
    name = os.path.basename(folder)
    return [path for path in paths if os.path.isfile(path) and hash_file(path)[1].startswith(name)]


def _old_run(output: Output, run_id: str, index: RunIndex, showing: list[Latest]) -> OldRun:
    folder = output.run_folder(run_id)
    ours, users = [], []
    for name in file_names(folder):
        if name in index.digests and holds(f"{folder}/{name}", index.digests[name]):
            ours.append(f"{folder}/{name}")
        else:
            users.append(name)
    for latest in showing:
        names = latest.names()
        edited = set(latest.inspect(names, run_id)[1])
        ours += [f"{latest.path}/{name}" for name in names if name not in edited]
    kept_folder = next(
        each
        for each in kept_folders(output.path, run_id)
        if not any(os.path.lexists(os.path.join(each, name)) for name in users)
    )
    return OldRun(folder, index.kind, kept_folder, ours, users)


def _reserved(output: Output, run_id: str) -> list[str]:
    return bytes(read_checked(os.path.join(output.reservations, run_id)) or b"").decode().split()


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
