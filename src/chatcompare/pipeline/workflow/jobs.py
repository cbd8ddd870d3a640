"""What each Snakemake job does. Each imports only its own step, since each is a new process."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from math import ceil
from typing import NoReturn
from zlib import crc32

from chatcompare.errors import ChatcompareError, machine_failures, run_reporting_failures
from chatcompare.limits import MAX_FILE_BYTES, MEGABYTE
from chatcompare.pipeline.model import Item, split_items
from chatcompare.pipeline.workflow.lifeline import follow_lifeline
from chatcompare.pipeline.workflow.work_files import (
    FAILURE,
    SCHEDULE,
    Errand,
    Message,
    Order,
    load,
    save,
)
from chatcompare.process import exit_now, tune_process
from chatcompare.runs.listing import list_root

# A node may be several times slower than the machine that the costs were measured on.
_SLOWNESS = 5
# Costs go by the byte, and a transcript without dependent tiers has far more words in each.
_DENSITY = 4
_START_UP_SECONDS = 240
_BASE_MEGABYTES = 700
_MEMORY_PER_INPUT_BYTE = 25


def main(step: Callable[..., None]) -> NoReturn:
    """Run a step on the script's arguments, of which the first is a file in the work folder."""
    tune_process()
    follow_lifeline()
    failure = f"{sys.argv[1]}.{crc32(ascii(sys.argv).encode())}.{FAILURE}"  # This job's alone.

    def run() -> int:
        with suppress(OSError):  # What an earlier attempt left no longer holds.
            os.unlink(failure)
        try:
            with machine_failures():
                step(*sys.argv[1:])
        except ChatcompareError as error:
            # Snakemake turns every exit code into 1, so the driver reads the real one here.
            with suppress(OSError):
                save(failure, Message(f"error: {error}", error.exit_code))
            raise
        return 0

    exit_now(run_reporting_failures(run))


def minutes_to_allow(seconds: float) -> int:
    return ceil((_START_UP_SECONDS + _SLOWNESS * seconds) / 60)


def list_one_root(roots_file: str, index: str, listing_file: str) -> None:
    save(listing_file, list_root(load(roots_file)[int(index)]))


def freeze_plan(order_file: str, folder: str, *listing_files: str) -> None:
    """Batches are fixed here, once: a job that planned for itself would see others' results."""
    from chatcompare.pipeline.steps import find_work

    order: Order = load(order_file)
    schedule = find_work(order.job, order.job.planner.plan(list(map(load, listing_files))))
    os.makedirs(folder, exist_ok=True)
    save(os.path.join(folder, SCHEDULE), schedule)
    batches = split_items(schedule.missing.values(), order.sizing)
    for index, batch in enumerate(batches):
        name = f"batch-{index}-{_needs(batch)}"
        save(os.path.join(folder, name), (schedule.output, schedule.recompute, batch))


def _needs(batch: list[Item]) -> str:
    largest = min(max(item.size for item in batch), 2 * MAX_FILE_BYTES)
    megabytes = _BASE_MEGABYTES + ceil(_MEMORY_PER_INPUT_BYTE * largest / MEGABYTE)
    minutes = minutes_to_allow(_DENSITY * sum(item.seconds for item in batch))
    return f"{minutes}min-{megabytes}mb"


def compute_batch(batch_file: str, done_file: str) -> None:
    from chatcompare.pipeline.worker import Worker
    from chatcompare.runs.store import Store

    output, recompute, items = load(batch_file)
    store = Store(output)
    worker = Worker(store)
    # A job that is tried again goes on from where it stopped.
    present = set() if recompute else store.ids()
    worker.compute_all(item for item in items if item.id not in present or not store.has(item.id))
    # Not `touch()`: Snakemake would make that itself, even for a node that never ran this.
    save(done_file, len(items))


def publish(order_file: str, folder: str, outcome_file: str, threads: str) -> None:
    from dataclasses import replace

    from chatcompare.pipeline.steps import Work, write_run_folders
    from chatcompare.runs.latest import Latest
    from chatcompare.runs.outcome import Outcome
    from chatcompare.runs.output import Output

    def message(outcomes: list[Outcome]) -> Message:
        text = "\n".join(outcome.describe() for outcome in outcomes)
        worst = max(outcome.exit_code for outcome in outcomes)
        return Message(text, worst, tuple(outcome.folder for outcome in outcomes))

    order: Order = load(order_file)
    schedule: Work = load(os.path.join(folder, SCHEDULE))
    outcomes = write_run_folders(schedule, int(threads), order.patience_seconds)
    output = Output(schedule.output)
    for run, outcome in zip(schedule.runs, outcomes, strict=True):
        outcome.notes += Latest(output, run.kind).show(run.id)
        output.release(run.id)
    latest = [Latest(output, run.kind).path for run in schedule.runs]
    files = [os.path.join(output.path, name) for run in schedule.runs for name in run.extra_files]
    on_rerun = [replace(each, computed=0, reused=each.computed + each.reused) for each in outcomes]
    # A file may become readable with no change to its own state.
    sources = (source for run in schedule.runs for item in run.items for source in item.sources)
    if order.receipt and not any(source.error for source in sources):
        order.receipt.complete(
            [*latest, *(each.folder for each in outcomes)], files, message(on_rerun)
        )
    save(outcome_file, message(outcomes))


def run_errand(errand_file: str, outcome_file: str) -> None:
    errand: Errand = load(errand_file)
    save(outcome_file, errand.run())
