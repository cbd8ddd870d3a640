"""Runs a job for a command: its shared flags, its progress bar and its last words."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from chatcompare.cli.arguments import positive_integer

if TYPE_CHECKING:
    from chatcompare.pipeline.model import Job
    from chatcompare.runs.outcome import Outcome


def add_job_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--recompute", action="store_true", help="ignore the cache and refill it")
    parser.add_argument(
        "--jobs", type=positive_integer, metavar="N", help="the most processes (default: all cores)"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="list what would be computed; write nothing"
    )


def run_job(job: Job, arguments: argparse.Namespace) -> Outcome | None:
    """None after a dry run."""
    from chatcompare.pipeline import local

    job.recompute = arguments.recompute
    if arguments.dry_run:
        work = local.plan_job(job, dry_run=True)
        print(*work.missing_files(), sep="\n", end="\n" if work.missing else "")
        print(*work.forecast(), sep="\n", file=sys.stderr)
        return None
    progress = _progress_bar if sys.stderr.isatty() else local.no_progress
    (outcome,) = local.run_job(job, arguments.jobs, progress)
    return outcome


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[int], object]]:
    from tqdm import tqdm

    with tqdm(total=total, unit="", leave=False, desc="computing") as bar:
        yield bar.update
