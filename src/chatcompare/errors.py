"""The failures that users are told about, each with its exit code."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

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


def nearest_hint(name: str, names: Iterable[str]) -> str:
    """The end of a message about a name that does not exist."""
    from difflib import get_close_matches

    return "".join(
        f"; the nearest is {each!r}" for each in get_close_matches(name, list(names), n=1)
    )


@contextmanager
def machine_failures() -> Iterator[None]:
    """Report what the operating system refuses as a `MachineError`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        path = error.filename2 or error.filename
        place = os.fsencode(path) + b": " if isinstance(path, str | bytes | os.PathLike) else b""
        cause = error.strerror or error
        raise MachineError(f"{place.decode(errors='backslashreplace')}{cause}") from error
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
        _say(f"error: {error}")
        _flush_or_drop_output()
        return error.exit_code
    except KeyboardInterrupt:
        _say("interrupted; finished work is kept for the next run")
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        _flush_or_drop_output()
        return BROKEN_PIPE


def _flush_or_drop_output() -> None:
    """Python would try again at exit, and replace the exit code if it failed."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _say(message: str) -> None:
    with suppress(OSError):  # If the log is on the full disk too, the exit code must still tell.
        print(message, file=sys.stderr)
