"""One run of Snakemake: the work that it orders, and what it tells the user at the end."""

import glob
import os
import shutil
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from blake3 import blake3

from chatcompare.errors import MACHINE_FAILURE
from chatcompare.files import printable
from chatcompare.pipeline.model import Job
from chatcompare.pipeline.workflow.config import Config
from chatcompare.pipeline.workflow.jobs import minutes_to_allow
from chatcompare.pipeline.workflow.lifeline import hold_lifeline
from chatcompare.pipeline.workflow.receipts import PendingReceipt, snapshot, still_valid
from chatcompare.pipeline.workflow.work_files import FAILURE, Errand, Message, Order, load, save
from chatcompare.runs.batching import Sizing
from chatcompare.runs.listing import Root
from chatcompare.version import has_opencc, report_code_digest

if TYPE_CHECKING:
    from chatcompare.pipeline.workflow.config_schema import CheckedConfig

_LOCAL_BATCH_SECONDS = 1
_CLUSTER_BATCH_SECONDS = 120
_HASHED_BYTES_PER_SECOND = 200e6
_ABANDONED_AFTER_SECONDS = 14 * 24 * 60 * 60


@dataclass(frozen=True)
class Execution:
    """What Snakemake was asked to do."""

    cores: int
    is_cluster: bool
    latency_seconds: float
    force: bool
    dry_run: bool


