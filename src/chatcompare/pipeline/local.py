"""Runs a job's steps on this machine, without Snakemake."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext

from chatcompare.errors import machine_failures
from chatcompare.pipeline import steps
from chatcompare.pipeline.conversion.step import convert
from chatcompare.pipeline.model import Item, Job, processes_for, split_items
from chatcompare.pipeline.processes import in_processes
from chatcompare.runs.batching import Sizing
from chatcompare.runs.latest import Latest
from chatcompare.runs.listing import list_root
from chatcompare.runs.outcome import Outcome
from chatcompare.runs.output import Output
from chatcompare.runs.store import Store

# Given the number of items, something to call as they finish.
Progress = Callable[[int], AbstractContextManager[Callable[[int], object]]]

# Short enough for a lively progress bar, and long enough to repay sending it to a worker.
_BATCHES = Sizing(seconds=0.14, at_most=100_000)


def no_progress(total: int) -> AbstractContextManager[Callable[[int], object]]:
    return nullcontext(lambda done: None)


def plan_job(job: Job, cores: int | None = None, *, dry_run: bool = False) -> steps.Work:
    by_root = {root: list_root(root) for root in dict.fromkeys(job.roots)}
    listings = [by_root[root] for root in job.roots]
    if not dry_run:
        convert(job.output, steps.missing_conversions(job, listings), cores)
    return steps.find_work(job, job.planner.plan(listings), dry_run=dry_run)


def run_job(job: Job, cores: int | None = None, progress: Progress = no_progress) -> list[Outcome]:
    with machine_failures():
        work = plan_job(job, cores)
        if items := list(work.missing.values()):
            with progress(len(items)) as advance:
                for done in _compute(Store(job.output), items, cores):
                    advance(done)
        outcomes, output = steps.write_run_folders(work, cores), Output(job.output)
        for run, outcome in zip(work.runs, outcomes, strict=True):
            outcome.notes += Latest(output, run.kind).show(run.id)
            output.release(run.id)
        return outcomes


def _compute(store: Store, items: list[Item], cores: int | None) -> Iterator[int]:
    from chatcompare.pipeline.worker import Worker

    worker, batches = Worker(store), split_items(items, _BATCHES)
    return in_processes(worker.compute_all, batches, processes_for(items, cores))
