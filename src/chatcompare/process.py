"""Settings for a process that does nothing but our work."""

import gc
import os
import sys
from io import TextIOWrapper

_REUSED_BYTES = 30 << 20


def tune_process() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # A word that the locale lacks must not end a report.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Work is shared between processes, so numpy's threads, which Snakemake asks for, only cost.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Looking for plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Fresh pages from the system are slow, so numpy and Arrow should use freed memory again.
    # They share one allocator, and glibc keeps free blocks up to the largest that it has freed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    bytes(_REUSED_BYTES)
    # Imports and transcripts make many containers and few cycles, so frequent collection is wasted.
    gc.set_threshold(1_000_000)
