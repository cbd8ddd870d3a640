"""Settings for a process that does nothing but our work."""

import os
import sys
from contextlib import suppress
from io import TextIOWrapper
from typing import NoReturn


def tune_process() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # A word that the locale lacks must not end a report.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Work is shared between processes, so numpy's threads, which Snakemake asks for, only cost.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


def exit_now(code: int) -> NoReturn:
    """Exit without unwinding: freeing a large lexicon, object by object, takes noticeable time."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(code)
