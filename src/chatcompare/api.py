"""The library. Failures raise `InputError` or `MachineError`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from chatcompare.compare.modes import MODES
from chatcompare.errors import InputError, machine_failures
from chatcompare.files import AnyPath, given_path, printable
from chatcompare.runs.outcome import Outcome

if TYPE_CHECKING:
    import pandas as pd

    from chatcompare.chat.utterance_words import TranscriptWords
    from chatcompare.pipeline.model import Job

_PLACE = "arguments"


def read_transcript(path: AnyPath) -> TranscriptWords:
    """Each utterance's line, speaker and words, as the comparisons see them, and any warnings."""
    from chatcompare.chat.utterance_words import read_words

    return read_words(_path(path))


def compare_files(
    left: AnyPath, right: AnyPath, mode: str = "transcribe", **options: Any
) -> dict[str, Any]:
    """Compare two transcripts in memory.

    `options` are a plan's keys that bear on one pair, such as `speaker_map` and `transcription`.
    Gives the `result` of `pairs/PAIR_ID.json`, with its `tokens` and the `differences` of its
    review file.
    """
    from chatcompare.pipeline.comparison.two_files import compare_two_files

    return compare_two_files(_path(left), _path(right), MODES[_known(mode)], options, _PLACE)


def compare_folders(
    left: AnyPath,
    right: AnyPath,
    output: AnyPath,
    mode: str = "transcribe",
    *,
    jobs: int | None = None,
    recompute: bool = False,
    **plan_keys: Any,
) -> Outcome:
    """Compare two folders or files. `plan_keys` are a plan's other keys, such as `match`."""
    from chatcompare.pipeline.comparison.loading import job_from_folders

    folders = os.fspath(left), os.fspath(right), os.fspath(output)
    return _run(job_from_folders(*folders, [_known(mode)], _PLACE, **plan_keys), jobs, recompute)


def run_plan(
    plan: AnyPath,
    mode: str = "transcribe",
    *,
    jobs: int | None = None,
    recompute: bool = False,
) -> Outcome:
    """Run a plan. An unpairable pair raises nothing: it is in the report and the `exit_code`."""
    from chatcompare.pipeline.comparison.loading import job_from_plan_file

    return _run(job_from_plan_file(_path(plan), [_known(mode)]), jobs, recompute)


def author_manifest(
    artifacts: AnyPath,
    output: AnyPath,
    *,
    run_id: str,
    source_id: str,
    identity: Mapping[str, str],
    arguments: Mapping[str, str] | None = None,
) -> None:
    """Write the manifest of a run, unless `output` already holds it."""
    from chatcompare.runs import manifest
    from chatcompare.runs.manifest_schema import RunDescription
    from chatcompare.validation import validate

    table = {
        "run_id": run_id,
        "source_id": source_id,
        "identity": dict(identity),
        "arguments": arguments or {},
    }
    provenance = validate(RunDescription, table, _PLACE).provenance()
    with machine_failures():
        manifest.author_manifest(_path(artifacts), _path(output), provenance)


def evaluate_l2(
    folder: AnyPath,
    output: AnyPath,
    *,
    eval_set: AnyPath | None = None,
    function_words: AnyPath | None = None,
    strict: bool = False,
    jobs: int | None = None,
    recompute: bool = False,
) -> Outcome:
    """Evaluate the tagging of the `@s` words below `folder`, into reports in `output`."""
    from chatcompare.pipeline.l2.loading import L2Settings
    from chatcompare.pipeline.l2.report_folder import copy_reports, report_folder_job
    from chatcompare.validation import validate

    table = {
        "input": folder,
        "output": output,
        "eval_set": eval_set,
        "function_words": function_words,
        "strict": strict,
    }
    settings = validate(L2Settings, table, _PLACE)
    outcome = _run(report_folder_job(settings, "folder"), jobs, recompute)
    with machine_failures():
        return copy_reports(outcome, settings.output)


def contrast_runs(
    a: AnyPath, b: AnyPath, *others: AnyPath, output: AnyPath | None = None
) -> dict[str, Any]:
    """What `chatcompare contrast --json` prints. With `output`, the ranking is written there."""
    from chatcompare.report.comparison_folder import ComparisonFolder
    from chatcompare.report.contrast import contrast
    from chatcompare.report.ranking_files import write_ranking

    runs = list(map(ComparisonFolder, map(_path, (a, b, *others))))
    result = contrast(runs)
    if output is not None:
        with machine_failures():
            write_ranking(_path(output), runs, result)
    return result


@dataclass(frozen=True)
class RunFolder:
    """A run folder's tables, each read when it is first asked for."""

    path: str
    table_names: tuple[str, ...]

    def table(self, name: str) -> pd.DataFrame:
        from chatcompare.pipeline.run_tables import read_frame

        if name not in self.table_names:
            raise InputError(
                f"{printable(self.path)} has no table {name!r}, only {', '.join(self.table_names)}"
            )
        return read_frame(self.path, name)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return self.table("summary")

    @cached_property
    def pairs(self) -> pd.DataFrame:
        return self.table("pairs")

    @cached_property
    def tokens(self) -> pd.DataFrame:
        return self.table("tokens")

    @cached_property
    def differences(self) -> pd.DataFrame:
        return self.table("differences")

    @cached_property
    def breakdowns(self) -> pd.DataFrame:
        return self.table("breakdowns")

    @cached_property
    def report(self) -> dict[str, Any]:
        """A comparison's report.json, without its `pairs`."""
        from chatcompare.report.comparison_folder import ComparisonFolder

        return ComparisonFolder(self.path).report


def load_run(folder: AnyPath) -> RunFolder:
    """Open the run folder of a comparison, an L2 evaluation or a replay."""
    from chatcompare.pipeline.run_tables import table_files
    from chatcompare.runs.latest import pinned_folder

    # `latest/MODE` may show another run by the time that a table is read.
    path = _path(folder)
    return RunFolder(pinned_folder(path), tuple(table_files(path)))


def _path(given: AnyPath) -> str:
    try:
        return given_path(given)
    except ValueError as error:
        raise InputError(f"{_PLACE}: {error}") from None


def _known(mode: str) -> str:
    if mode not in MODES:
        raise InputError(f"mode should be one of {', '.join(MODES)}, not {mode!r}")
    return mode


def _run(job: Job, jobs: int | None, recompute: bool) -> Outcome:
    from chatcompare.pipeline.local import run_job

    if jobs is not None and jobs < 1:
        raise InputError(f"jobs should be 1 or more, not {jobs}")
    job.recompute = recompute
    (outcome,) = run_job(job, jobs)
    return outcome
