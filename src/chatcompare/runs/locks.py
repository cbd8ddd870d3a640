"""Locks that end with their process, and scratch folders that are cleared after a kill."""

import os
import platform
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from zlib import crc32

from filelock import FileLock, Timeout

# Longer than a job waits in any cluster's queue.
ABANDONED_AFTER_SECONDS = 14 * 24 * 60 * 60


@contextmanager
def locked(path: str, *, wait: bool = True) -> Iterator[bool | None]:
    """Gives True with the lock, False if another has it, and None where there are no locks."""
    # A lock that is only a file would outlive a killed process.
    lock = FileLock(path, fallback_to_soft=False)
    is_held: bool | None = True
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        is_held = False
    except OSError, NotImplementedError:
        is_held = None
    try:
        yield is_held
    finally:
        lock.release()


def is_abandoned(path: str) -> bool:
    with suppress(FileNotFoundError):
        return time.time() - os.stat(path).st_mtime > ABANDONED_AFTER_SECONDS
    return False


@contextmanager
def scratch_folder(parent: str, parent_lock: str) -> Iterator[str]:
    """A new folder in `parent`, from which those of killed processes are first removed."""
    host = f"{crc32(os.fsencode(platform.node())):08x}-"
    folder = os.path.join(parent, host + os.urandom(8).hex())
    os.makedirs(parent, exist_ok=True)
    try:
        with ExitStack() as stack:
            with locked(parent_lock):  # So that none is seen between being made and being locked.
                for name in os.listdir(parent):
                    other = os.path.join(parent, name)
                    # On NFS and Lustre a lock may be visible only on the host that took it.
                    if is_abandoned(other) or (name.startswith(host) and _is_free(other)):
                        shutil.rmtree(other, ignore_errors=True)
                os.mkdir(folder)
                stack.enter_context(locked(os.path.join(folder, "lock")))
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _is_free(folder: str) -> bool:
    with locked(os.path.join(folder, "lock"), wait=False) as is_held:
        return bool(is_held)
