"""Settings for a process that does nothing but our work."""

import gc
import os


def tune_process() -> None:
    # Work is shared between processes, so numpy's threads would only cost start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and transcripts make many containers and few cycles, so frequent collection is wasted.
    gc.set_threshold(500_000)
