"""Loaded by every process of a cluster test: a poor shared file system, which keeps a diary.

It has no hard links. A record written on a node stays out of sight until the folder has been
listed twice by the reader. The first job to reach SPY_HOLD_AFTER records stands still there.
"""

import errno
import os
import sys
import time
from contextlib import suppress

_SPY = os.environ["SPY_FOLDER"]
_JOB = os.environ.get("SLURM_JOB_ID", "login")
_HOLD_AFTER = int(os.environ.get("SPY_HOLD_AFTER", "0"))
_LATE = ".late"

_replace, _listdir = os.replace, os.listdir
_stored = _listings = 0


def _note(event, subject):
    with open(f"{_SPY}/diary", "a") as diary:
        diary.write(f"{event}\t{_JOB}\t{subject}\n")


def _is_store(folder):
    return str(folder).endswith("cache/records")


def link(source, name, **options):
    _note("link", name)
    raise OSError(errno.EPERM, os.strerror(errno.EPERM))


def replace(source, name, **options):
    global _stored  # noqa: PLW0603
    if not _is_store(os.path.dirname(name)):
        return _replace(source, name, **options)
    _replace(source, name + _LATE if _JOB != "login" and "SPY_LATE" in os.environ else name)
    _note("store", os.path.basename(name))
    _stored += 1
    if _stored == _HOLD_AFTER:
        with suppress(FileExistsError):
            os.mkdir(f"{_SPY}/held")
            _note("hold", "")
            while not os.path.exists(f"{_SPY}/release"):
                time.sleep(0.1)
    return None


def listdir(folder="."):
    global _listings  # noqa: PLW0603
    if _is_store(folder) and sys.argv[0].endswith("aggregate.py"):
        _listings += 1
        for name in _listdir(folder) if _listings > 1 else ():
            if name.endswith(_LATE):
                _replace(f"{folder}/{name}", f"{folder}/{name.removesuffix(_LATE)}")
                _note("appear", name)
    return _listdir(folder)


os.link, os.replace, os.listdir = link, replace, listdir