class Session:
    def __init__(self, folder: str, config: Config, execution: Execution) -> None:
        self._folder = folder
        self._config = config
        self._execution = execution
        self._began_ns = time.time_ns()
        self._entries: dict[str, list[Message | str]] = {}  # A receipt's message, or a work folder.
        self.listings: dict[str, list[str]] = {}  # By work folder.
        self._outcomes: dict[str, str] = {}  # The file that ends the work, by work folder.
        self._unexplained: list[str] = []  # Work folders of jobs that stopped without a word.

    @cached_property
    def _checked(self) -> "CheckedConfig":
        from chatcompare.pipeline.workflow.config_schema import CheckedConfig

        return CheckedConfig(self._config)

    def outcome_files(self, target: str) -> list[str]:
        """What Snakemake must make for a target: nothing, if every receipt still holds."""
        if target not in self._entries:
            self._entries[target] = self._order(target)
        return [self._outcomes[each] for each in self._entries[target] if isinstance(each, str)]

    def _order(self, target: str) -> list[Message | str]:
        program = (report_code_digest(), has_opencc())
        facts = (program, os.getcwd(), target, self._config.keys)
        key = blake3(ascii(facts).encode()).hexdigest()[:32]
        index = os.path.join(self._folder, "receipts", key)
        messages = [] if self._execution.force else _read_receipts(index)
        # Receipts exist only for a config that was found valid, so it need not be checked again.
        if messages and all(messages):
            return [message for message in messages if message]

        jobs = list(self._checked.jobs(target))
        entries: list[Message | str] = []
        for number, job in enumerate(jobs):
            if number < len(messages) and (message := messages[number]):
                entries.append(message)
                continue
            work = os.path.join(self._folder, "work", target, os.urandom(8).hex())
            order = (
                self._prepare(job, work, f"{index}-{number}-of-{len(jobs)}")
                if isinstance(job, Job)
                else job
            )
            self._outcomes[work] = f"{work}/{self._outcome_name(job)}"
            if not self._execution.is_cluster:
                hold_lifeline()
            os.makedirs(work)
            entries.append(work)
            self._entries[target] = entries
            save(f"{work}/job", order)
            if isinstance(job, Job):
                save(f"{work}/roots", job.roots)
        return entries

    def _outcome_name(self, job: Job | Errand) -> str:
        from chatcompare.pipeline.workflow.errands import ManifestErrand

        if self._execution.is_cluster and isinstance(job, ManifestErrand):
            return self._by_size("outcome", snapshot([Root(job.root)], []).sizes[0])
        return "outcome"

    def _by_size(self, name: str, size: int) -> str:
        """The name of a file made by hashing. It picks the rule, and so where that happens."""
        most = self._checked.settings.hash_on_nodes_above_gb * 1e9
        if self._execution.is_cluster and size > most:
            return f"large-{name}-{minutes_to_allow(size / _HASHED_BYTES_PER_SECOND)}min"
        return name

    def _prepare(self, job: Job, work: str, receipt: str) -> Order:
        execution, settings = self._execution, self._checked.settings
        job.recompute = settings.recompute or execution.force
        before = snapshot(job.roots, job.settings_files)
        self.listings[work] = [
            self._by_size(f"listing-{index}", size) for index, size in enumerate(before.sizes)
        ]
        if execution.dry_run:
            _print_forecast(job)
        if execution.is_cluster:
            sizing = Sizing(settings.batch_seconds or _CLUSTER_BATCH_SECONDS)
        elif settings.batch_seconds:
            sizing = Sizing(settings.batch_seconds)
        else:
            sizing = Sizing(_LOCAL_BATCH_SECONDS, at_most=execution.cores)
        # A config that says to recompute must do so every time.
        pending = (
            None
            if settings.recompute
            else PendingReceipt(receipt, job.roots, job.settings_files, before, self._began_ns)
        )
        return Order(job, sizing, execution.latency_seconds * execution.is_cluster, pending)

    def messages(self, failed: Mapping[str, str], *, was_stopped: bool) -> list[Message]:
        """`failed` has what the scheduler said, if anything, by the failed job's work folder."""
        messages = []
        for entry in (each for entries in self._entries.values() for each in entries):
            if isinstance(entry, Message):
                messages.append(entry)
            elif os.path.exists(self._outcomes[entry]):
                messages.append(load(self._outcomes[entry]))
            elif failures := glob.glob(f"**/*.{FAILURE}", root_dir=entry, recursive=True):
                messages += (load(f"{entry}/{name}") for name in sorted(failures))
            elif entry in failed or (was_stopped and os.path.isdir(f"{entry}/logs")):
                self._unexplained.append(entry)
        if self._unexplained and not any(message.is_error for message in messages):
            messages.append(_unfinished(self._unexplained[0], failed.get(self._unexplained[0])))
        else:
            self._unexplained.clear()
        return messages

    def clean_up(self) -> None:
        """Remove this run's work folders, but for logs that the user was sent to, and old ones."""
        mine = [
            each for entries in self._entries.values() for each in entries if isinstance(each, str)
        ]
        for work in set(mine) - set(self._unexplained):
            shutil.rmtree(work, ignore_errors=True)
        for name in glob.glob("work/*/*", root_dir=self._folder) if mine else ():
            with suppress(OSError):
                work = os.path.join(self._folder, name)
                if time.time() - os.stat(work).st_mtime > _ABANDONED_AFTER_SECONDS:
                    shutil.rmtree(work)


def _unfinished(work: str, scheduler_said: str | None) -> Message:
    logs = f"Logs: {printable(os.path.abspath(work))}/logs"
    text = (
        f"error: a job did not finish: {scheduler_said}\nFinished work is kept. {logs}"
        if scheduler_said
        else "error: a job did not finish: it was stopped, or ran out of memory or time. "
        f"Finished work is kept, so run the same command again. {logs}"
    )
    return Message(text, MACHINE_FAILURE)


def _read_receipts(index: str) -> list[Message | None]:
    """For each job of a target, its message if nothing has changed."""
    folder, key = os.path.split(index)
    names = glob.glob(f"{key}-*-of-*", root_dir=folder)
    total = int(names[0].rpartition("-")[2]) if names else 0
    stored = (still_valid(f"{index}-{number}-of-{total}") for number in range(total))
    return [Message(each[0], each[1], tuple(each[2])) if each else None for each in stored]


def _print_forecast(job: Job) -> None:
    from chatcompare.pipeline.local import plan_job

    schedule = plan_job(job, dry_run=True)
    print(*schedule.forecast(), *schedule.missing_files(), sep="\n  ", file=sys.stderr)
