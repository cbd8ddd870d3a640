"""The failures that users are told about, each with its exit code."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

CHECK_FAILED = 1
BAD_INPUT = 2
MACHINE_FAILURE = 6
INTERRUPTED = 130
BROKEN_PIPE = 141


class ChatcompareError(Exception):
    """A failure whose message is all that the user needs."""

    exit_code = BAD_INPUT


class InputError(ChatcompareError):
    """Something that the user gave is wrong. The message names the file, the place and the mend."""


class MachineError(ChatcompareError):
    """The machine failed: a full disk, no permission, a killed worker."""

    exit_code = MACHINE_FAILURE


@contextmanager
def machine_failures() -> Iterator[None]:
    """Report what the operating system refuses as a `MachineError`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        path = error.filename2 or error.filename
        place = f"{os.fsdecode(path)}: " if isinstance(path, str | bytes | os.PathLike) else ""
        raise MachineError(f"{place}{error.strerror or error}") from error
    except MemoryError as error:
        raise MachineError("out of memory") from error


def run_reporting_failures(command: Callable[[], int]) -> int:
    """Run a command; turn each expected failure into a message and an exit code."""
    try:
        with machine_failures():
            code = command()
            sys.stdout.flush()
            return code
    except ChatcompareError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        print("interrupted; finished work is kept for the next run", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
