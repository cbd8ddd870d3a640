"""The jobs whose results are plain files, which wait in the work folder for `publish`."""

import os
import time
from tempfile import TemporaryDirectory

from chatcompare.files import printable, read_bytes, replace_file
from chatcompare.pipeline.workflow.snapshots import hash_and_record, snapshot_of
from chatcompare.pipeline.workflow.work_files import Entry, Summary, load, save
from chatcompare.runs.listing import check_root
from chatcompare.runs.run_folder import have_same_bytes, keep_copy


def author_manifest(entry: Entry, output: str) -> None:
    """A manifest that exists is only checked."""
    from chatcompare.pipeline.workflow.config_schema import settings_of
    from chatcompare.runs.manifest import manifest_bytes, store_manifest

    settings = settings_of(entry)
    check_root(settings.artifacts, f"{entry.place}: artifacts", or_file=True)
    data = manifest_bytes(
        settings.artifacts,
        entry.output,
        settings.provenance(),
        lambda root: hash_and_record(root, entry.path("settings.seen")),
    )
    if os.path.lexists(entry.output):
        store_manifest(entry.output, data)
    replace_file(entry.waiting(entry.output), data)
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
    save(entry.path("settings.seen"), snapshot_of([], time.time_ns()))
    text = f"{describe_ranking(ranking_text(runs, result))}\n  Results: {printable(entry.output)}"
    save(output, Summary(notes + text, 0, [entry.output], text))


def _hand_over(entry: Entry, files: list[bytes]) -> str:
    """Leave the results for `publish`. Gives a line for each edited one, which is kept."""
    notes = ""
    for path, data in zip(entry.results, files, strict=True):
        waiting = entry.waiting(path)
        if os.path.isfile(path) and not have_same_bytes(path, waiting) and read_bytes(path) != data:
            notes += keep_copy(entry.output, os.path.basename(path), entry.output, "edited") + "\n"
        replace_file(waiting, data)
    return notes
