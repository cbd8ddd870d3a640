"""The jobs that plan, compute and join batches. Only ids pass between them."""

import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from glob import glob

import msgspec

from chatcompare.errors import InputError
from chatcompare.files import printable
from chatcompare.pipeline import steps
from chatcompare.pipeline.conversion.cache import Conversion
from chatcompare.pipeline.conversion.step import convert, split_conversions
from chatcompare.pipeline.model import Item, Job, Run, split_items
from chatcompare.pipeline.workflow.config_schema import job_of
from chatcompare.pipeline.workflow.resources import batch_resources
from chatcompare.pipeline.workflow.snapshots import snapshot_of
from chatcompare.pipeline.workflow.work_files import Batching, Entry, Plan, Summary, load, save
from chatcompare.runs.identity import identity
from chatcompare.runs.latest import Latest
from chatcompare.runs.listing import Listing, Root
from chatcompare.runs.locks import is_abandoned
from chatcompare.runs.output import Output
from chatcompare.runs.store import Store


def plan_batches(entry: Entry, output: str, batching: str, *listing_files: str) -> None:
    """Batches are fixed here, once: a job that chose for itself would see others' results."""
    plan = Plan(list(listing_files), msgspec.json.decode(batching, type=Batching), time.time_ns())
    job, listings = _load(entry, plan)
    save(entry.path("settings.seen"), snapshot_of(job.settings_files, plan.written_ns))
    # A batch that is not done may belong to a job that is still in a cluster's queue.
    for path in glob(entry.path("batches/*.json")):
        name = os.path.basename(path).removesuffix(".json")
        if is_abandoned(path) or os.path.exists(entry.path(f"batches/{name}.done")):
            entry.remove(f"batches/{name}.*")
    os.makedirs(entry.path("batches"), exist_ok=True)
    if conversions := steps.missing_conversions(job, listings):
        batches = split_conversions(conversions, plan.batching.sizing)
        plan.conversions = [_save_batch(entry, "convert-", batch, batch) for batch in batches]
    else:
        _plan_items(entry, job, listings, plan)
    save(output, plan)


def plan_converted(entry: Entry, output: str, plan_file: str) -> None:
    """Finishes a plan that had to wait: pairs are known only once their files are converted."""
    plan = load(plan_file, Plan)
    job, listings = _load(entry, plan)
    # Any that a shared disk does not show yet, or that `prune` has taken meanwhile.
    convert(job.output, steps.missing_conversions(replace(job, recompute=False), listings), 1)
    _plan_items(entry, job, listings, plan)
    save(output, plan)


def compute_batch(entry: Entry, output: str, plan_file: str, batch_file: str) -> None:
    ids = load(batch_file, list[str])
    job, listings = _load(entry, load(plan_file, Plan))
    _compute(job, _items(job, job.planner.plan(listings), ids).values())
    # Not `touch()`: Snakemake would make that itself, even for a node that never ran this.
    save(output, len(ids))


def aggregate(entry: Entry, output: str, plan_file: str, threads: str, patience: str) -> None:
    plan = load(plan_file, Plan)
    job, listings = _load(entry, plan)
    runs = job.planner.plan(listings)
    if [run.id for run in runs] != plan.run_ids:
        raise _settings_changed(job)
    work = steps.Work(job.output, runs, _items(job, runs, plan.missing), job.recompute)
    if work.missing and not plan.batches:
        _compute(job, work.missing.values())
    outcomes = steps.write_run_folders(work, int(threads), float(patience))
    for run, outcome in zip(runs, outcomes, strict=True):
        for name in (name for name, kind in entry.latest.items() if kind == run.kind):
            outcome.notes += Latest(Output(job.output), name).protect(run.id)
            outcome.title += f" ({name.partition('/')[0]})" * ("/" in name)
    reruns = [replace(o, computed=0, reused=o.computed + o.reused, notes=[]) for o in outcomes]
    outside = {name for run in runs for name in run.outside_files()}
    summary = Summary(
        "\n".join(outcome.describe() for outcome in outcomes),
        max(outcome.exit_code for outcome in outcomes),
        [outcome.folder for outcome in outcomes],
        "\n".join(outcome.describe() for outcome in reruns),
        {run.kind: run.id for run in runs},
        [os.path.join(job.output, name) for name in outside],
    )
    save(output, summary)


def _load(entry: Entry, plan: Plan) -> tuple[Job, list[Listing]]:
    job = replace(job_of(entry), recompute=plan.batching.recompute)
    hashed = [load(path, tuple[Root, Listing]) for path in plan.listings]
    if [root for root, _ in hashed] != job.roots:
        raise _settings_changed(job)
    return job, [listing for _, listing in hashed]


def _items(job: Job, runs: list[Run], ids: list[str]) -> dict[str, Item]:
    items = {item.id: item for run in runs for item in run.items}
    if not items.keys() >= set(ids):
        raise _settings_changed(job)
    return {each: items[each] for each in ids}


def _settings_changed(job: Job) -> InputError:
    files = " or ".join(map(printable, job.settings_files)) or "an input"
    return InputError(f"{files} changed during the run; run the same command again")


def _plan_items(entry: Entry, job: Job, listings: list[Listing], plan: Plan) -> None:
    work = steps.find_work(job, job.planner.plan(listings))
    plan.run_ids, plan.missing = [run.id for run in work.runs], list(work.missing)
    is_edit = len(work.missing) < len({item.id for run in work.runs for item in run.items})
    seconds = sum(item.seconds for item in work.missing.values())
    if not (is_edit and seconds < plan.batching.unbatched_seconds):
        batches = split_items(work.missing.values(), plan.batching.sizing)
        plan.batches = [_save_batch(entry, "", each, [i.id for i in each]) for each in batches]


def _save_batch(entry: Entry, prefix: str, batch: Sequence[Item | Conversion], data: object) -> str:
    name = f"{prefix}{identity([each.id for each in batch])[:12]}-{batch_resources(batch)}"
    save(entry.path(f"batches/{name}.json"), data)
    return name


def _compute(job: Job, items: Iterable[Item]) -> None:
    """A job that is tried again goes on from where it stopped."""
    from chatcompare.pipeline.worker import Worker

    store = Store(job.output)
    present = set() if job.recompute else store.ids()
    Worker(store).compute_all(i for i in items if not (i.id in present and store.has(i.id)))
