"""Reading users' files, and writing ours so that each appears whole or not at all."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from chatcompare.errors import InputError
from chatcompare.limits import MAX_FILE_BYTES, megabytes

AnyPath = str | os.PathLike[str]

TEMPORARY_PREFIX = ".tmp-"
TOO_LARGE = f"the file is larger than the limit of {megabytes(MAX_FILE_BYTES)}"


def printable(name: str | bytes | os.PathLike[str]) -> str:
    """A path as valid Unicode: a byte that is not UTF-8 is written `\\xe9`."""
    return os.fsencode(name).decode(errors="backslashreplace")


def given_path(path: str) -> str:
    """A path that a user typed, with `~` expanded. Raises `ValueError`."""
    if not path or "\0" in path:
        raise ValueError(f"{path!r} is not a path")
    return os.path.expanduser(path)


def print_path(path: AnyPath) -> None:
    """Print a path exactly, for a script to use."""
    sys.stdout.flush()
    sys.stdout.buffer.write(os.fsencode(path) + b"\n")


def read_input(path: AnyPath) -> bytes:
    """The bytes of a file that the user named."""
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe or a device gives no size.
            data = b"" if size > MAX_FILE_BYTES else file.read(-1 if size else MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{printable(path)}: cannot be read: {cause}") from None
    if max(size, len(data)) > MAX_FILE_BYTES:
        raise InputError(f"{printable(path)}: {TOO_LARGE}")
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
    return decode_text(read_input(path), path)


def read_bytes(path: AnyPath | bytes) -> bytes:
    """A regular file's bytes, in fewer system calls than `open` makes."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        size = os.fstat(descriptor).st_size
        data = os.read(descriptor, size)
        while len(data) < size and (more := os.read(descriptor, size - len(data))):
            data += more
        return data
    except OSError as error:
        error.filename = os.fspath(path)
        raise
    finally:
        os.close(descriptor)


class open_for_writing:
    """Writes a file in place, which is safe only where no reader looks yet. Errors name it."""

    def __init__(self, path: AnyPath, *, durable: bool = False) -> None:
        self._path = path
        self._durable = durable

    def __enter__(self) -> Callable[[bytes], None]:
        self._descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
        return self._write

    def _write(self, data: bytes) -> None:
        try:
            while (written := os.write(self._descriptor, data)) < len(data):
                data = data[written:]
            if self._durable:
                os.fsync(self._descriptor)
        except OSError as error:
            error.filename = os.fspath(self._path)
            raise

    def __exit__(self, *failure: object) -> None:
        os.close(self._descriptor)


def write_bytes(path: AnyPath, data: bytes, *, durable: bool = False) -> None:
    with open_for_writing(path, durable=durable) as write:
        write(data)


def temporary_name() -> str:
    return TEMPORARY_PREFIX + os.urandom(8).hex()


class replacing:
    """Gives a temporary path, which takes the place of `path` if all goes well."""

    def __init__(self, path: AnyPath) -> None:
        self._path = path
        self._temporary = os.path.join(os.path.dirname(path), temporary_name())

    def __enter__(self) -> str:
        return self._temporary

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is not None:
            _abandon(self._temporary, self._path, error)
            return
        try:
            os.replace(self._temporary, self._path)
        except OSError as failure:
            _abandon(self._temporary, self._path, failure)
            raise


def replace_file(path: AnyPath, data: bytes) -> None:
    """Write a file atomically, over any that is there."""
    with replacing(path) as temporary:
        write_bytes(temporary, data)


def create_file(path: AnyPath, data: bytes) -> None:
    """Write a file atomically and durably. Raises `FileExistsError` if the name is taken."""
    folder = Path(path).parent
    temporary = folder / temporary_name()
    try:
        write_bytes(temporary, data, durable=True)
        _give_new_name(temporary, path)
    except BaseException as error:
        _abandon(temporary, path, error)
        raise
    temporary.unlink(missing_ok=True)
    with suppress(OSError):  # Some shared file systems cannot flush a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _give_new_name(temporary: Path, path: AnyPath) -> None:
    try:
        os.link(temporary, path)
    except FileExistsError:
        raise
    except OSError:
        # Without hard links, claim the name first so that no other writer is overwritten.
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o666))
        os.replace(temporary, path)


def _abandon(temporary: AnyPath, path: AnyPath, error: BaseException) -> None:
    with suppress(OSError):
        os.unlink(temporary)
    if isinstance(error, OSError):
        error.filename, error.filename2 = os.fspath(path), None
