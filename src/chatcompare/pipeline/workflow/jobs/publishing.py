"""The jobs that write declared results. They are short, as Snakemake first deletes the old ones."""

import os

from chatcompare.errors import InputError
from chatcompare.files import printable, read_bytes, replace_file
from chatcompare.pipeline.workflow.work_files import Entry, Summary, load, save
from chatcompare.runs.latest import Latest
from chatcompare.runs.manifest import store_manifest
from chatcompare.runs.outcome import shortened
from chatcompare.runs.output import Output


def publish(entry: Entry, output: str, outcome_file: str) -> None:
    entry.remove("results.seen")
    summary, folder = load(outcome_file, Summary), Output(entry.output)
    notes = []
    for name, kind in entry.latest.items():
        notes += Latest(folder, name).show(summary.run_ids[kind])
    for run_id in summary.run_ids.values():
        folder.release(run_id)
    for path in () if entry.latest else entry.results:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        write = store_manifest if entry.target == "manifests" else replace_file
        write(path, read_bytes(entry.waiting(path)))
    untold = [note for note in notes if note not in summary.text]
    summary.text = "\n".join([*shortened(untold), summary.text])
    save(output, summary)


def publish_file(entry: Entry, output: str, latest: str, name: str) -> None:
    """One file of a subfolder of `latest/`, whose name only the run folder knows."""
    entry.remove("results.seen")
    run_id = load(entry.path("published.json"), Summary).run_ids[entry.latest[latest]]
    source = os.path.join(Output(entry.output).run_folder(run_id), name)
    if not os.path.isfile(source):
        raise InputError(f"{printable(output)}: the latest run has no such file")
    replace_file(output, read_bytes(source))
