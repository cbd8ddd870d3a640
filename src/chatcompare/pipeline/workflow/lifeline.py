"""Ends a local job when Snakemake is killed, rather than let it work on unseen."""

import fcntl
import os
import threading
from contextlib import suppress
from functools import cache
from typing import IO

_VARIABLE = "CHATCOMPARE_LIFELINE"


@cache
def hold_lifeline() -> IO[bytes]:
    """Lock a file for as long as this process lives, and name it to the jobs that it starts."""
    import tempfile

    file = tempfile.NamedTemporaryFile(prefix="chatcompare-")  # noqa: SIM115
    with suppress(OSError):
        fcntl.flock(file, fcntl.LOCK_EX)
        os.environ[_VARIABLE] = file.name
    return file


def follow_lifeline() -> None:
    def exit_when_released(path: str) -> None:
        with suppress(OSError), open(path, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH)
            os.unlink(path)
        os._exit(1)

    if (path := os.environ.pop(_VARIABLE, None)) and os.path.exists(path):
        threading.Thread(target=exit_when_released, args=(path,), daemon=True).start()
