"""Holds a process still just before a chosen file operation. See `Study.held` in `study.py`."""

import os
import re
import sys
import time

_folder, _pattern = os.environ["TRAP_FOLDER"], re.compile(os.environ["TRAP_PATTERN"])
_nth = int(os.environ["TRAP_NTH"])


def _hold(event, arguments):
    if not event.startswith(("open", "os.")) or not _pattern.search(f"{event} {arguments}"):
        return
    if os.environ["TRAP_IN_A_WORKER"] and os.getpid() == os.getsid(0):
        return
    # Appending is atomic, so the file's length counts the matches of all processes.
    counter = os.open(f"{_folder}/count", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    os.write(counter, b".")
    number = os.lseek(counter, 0, os.SEEK_CUR)
    os.close(counter)
    if number == _nth:
        os.symlink(str(os.getpid()), f"{_folder}/held")
        while os.path.islink(f"{_folder}/held"):
            time.sleep(0.01)


sys.addaudithook(lambda event, arguments: _folder in str(arguments) or _hold(event, arguments))
