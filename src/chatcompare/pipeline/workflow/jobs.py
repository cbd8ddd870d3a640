"""What each Snakemake job does. Each imports only its own step, since each is a new process."""

import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from glob import glob
from math import ceil
from typing import TYPE_CHECKING

from msgspec import Struct

from chatcompare.errors import (
    MACHINE_FAILURE,
    ChatcompareError,
    InputError,
    machine_failures,
    run_reporting_failures,
)
from chatcompare.files import printable, read_bytes, replace_file
from chatcompare.limits import MEGABYTE
from chatcompare.pipeline.workflow.snapshots import RootWatch, Snapshot, snapshot_since
from chatcompare.pipeline.workflow.stamps import JobFile
from chatcompare.pipeline.workflow.work_files import FAILURE, Entry, Summary, load, save
from chatcompare.process import tune_process
from chatcompare.runs.batching import Sizing
from chatcompare.runs.identity import identity
from chatcompare.runs.listing import Listing, Root, check_root, list_root
from chatcompare.runs.manifest import manifest_bytes, store_manifest

if TYPE_CHECKING:
    from chatcompare.pipeline.conversion.cache import Conversion
    from chatcompare.pipeline.model import Item, Job, Run

PARENT_VARIABLE = "CHATCOMPARE_SNAKEMAKE_PID"

# A node may be several times slower than the machine that the costs were measured on.
_SLOWNESS = 5
# Costs go by the byte, and a transcript without dependent tiers has far more words in each.
_DENSITY = 4
_START_UP_SECONDS = 240
_POLL_SECONDS = 0.1


class PlanFile(Struct):
    """`plan.json`."""

    listings: list[str]
    recompute: bool
    sizing: Sizing
    written_ns: int  # Snakemake skips a job whose input has the bytes that it had before.
    conversions: list[str] = []  # Batches. If there are any, `plan-converted.json` has the rest.
    run_ids: list[str] = []
    missing: list[str] = []  # The ids of the items to compute.
    batches: list[str] = []


def main(step: Callable[..., None]) -> None:
    """Run a step on the script's arguments, which begin with `job.json` and the output."""
    tune_process()
    job_file, output, *arguments = sys.argv[1:]
    if parent := os.environ.pop(PARENT_VARIABLE, None):
        threading.Thread(target=_end_with, args=(int(parent),), daemon=True).start()

    def run() -> int:
        # Snakemake turns every exit code into 1, so the real one is left in this file.
        save(output + FAILURE, Summary("", MACHINE_FAILURE))
        try:
            with machine_failures():
                step(load(job_file, JobFile).entry, output, *arguments)
        except ChatcompareError as error:
            with suppress(OSError):
                save(output + FAILURE, Summary(f"error: {error}", error.exit_code))
            raise
        with suppress(FileNotFoundError):
            os.unlink(output + FAILURE)
        return 0

    sys.exit(run_reporting_failures(run))


def _end_with(parent: int) -> None:
    """A local job must not work on unseen after Snakemake is killed."""
    time.sleep(_POLL_SECONDS)
    import psutil

    with suppress(psutil.NoSuchProcess):
        snakemake = psutil.Process(parent)
        while snakemake.is_running() and snakemake.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    psutil.Process().kill()


def minutes_to_allow(seconds: float) -> int:
    return ceil((_START_UP_SECONDS + _SLOWNESS * seconds) / 60)


def _job(entry: Entry) -> Job:
    from chatcompare.pipeline.workflow.config_schema import job_of

    return job_of(entry)


def hash_root(entry: Entry, output: str, index: str) -> None:
    root = _job(entry).roots[int(index)]
    watch = RootWatch(root)
    listing = list_root(root)
    save(output, (root, listing))
    # A file may become readable with no change to its own state.
    hashed = [source.name for source in listing.sources if not source.error]
    is_trusted = (hashed, listing.other_files) == (list(watch.found.paths), watch.found.other_files)
    watch.record(entry.path(f"root-{index}.seen"), is_trusted=is_trusted)


def _listings(job: Job, listing_files: list[str]) -> list[Listing]:
    hashed = [load(path, tuple[Root, Listing]) for path in listing_files]
    if [root for root, _ in hashed] != job.roots:
        raise _settings_changed(job)
    return [listing for _, listing in hashed]


def _settings_changed(job: Job) -> InputError:
    files = " or ".join(map(printable, job.settings_files)) or "an input"
    return InputError(f"{files} changed during the run; run the same command again")


