"""Turns a change that Snakemake cannot see into a newer input file: a stamp.

Each `NAME.seen` is a snapshot of the files that a job read or wrote. When it no longer holds, the
stamp that is an input of that job is written again.
"""

import os
import time
from collections.abc import Callable
from glob import glob

from chatcompare.pipeline.workflow.snapshots import Snapshot
from chatcompare.pipeline.workflow.work_files import FAILURE, Entry, Stamp, load_or_none, save
from chatcompare.runs.listing import Root

_COARSEST_TICK_SECONDS = 2


def renew_stamps(entry: Entry, roots: Callable[[], list[Root]], *, always: bool) -> bool:
    """Gives whether anything has changed. Only then is `roots` called; it may give none."""
    entry.remove(f"*{FAILURE}")
    before = load_or_none(entry.path("job.json"), Stamp[Entry])
    if not (before and before.value == entry and _holds(entry, "settings")):
        entry.remove("*.seen")
        _write(entry, "job.json", entry)
    stale = [index for index in range(entry.roots) if not _is_fresh(entry, f"root-{index}")]
    if not (stale or always) and _is_fresh(entry, "results"):
        return False
    entry.remove("results.seen")
    known = roots()
    for index in stale:
        _write(entry, f"root-{index}.stamp", known[index] if known else None)
    _write(entry, "results.stamp", None)
    return True


def _is_fresh(entry: Entry, name: str) -> bool:
    return os.path.exists(entry.path(f"{name}.stamp")) and _holds(entry, name)


def _holds(entry: Entry, name: str) -> bool:
    snapshot = load_or_none(entry.path(f"{name}.seen"), Snapshot)
    return snapshot is not None and snapshot.is_current()


def _write(entry: Entry, name: str, value: object) -> None:
    """Snakemake needs it to be newer than the jobs' outputs, on a coarse clock too."""
    outputs = {*glob(entry.path("*.json"))} - {entry.path("job.json")}
    newest = max(map(os.path.getmtime, outputs), default=0)
    save(entry.path(name), Stamp(value, time.time_ns()))
    if os.path.getmtime(entry.path(name)) <= newest:
        time.sleep(_COARSEST_TICK_SECONDS)
        os.utime(entry.path(name))
