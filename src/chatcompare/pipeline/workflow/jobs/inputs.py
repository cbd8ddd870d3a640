"""The jobs that read inputs with no need of the settings: hashing, and converting."""

from chatcompare.pipeline.workflow.snapshots import hash_and_record
from chatcompare.pipeline.workflow.work_files import Entry, Plan, Stamp, load, save
from chatcompare.runs.listing import Root


def hash_root(entry: Entry, output: str, index: str) -> None:
    root = load(entry.path(f"root-{index}.stamp"), Stamp[Root | None]).value
    if root is None:  # Its files were yet to be made when Snakemake started.
        from chatcompare.pipeline.workflow.config_schema import job_of

        root = job_of(entry).roots[int(index)]
    save(output, (root, hash_and_record(root, entry.path(f"root-{index}.seen"))))


def convert_batch(entry: Entry, output: str, plan_file: str, batch_file: str) -> None:
    from chatcompare.pipeline.conversion.cache import Conversion, ConversionCache

    cache, batch = ConversionCache(entry.output), load(batch_file, list[Conversion])
    recompute = load(plan_file, Plan).batching.recompute
    save(output, cache.convert_all([each for each in batch if recompute or not cache.has(each)]))