def plan_batches(
    entry: Entry, output: str, recompute: str, seconds: str, at_most: str, *listings: str
) -> None:
    """Batches are fixed here, once: a job that chose for itself would see others' results."""
    from chatcompare.pipeline.conversion.step import split_conversions
    from chatcompare.pipeline.steps import missing_conversions

    began_ns = time.time_ns()
    job = replace(_job(entry), recompute=recompute == "True")
    save(entry.path("settings.seen"), snapshot_since(began_ns, Snapshot(files=job.settings_files)))
    hashed = _listings(job, list(listings))
    _clear_batches(entry)
    plan = PlanFile(list(listings), job.recompute, Sizing(float(seconds), int(at_most)), began_ns)
    if conversions := missing_conversions(job, hashed):
        batches = split_conversions(conversions, plan.sizing)
        plan.conversions = [_save_batch(entry, batch, "convert-") for batch in batches]
    else:
        _plan_items(entry, job, hashed, plan)
    save(output, plan)


def convert_batch(entry: Entry, output: str, plan_file: str, batch_file: str) -> None:
    from chatcompare.pipeline.conversion.cache import ConversionCache

    plan, ids = load(plan_file, PlanFile), load(batch_file, list[str])
    job = _job(entry)
    conversions = {each.id: each for each in job.conversions(_listings(job, plan.listings))}
    if not conversions.keys() >= set(ids):
        raise _settings_changed(job)
    cache = ConversionCache(job.output)
    batch = [conversions[each] for each in ids]
    save(
        output, cache.convert_all([each for each in batch if plan.recompute or not cache.has(each)])
    )


def plan_converted(entry: Entry, output: str, plan_file: str) -> None:
    """Finishes a plan that had to wait: pairs are known only once their files are converted."""
    from chatcompare.pipeline.conversion.step import convert
    from chatcompare.pipeline.steps import missing_conversions

    plan, job = load(plan_file, PlanFile), _job(entry)
    hashed = _listings(job, plan.listings)
    # Any that a shared disk does not show yet, or that `prune` has taken meanwhile.
    convert(job.output, missing_conversions(job, hashed), 1)
    _plan_items(entry, replace(job, recompute=plan.recompute), hashed, plan)
    save(output, plan)


def _plan_items(entry: Entry, job: Job, listings: list[Listing], plan: PlanFile) -> None:
    from chatcompare.pipeline.model import split_items
    from chatcompare.pipeline.steps import find_work

    work = find_work(job, job.planner.plan(listings))
    plan.run_ids, plan.missing = [run.id for run in work.runs], list(work.missing)
    batches = split_items(work.missing.values(), plan.sizing)
    plan.batches = [_save_batch(entry, batch) for batch in batches]


def _clear_batches(entry: Entry) -> None:
    from chatcompare.runs.locks import is_abandoned

    # A batch that is not done may belong to a job that is still in a cluster's queue.
    for path in glob(entry.path("batches/*.json")):
        done = f"{path.removesuffix('.json')}.done"
        for each in (path, done) if os.path.exists(done) or is_abandoned(path) else ():
            with suppress(FileNotFoundError):
                os.unlink(each)
    os.makedirs(entry.path("batches"), exist_ok=True)


def _save_batch(entry: Entry, batch: Sequence[Item | Conversion], prefix: str = "") -> str:
    """Gives its name, from which its rule reads the resources to ask for."""
    ids = [each.id for each in batch]
    minutes = minutes_to_allow(_DENSITY * sum(each.seconds for each in batch))
    megabytes = ceil(max(each.memory for each in batch) / MEGABYTE)
    name = f"{prefix}{identity(ids)[:12]}-{minutes}min-{megabytes}mb"
    save(entry.path(f"batches/{name}.json"), ids)
    return name


def _finished_plan(entry: Entry, plan_file: str) -> PlanFile:
    plan = load(plan_file, PlanFile)
    return load(entry.path("plan-converted.json"), PlanFile) if plan.conversions else plan


def _planned(entry: Entry, plan: PlanFile) -> tuple[Job, list[Run], dict[str, Item]]:
    """Each job plans the runs again from the same listings, so only ids pass between jobs."""
    job = _job(entry)
    runs = job.planner.plan(_listings(job, plan.listings))
    if [run.id for run in runs] != plan.run_ids:
        raise _settings_changed(job)
    return job, runs, {item.id: item for run in runs for item in run.items}


def compute_batch(entry: Entry, output: str, plan_file: str, batch_file: str) -> None:
    from chatcompare.pipeline.worker import Worker
    from chatcompare.runs.store import Store

    plan, ids = _finished_plan(entry, plan_file), load(batch_file, list[str])
    job, _, items = _planned(entry, plan)
    if not items.keys() >= set(ids):
        raise _settings_changed(job)
    store = Store(job.output)
    # A job that is tried again goes on from where it stopped.
    present = set() if plan.recompute else store.ids()
    Worker(store).compute_all(
        items[each] for each in ids if not (each in present and store.has(each))
    )
    # Not `touch()`: Snakemake would make that itself, even for a node that never ran this.
    save(output, len(ids))


