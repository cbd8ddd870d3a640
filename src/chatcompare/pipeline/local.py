"""Runs a job's steps on this machine, without Snakemake."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from chatcompare.errors import MachineError, machine_failures
from chatcompare.pipeline import steps
from chatcompare.pipeline.model import Item, Job
from chatcompare.runs.batching import Sizing, split
from chatcompare.runs.listing import list_root
from chatcompare.runs.outcome import Outcome
from chatcompare.runs.store import Store

# Given the number of items, something to call as they finish.
Progress = Callable[[int], AbstractContextManager[Callable[[int], object]]]

# Short enough for a lively progress bar, and long enough to repay a new process.
_BATCHES = Sizing(seconds=0.15, at_most=100_000)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def no_progress(total: int) -> AbstractContextManager[Callable[[int], object]]:
    return nullcontext(lambda done: None)


def schedule_job(job: Job, *, dry_run: bool = False) -> steps.Schedule:
    listings = {root: list_root(root) for root in dict.fromkeys(job.roots)}
    return steps.plan(job, [listings[root] for root in job.roots], dry_run=dry_run)


def run_job(job: Job, cores: int | None = None, progress: Progress = no_progress) -> list[Outcome]:
    cores = cores or usable_cores()
    with machine_failures():
        schedule = schedule_job(job)
        if items := list(schedule.missing.values()):
            with progress(len(items)) as advance:
                for done in _compute(Store(job.output), items, cores):
                    advance(done)
        return steps.aggregate(schedule, cores)


def _compute(store: Store, items: list[Item], cores: int) -> Iterator[int]:
    from chatcompare.pipeline.worker import Worker

    batches = split(items, lambda item: item.seconds, _BATCHES) if cores > 1 else []
    if len(batches) > 1:
        yield from _compute_in_processes(store, batches, min(cores, len(batches)))
        return
    for _ in Worker(store).compute(items):
        yield 1


def _compute_in_processes(store: Store, batches: list[list[Item]], cores: int) -> Iterator[int]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    # A worker ends at once when it reads from this pipe: a byte or, if we are killed, its end.
    lifeline = os.pipe()
    # Forking needs no `if __name__ == "__main__"` in a script that calls the library.
    pool = ProcessPoolExecutor(
        cores, multiprocessing.get_context("fork"), _start_process, (store, *lifeline)
    )
    try:
        with _deaf_to_ctrl_c():  # Workers are born so, and stay so: we report it, once.
            futures = [pool.submit(_compute_batch, batch) for batch in batches]
        for future in as_completed(futures):
            yield future.result()
    except BrokenExecutor:
        raise MachineError(
            "a worker was killed, perhaps for lack of memory; "
            "finished work is kept, so run the same command again"
        ) from None
    finally:
        os.write(lifeline[1], bytes(cores))
        for end in lifeline:
            os.close(end)
        pool.shutdown()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


_compute_all: Callable[[list[Item]], int]


def _start_process(store: Store, read_end: int, write_end: int) -> None:
    from chatcompare.pipeline.worker import Worker

    global _compute_all  # noqa: PLW0603
    os.close(write_end)
    threading.Thread(target=_exit_on, args=(read_end,), daemon=True).start()
    _compute_all = Worker(store).compute_all


def _exit_on(read_end: int) -> None:
    os.read(read_end, 1)
    os._exit(1)


def _compute_batch(batch: list[Item]) -> int:
    return _compute_all(batch)
