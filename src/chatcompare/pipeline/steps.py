"""Planning and aggregating. Both drivers call these, so their results cannot differ."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from chatcompare.pipeline.model import Item, Job, Run, processes_for
from chatcompare.pipeline.processes import in_processes
from chatcompare.runs.listing import Listing
from chatcompare.runs.outcome import Outcome
from chatcompare.runs.output import Output
from chatcompare.runs.store import Record, Store

_POLL_SECONDS = 0.5
_WORTH_A_PROCESS_SECONDS = 2  # Of computing, of which publishing takes about a fifth.


@dataclass
class Schedule:
    """A job's runs, and the items that the store lacks."""

    output: str
    runs: list[Run]
    missing: dict[str, Item]
    recompute: bool

    def missing_files(self) -> list[str]:
        """A line for each item to compute: its files, between tabs."""
        lines = (
            "\t".join(source.name for source in item.sources) for item in self.missing.values()
        )
        return list(dict.fromkeys(lines))

    def forecast(self) -> list[str]:
        counts = [
            (run, len({item.id for item in run.items} & self.missing.keys())) for run in self.runs
        ]
        return [
            f"{run.title}: {count} to compute, {len(run.items) - count} to reuse"
            for run, count in counts
        ]


def plan(job: Job, listings: list[Listing], *, dry_run: bool = False) -> Schedule:
    runs = job.planner.plan(listings)
    output = Output(job.output)
    for run in () if dry_run else runs:
        output.lease(run.id, [item.id for item in run.items])
    present = set() if job.recompute else output.store.ids()
    missing = {}
    for run in runs:
        # A new run folder is made from every record, which finds out any that are damaged.
        must_check = dry_run or output.is_sealed(run.id)
        for item in run.items:
            if item.id not in present or (must_check and not output.store.has(item.id)):
                missing[item.id] = item
    return Schedule(job.output, runs, missing, job.recompute)


def aggregate(schedule: Schedule, cores: int | None, patience_seconds: float = 0) -> list[Outcome]:
    """Publish every run. A shared disk is given `patience_seconds` to show each record."""
    runs = schedule.runs
    cores = processes_for([item for run in runs for item in run.items], cores)
    large = sum(_seconds(run) > _WORTH_A_PROCESS_SECONDS for run in runs)

    def publish(part: Schedule) -> tuple[str, Outcome]:
        # Each has a thread for every core, so that the last to finish leaves none idle.
        (run,) = part.runs
        return run.id, _publish(part, run, cores, patience_seconds)

    parts = [replace(schedule, runs=[run]) for run in runs]
    outcomes = dict(in_processes(publish, parts, min(cores, large)))
    return [outcomes[run.id] for run in runs]


def _seconds(run: Run) -> float:
    return sum(item.seconds for item in run.items)


def _publish(schedule: Schedule, run: Run, threads: int, patience_seconds: float) -> Outcome:
    output = Output(schedule.output)
    computed = {item.id for item in run.items} & schedule.missing.keys()
    records = _records(output.store, run.items, computed, patience_seconds)
    for name, data in run.extra_files.items():
        output.keep(name, data)
    findings = output.publish(
        run.kind,
        run.id,
        [item.id for item in run.items],
        partial(run.report.write, run, records),
        rewrite=schedule.recompute,
        threads=threads,
    )
    reused = len(run.items) - len(computed)
    return Outcome(run.title, output.run_folder(run.id), len(computed), reused, findings)


def _records(
    store: Store, items: list[Item], computed: set[str], patience: float
) -> Iterator[Record]:
    """Every item's record. One that is damaged, or was lost since planning, is computed again."""
    worker = None
    for item in items:
        record = store.get(item.id)
        while record is None and patience > 0 and item.id in computed:
            time.sleep(_POLL_SECONDS)
            patience -= _POLL_SECONDS
            store.ids()  # Listing a folder refreshes a network file system's view of it.
            record = store.get(item.id)
        if record is None:
            from chatcompare.pipeline.worker import Worker

            worker = worker or Worker(store)
            (record,) = worker.compute([item])
            computed.add(item.id)
        yield record
