"""What each Snakemake job does. Each is a new process, so it imports only its own step."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from chatcompare.errors import (
    MACHINE_FAILURE,
    ChatcompareError,
    machine_failures,
    run_reporting_failures,
)
from chatcompare.pipeline.workflow.work_files import (
    FAILURE,
    PARENT_VARIABLE,
    Entry,
    Stamp,
    Summary,
    load,
    save,
)
from chatcompare.process import tune_process

_POLL_SECONDS = 0.25


def main(step: Callable[..., None]) -> None:
    """Run a step on the script's arguments, which begin with `job.json` and the output."""
    tune_process()
    job_file, output, *arguments = sys.argv[1:]
    if parent := os.environ.pop(PARENT_VARIABLE, None):
        threading.Thread(target=_end_with, args=(int(parent),), daemon=True).start()

    def run() -> int:
        entry = load(job_file, Stamp[Entry]).value
        # Snakemake turns every exit code into 1, so the real one is left in this file.
        failure = entry.path(os.path.basename(output) + FAILURE)
        save(failure, Summary("", MACHINE_FAILURE))
        try:
            with machine_failures():
                step(entry, output, *arguments)
        except ChatcompareError as error:
            with suppress(OSError):
                save(failure, Summary(f"error: {error}", error.exit_code))
            raise
        with suppress(FileNotFoundError):
            os.unlink(failure)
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
