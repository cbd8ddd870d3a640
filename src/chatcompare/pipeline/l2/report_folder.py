"""Runs an L2 evaluation into a plain folder of reports, as batchalign3 does."""

import os
import shutil
from dataclasses import replace

from chatcompare.files import replacing
from chatcompare.pipeline.l2.loading import L2Settings, l2_job
from chatcompare.pipeline.model import Job
from chatcompare.runs.latest import compare_with_runs
from chatcompare.runs.outcome import Outcome
from chatcompare.runs.output import HIDDEN_OUTPUT, Output
from chatcompare.runs.run_folder import keep_copy

REPORTS = ("per-word.csv", "per-pair.csv", "flagged.csv", "summary.md", "report.html")


def report_folder_job(settings: L2Settings, place: str) -> Job:
    """The store and the run folders lie in a hidden folder inside the output."""
    job = l2_job(settings, place)
    job.output = os.path.join(settings.output, HIDDEN_OUTPUT)
    return job


def copy_reports(outcome: Outcome, output: str) -> Outcome:
    """A report that no run folder has was edited by the user, and is kept."""
    hidden, notes = Output(os.path.join(output, HIDDEN_OUTPUT)), list(outcome.notes)
    present = [name for name in REPORTS if os.path.isfile(os.path.join(output, name))]
    shown, edited = compare_with_runs(hidden, output, present, os.path.basename(outcome.folder))
    notes += [keep_copy(output, name, output, shown) for name in edited]
    for name in REPORTS:
        with replacing(os.path.join(output, name)) as temporary:
            shutil.copyfile(os.path.join(outcome.folder, name), temporary)
    return replace(outcome, folder=output, notes=notes)