def aggregate(entry: Entry, output: str, plan_file: str, threads: str, patience: str) -> None:
    from chatcompare.pipeline.steps import Work, write_run_folders
    from chatcompare.runs.latest import Latest
    from chatcompare.runs.output import Output

    plan = _finished_plan(entry, plan_file)
    job, runs, items = _planned(entry, plan)
    work = Work(job.output, runs, {each: items[each] for each in plan.missing}, plan.recompute)
    outcomes = write_run_folders(work, int(threads), float(patience))
    for run, outcome in zip(runs, outcomes, strict=True):
        for name in (name for name, kind in entry.latest.items() if kind == run.kind):
            outcome.notes += Latest(Output(job.output), name).protect(run.id)
            outcome.title += f" ({name.partition('/')[0]})" * ("/" in name)
    reruns = [replace(o, computed=0, reused=o.computed + o.reused, notes=[]) for o in outcomes]
    summary = Summary(
        "\n".join(outcome.describe() for outcome in outcomes),
        max(outcome.exit_code for outcome in outcomes),
        [outcome.folder for outcome in outcomes],
        "\n".join(outcome.describe() for outcome in reruns),
        {run.kind: run.id for run in runs},
        [
            os.path.join(job.output, name)
            for name in {n for run in runs for n in run.outside_files()}
        ],
    )
    save(output, summary)


def author_manifest(entry: Entry, output: str) -> None:
    """A manifest that exists is only checked. A new one waits in the work folder for `publish`."""
    from chatcompare.pipeline.workflow.config_schema import settings_of

    settings = settings_of(entry)
    check_root(settings.artifacts, f"{entry.place}: artifacts", or_file=True)
    watch = RootWatch(Root(settings.artifacts))
    data = manifest_bytes(settings.artifacts, entry.output, settings.provenance())
    if os.path.lexists(entry.output):
        store_manifest(entry.output, data)
    replace_file(_waiting(entry, entry.output), data)
    watch.record(entry.path("settings.seen"))
    text = f"manifest {settings.run_id}: {printable(settings.output)}"
    save(output, Summary(text, 0, [settings.output], text))


def judge_fixtures(entry: Entry, output: str) -> None:
    from chatcompare.pipeline.fixtures.run import run_fixtures
    from chatcompare.pipeline.workflow.config_schema import settings_of

    settings = settings_of(entry)
    run = run_fixtures(settings.fixture_settings(entry.place))
    notes = _hand_over(entry, [run.json, run.junit])
    text = f"{notes}{run.text}  Results: {printable(settings.output)}"
    save(output, Summary(text, run.exit_code, [settings.output]))


def rank(entry: Entry, output: str) -> None:
    from tempfile import TemporaryDirectory

    from chatcompare.report.comparison_folder import ComparisonFolder
    from chatcompare.report.contrast import contrast
    from chatcompare.report.contrast_text import describe_ranking
    from chatcompare.report.ranking_files import draft_ranking
    from chatcompare.report.ranking_tables import ranking_text

    summaries = (load(path, Summary) for path in entry.awaited)
    folders = [dict(zip(each.run_ids, each.results, strict=True)) for each in summaries]
    runs = [ComparisonFolder(each[entry.settings["mode"]]) for each in folders]
    result = contrast(runs)
    with TemporaryDirectory() as folder:
        draft_ranking(folder, runs, result)
        files = [read_bytes(f"{folder}/{os.path.basename(path)}") for path in entry.results]
    notes = _hand_over(entry, files)
    save(entry.path("settings.seen"), snapshot_since(time.time_ns(), Snapshot()))
    text = f"{describe_ranking(ranking_text(runs, result))}\n  Results: {printable(entry.output)}"
    save(output, Summary(notes + text, 0, [entry.output], text))


def _hand_over(entry: Entry, files: list[bytes]) -> str:
    """Leave the results for `publish`. Gives a line for each edited one, which is kept."""
    from chatcompare.runs.run_folder import have_same_bytes, keep_copy

    notes = ""
    for path, data in zip(entry.results, files, strict=True):
        waiting = _waiting(entry, path)
        if os.path.isfile(path) and not have_same_bytes(path, waiting) and read_bytes(path) != data:
            notes += keep_copy(entry.output, os.path.basename(path), entry.output, "edited") + "\n"
        replace_file(waiting, data)
    return notes


def _waiting(entry: Entry, result: str) -> str:
    return entry.path(f"result-{entry.results.index(result)}")


def publish(entry: Entry, output: str, outcome_file: str) -> None:
    from chatcompare.runs.latest import Latest
    from chatcompare.runs.outcome import shortened
    from chatcompare.runs.output import Output

    summary, folder = load(outcome_file, Summary), Output(entry.output)
    notes = []
    for name, kind in entry.latest.items():
        notes += Latest(folder, name).show(summary.run_ids[kind])
    for run_id in summary.run_ids.values():
        folder.release(run_id)
    for path in () if entry.latest else entry.results:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        write = store_manifest if entry.target == "manifests" else replace_file
        write(path, read_bytes(_waiting(entry, path)))
    untold = [note for note in notes if note not in summary.text]
    summary.text = "\n".join([*shortened(untold), summary.text])
    save(output, summary)
