"""Reading users' files, and writing ours so that each appears whole or not at all."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from chatcompare.errors import InputError
from chatcompare.limits import MAX_FILE_BYTES, MAX_SETTINGS_BYTES, megabytes

AnyPath = str | os.PathLike[str]

TEMPORARY_PREFIX = ".tmp-"
_TOO_LARGE = "the file is larger than the limit of {}"
TOO_LARGE = _TOO_LARGE.format(megabytes(MAX_FILE_BYTES))
# In seconds. A virus scanner or a sync client lets go of a new file within moments.
_PAUSES_FOR_A_HELD_FILE = (0.02, 0.1, 0.4, 1.0)


def printable(name: str | bytes | os.PathLike[str]) -> str:
    """A path as valid Unicode: a byte that is not UTF-8 is written `\\xe9`."""
    return os.fsencode(name).decode(errors="backslashreplace")


def given_path(path: AnyPath) -> str:
    """A path that a user typed, with `~` expanded. Raises `ValueError`."""
    text = os.fspath(path)
    if not text or "\0" in text:
        raise ValueError(f"{text!r} is not a path")
    return os.path.expanduser(text)


def print_path(path: AnyPath) -> None:
    """Print a path exactly, for a script to use."""
    sys.stdout.flush()
    sys.stdout.buffer.write(os.fsencode(path) + b"\n")


def read_input(path: AnyPath, limit: int = MAX_FILE_BYTES) -> bytes:
    """The bytes of a file that the user named."""
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe or a device gives no size.
            data = b"" if size > limit else file.read(-1 if size else limit + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{printable(path)}: cannot be read: {cause}") from None
    if max(size, len(data)) > limit:
        raise InputError(f"{printable(path)}: {_TOO_LARGE.format(megabytes(limit))}")
    return data


def decode_text(data: bytes, name: AnyPath) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{printable(name)}:{line}: the file is not UTF-8 text; save it as UTF-8"
        ) from None


def read_text(path: AnyPath) -> str:
    """A file of settings, such as a plan."""
    return decode_text(read_input(path, MAX_SETTINGS_BYTES), path)


class naming_failures(AbstractContextManager[None]):
    """A failed read or write names no file, and a failed rename names a temporary one."""

    def __init__(self, path: AnyPath) -> None:
        self._path = path

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OSError):
            error.filename, error.filename2 = os.fspath(self._path), None


def read_bytes(path: AnyPath) -> bytes:
    with naming_failures(path), open(path, "rb", buffering=0) as file:
        return file.readall()


@contextmanager
def open_for_writing(path: AnyPath) -> Iterator[Callable[[bytes], object]]:
    """Writes a file in place, which is safe only where no reader looks yet. Errors name it."""
    file = open(path, "wb")  # noqa: SIM115 (errors of the caller's own must keep their names)

    def write(data: bytes) -> None:
        with naming_failures(path):
            file.write(data)

    try:
        yield write
    finally:
        with naming_failures(path):
            file.close()


def write_bytes(path: AnyPath, *parts: bytes, durable: bool = False) -> None:
    with naming_failures(path), open(path, "wb") as file:
        file.writelines(parts)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def temporary_name() -> str:
    return TEMPORARY_PREFIX + os.urandom(8).hex()


def rename(source: AnyPath, destination: AnyPath) -> None:
    """`os.replace`, which Windows refuses while another program has either of them open."""
    for pause in _PAUSES_FOR_A_HELD_FILE:
        with suppress(PermissionError):
            return os.replace(source, destination)
        time.sleep(pause)
    try:
        return os.replace(source, destination)
    except PermissionError as error:
        error.strerror = f"{error.strerror}; if a program such as Excel has it open, close it"
        raise


@contextmanager
def replacing(path: AnyPath) -> Iterator[str]:
    """Gives a temporary path, which takes the place of `path` if all goes well."""
    temporary = _temporary_beside(path)
    try:
        with naming_failures(path):
            yield temporary
            rename(temporary, path)
    except BaseException:
        _discard(temporary)
        raise


def _temporary_beside(path: AnyPath) -> str:
    return os.path.join(os.path.dirname(path), temporary_name())


def _discard(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def replace_file(path: AnyPath, data: bytes) -> None:
    """Write a file atomically, over any that is there."""
    with replacing(path) as temporary:
        write_bytes(temporary, data)


def create_file(path: AnyPath, data: bytes) -> None:
    """Write a file atomically and durably. Raises `FileExistsError` if the name is taken."""
    with naming_failures(path), ExitStack() as cleanup:
        cleanup.callback(_discard, temporary := _temporary_beside(path))
        write_bytes(temporary, data, durable=True)
        try:
            os.link(temporary, path)
        except FileExistsError:
            raise
        except OSError:
            # Without hard links, claim the name first so that no other writer is overwritten.
            Path(path).touch(exist_ok=False)
            rename(temporary, path)
    with suppress(OSError):  # Windows and some shared file systems cannot flush a folder.
        descriptor = os.open(Path(path).parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
