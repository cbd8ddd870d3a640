"""Turns a change that Snakemake cannot see into a newer input file: a stamp.

Each `NAME.seen` is a snapshot of the files that a job read or wrote. When it no longer holds, the
stamp that is an input of that job is written again.
"""

import os
import time
from contextlib import suppress
from glob import glob

from msgspec import Struct

from chatcompare.pipeline.workflow.snapshots import is_unchanged
from chatcompare.pipeline.workflow.work_files import FAILURE, Entry, load_or_none, save

_COARSEST_TICK_SECONDS = 2


class JobFile(Struct):
    """`job.json`: the settings, and their stamp."""

    entry: Entry
    written_ns: int = 0


def renew_stamps(entry: Entry, *, always: bool) -> bool:
    """Gives whether anything has changed since the entry's results were published."""
    before = load_or_none(entry.path("job.json"), JobFile)
    if not (before and before.entry == entry and is_unchanged(entry.path("settings.seen"))):
        remove(entry, "*.seen")
        _write(entry, "job.json", JobFile(entry, time.time_ns()))
    roots = [f"root-{index}" for index in range(entry.roots)]
    stale = [name for name in (*roots, "results") if not _holds(entry, name)]
    if not (stale or always):
        return False
    remove(entry, "results.seen", f"*{FAILURE}", f"batches/*{FAILURE}")
    for name in {*stale, "results"}:
        _write(entry, f"{name}.stamp", time.time_ns())
    return True


def remove(entry: Entry, *patterns: str) -> None:
    for path in (path for pattern in patterns for path in glob(entry.path(pattern))):
        with suppress(FileNotFoundError):
            os.unlink(path)


def _holds(entry: Entry, name: str) -> bool:
    return os.path.exists(entry.path(f"{name}.stamp")) and is_unchanged(entry.path(f"{name}.seen"))


def _write(entry: Entry, name: str, value: object) -> None:
    """Snakemake needs it to be newer than the jobs' outputs, on a coarse clock too."""
    outputs = {*glob(entry.path("*.json"))} - {entry.path("job.json")}
    newest = max(map(os.path.getmtime, outputs), default=0)
    save(entry.path(name), value)
    if os.path.getmtime(entry.path(name)) <= newest:
        time.sleep(_COARSEST_TICK_SECONDS)
        save(entry.path(name), value)
