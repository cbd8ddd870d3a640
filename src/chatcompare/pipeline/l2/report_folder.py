"""Runs an L2 evaluation into a plain folder of reports, as batchalign3 does."""

import os
from dataclasses import replace

from chatcompare.files import read_bytes, replace_file
from chatcompare.pipeline.l2.loading import L2Settings, l2_job
from chatcompare.pipeline.model import Job
from chatcompare.runs.outcome import Outcome
from chatcompare.runs.output import HIDDEN_OUTPUT


def report_folder_job(settings: L2Settings, place: str) -> Job:
    """The store and the run folders lie in a hidden folder inside the output."""
    job = l2_job(settings, place)
    job.output = os.path.join(settings.output, HIDDEN_OUTPUT)
    return job


def copy_reports(outcome: Outcome, output: str) -> Outcome:
    for name in ("per-word.csv", "per-pair.csv", "flagged.csv", "summary.md", "report.html"):
        replace_file(os.path.join(output, name), read_bytes(os.path.join(outcome.folder, name)))
    return replace(outcome, folder=output)
