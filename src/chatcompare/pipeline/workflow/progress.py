"""The entries that this Snakemake process works on: their locks, and how each turned out."""

import atexit
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from glob import glob

from chatcompare.errors import MACHINE_FAILURE, ChatcompareError, machine_failures
from chatcompare.files import print_path, printable
from chatcompare.pipeline.workflow.invocation import Invocation
from chatcompare.pipeline.workflow.snapshots import Snapshot, State, state
from chatcompare.pipeline.workflow.work_files import (
    FAILURE,
    PARENT_VARIABLE,
    WORK,
    Entry,
    Summary,
    load_or_none,
    save,
)
from chatcompare.runs.locks import locked


class Progress:
    def __init__(self) -> None:
        self._locks = ExitStack()
        self._is_ours: dict[str, bool] = {}  # By key: whether this process has the work folder.
        self._expected: dict[str, tuple[Entry, bool, State]] = {}
        self._runs_jobs = self._is_module = False

    def begin(self, started: Invocation, entries: list[Entry], *, is_module: bool) -> None:
        self._runs_jobs, self._is_module = started.runs_jobs, is_module
        if not started.is_cluster:
            os.environ[PARENT_VARIABLE] = str(os.getpid())
        for key in sorted(entry.key for entry in entries):  # In one order, so none deadlocks.
            self._lock(key)
        # Hooks do not run when there is nothing to be done, or unasked in a module.
        atexit.register(self._report, succeeded=True)

    def _lock(self, key: str) -> bool:
        if key not in self._is_ours:
            os.makedirs(f"{WORK}/{key}", exist_ok=True)
            path = f"{WORK}/{key}/lock"
            is_held = self._locks.enter_context(locked(path, wait=False))
            if is_held is False and self._runs_jobs:
                print("waiting for another run with the same output to end", file=sys.stderr)
                is_held = self._locks.enter_context(locked(path))
            self._is_ours[key] = is_held is not False
        return self._is_ours[key]

    def claim(self, entry: Entry) -> bool:
        """False if it is claimed already, or if we only look while another run works."""
        return entry.key not in self._expected and self._lock(entry.key)

    def expect(self, entry: Entry, *, is_stale: bool) -> None:
        self._expected[entry.key] = entry, is_stale, state(entry.path("published.json"))

    def failed_before(self, entry: Entry) -> bool:
        summary = load_or_none(entry.path("published.json"), Summary)
        is_fresh = entry.key in self._expected and not self._expected[entry.key][1]
        return bool(is_fresh and summary and summary.exit_code)

    def abandon(self) -> None:
        self._expected.clear()

    def finish(self, *, succeeded: bool) -> None:
        """Tell the user how it went, and exit with the worst outcome's code."""
        # Snakemake's rate limiter would hold the exit up for as much as a second.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()
        if exit_code := self._report(succeeded):
            sys.exit(exit_code)

    def _report(self, succeeded: bool) -> int:
        expected, self._expected = self._expected.values() if self._runs_jobs else (), {}
        failures: list[Summary] = []
        summaries, unfinished = [], []
        for entry, is_stale, before in sorted(
            expected, key=lambda each: each[0].target == "contrasts"
        ):
            summary = load_or_none(entry.path("published.json"), Summary)
            if found := sorted(glob(entry.path(f"*{FAILURE}"))):
                failures += filter(None, (load_or_none(path, Summary) for path in found))
                unfinished.append(entry)
            elif summary and state(entry.path("published.json")) != before:
                _record_results(entry, summary)
                summaries.append(summary)
            elif summary and not is_stale and (succeeded or not entry.awaited):
                _record_results(entry, summary)
                summary.text = summary.text_on_rerun
                summaries.append(summary)
            elif not (succeeded or self._is_module):  # Such as a job that never left the queue.
                unfinished.append(entry)
        errors = {each.text: each.exit_code for each in failures if each.text}
        if unfinished and not errors:
            errors = {_unexplained(unfinished[0]): MACHINE_FAILURE}

        for summary in summaries:
            print(f"\n{summary.text}", file=sys.stderr)
        for path in (path for summary in summaries for path in summary.results):
            print_path(path)
        sys.stdout.flush()
        for text in errors:
            print(f"\n{text}", file=sys.stderr)
        codes = [*errors.values(), *(summary.exit_code for summary in summaries)]
        return max(codes, default=0) if succeeded or errors else 0


def _record_results(entry: Entry, summary: Summary) -> None:
    """Only now, as Snakemake touches a job's outputs after the job has ended."""
    if os.path.exists(entry.path("results.seen")):
        return
    latest = [f"{entry.output}/latest/{name}" for name in entry.latest]
    folders = [*summary.results, *latest, entry.path("batches")] if latest else []
    snapshot = Snapshot(files=summary.other_files if latest else entry.results, folders=folders)
    with suppress(OSError):
        snapshot.digest = snapshot.current_digest()
        save(entry.path("results.seen"), snapshot)


def _unexplained(entry: Entry) -> str:
    return (
        "error: a job did not finish: it was stopped or refused, or ran out of memory or time "
        "(Snakemake's error is above). Finished work is kept, so run the same command again. "
        f"Logs: {printable(os.path.abspath(entry.path('logs')))}"
    )


@contextmanager
def exiting_on_error() -> Iterator[None]:
    """Snakemake would show any exception from a Snakefile as a traceback, and exit 1."""
    try:
        with machine_failures():
            yield
    except ChatcompareError as error:
        PROGRESS.abandon()
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)


# One for the process, as each `use rule` from a module reads the Snakefile anew.
PROGRESS = Progress()
