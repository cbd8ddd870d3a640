"""Finding the work and writing the run folders. Both drivers call these, and so agree."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from chatcompare.pipeline.conversion.cache import Conversion, ConversionCache
from chatcompare.pipeline.model import Item, Job, Run, processes_for
from chatcompare.pipeline.processes import in_processes
from chatcompare.runs.listing import Listing
from chatcompare.runs.outcome import Outcome
from chatcompare.runs.output import Output
from chatcompare.runs.store import Record, Store

_POLL_SECONDS = 0.5
_WORTH_A_PROCESS_SECONDS = 2  # Seconds of computing; publishing takes a fifth as long.


@dataclass
class Work:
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


def missing_conversions(job: Job, listings: list[Listing]) -> list[Conversion]:
    cache = ConversionCache(job.output)
    wanted = dict.fromkeys(job.conversions(listings))
    return [each for each in wanted if job.recompute or not cache.has(each)]


def find_work(job: Job, runs: list[Run], *, dry_run: bool = False) -> Work:
    output = Output(job.output)
    for run in () if dry_run else runs:
        output.reserve(run.id, run.cached_ids())
    present = set() if job.recompute else output.store.ids()
    missing = {}
    for run in runs:
        # A new run folder is made from every record, which finds out any that are damaged.
        must_check = dry_run or output.has_index(run.id)
        for item in run.items:
            if item.id not in present or (must_check and not output.store.has(item.id)):
                missing[item.id] = item
    return Work(job.output, runs, missing, job.recompute)


def write_run_folders(work: Work, cores: int | None, patience_seconds: float = 0) -> list[Outcome]:
    """A shared disk is given `patience_seconds` to show each record."""
    cores = processes_for([item for run in work.runs for item in run.items], cores)
    large = sum(_seconds(run) > _WORTH_A_PROCESS_SECONDS for run in work.runs)
    # The longest first, so that the processes finish at about the same time.
    parts = [replace(work, runs=[run]) for run in sorted(work.runs, key=_seconds, reverse=True)]
    write = partial(_write_run_folder, patience_seconds=patience_seconds)
    outcomes = dict(in_processes(write, parts, min(cores, large)))
    return [outcomes[run.id] for run in work.runs]


def _seconds(run: Run) -> float:
    return sum(item.seconds for item in run.items)


def _write_run_folder(work: Work, patience_seconds: float) -> tuple[str, Outcome]:
    (run,), output = work.runs, Output(work.output)
    ids = [item.id for item in run.items]
    computed = work.missing.keys() & ids
    records = _records(output.store, run.items, computed, patience_seconds)
    notes = [
        note
        for name, data in run.extra_files.items()
        for note in output.write_shared_file(name, data, run.id)
    ]
    findings, restored = output.write_run_folder(
        run.kind,
        run.id,
        run.cached_ids(),
        partial(run.report.write, run, records),
        rewrite=work.recompute,
    )
    counts = len(computed), len(ids) - len(computed)
    return run.id, Outcome(
        run.title, output.run_folder(run.id), *counts, findings, notes + restored
    )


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
