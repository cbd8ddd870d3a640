"""Settings for a process that does nothing but our work."""

import gc
import os
import sys
from io import TextIOWrapper


def tune_process() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # A word that the locale lacks must not end a report.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Work is shared between processes, so numpy's threads, which Snakemake asks for, only cost.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Imports and transcripts make many containers and few cycles, so frequent collection is wasted.
    gc.set_threshold(200_000)
