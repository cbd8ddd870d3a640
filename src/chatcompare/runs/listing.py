"""Walks and hashes a folder of inputs."""

import errno
import os
from collections.abc import Iterator
from typing import NamedTuple

from blake3 import blake3

from chatcompare.errors import InputError
from chatcompare.files import printable

BLOCK_BYTES = 1 << 20
# No permission, or a link that leads nowhere. Any other failure is the machine's.
_FAULTS_OF_THE_FILE = {errno.EACCES, errno.EPERM, errno.ENOENT, errno.ENOTDIR, errno.ELOOP}


class Root(NamedTuple):
    """A folder of inputs. With `suffixes`, only such files count and links are followed."""

    path: str
    suffixes: tuple[str, ...] = ()


class Source(NamedTuple):
    """One input file, as it was when its root was hashed."""

    name: str  # Relative to the root, with `/`, and printable.
    path: str
    size: int
    blake3: str
    error: str = ""  # Why it could not be read; there is then no hash.


def walk(root: Root) -> Iterator[os.DirEntry[str]]:
    """Every entry below the root that is not a folder to enter."""
    follow = bool(root.suffixes)
    pending = [(root.path, frozenset({os.path.realpath(root.path)} if follow else ()))]
    while pending:
        folder, ancestors = pending.pop()
        with os.scandir(folder) as entries:
            for entry in entries:
                if not _is_folder(entry, follow):
                    if not follow or entry.name.lower().endswith(root.suffixes):
                        yield entry
                elif not follow:
                    pending.append((entry.path, ancestors))
                elif (real := os.path.realpath(entry.path)) not in ancestors:
                    pending.append((entry.path, ancestors | {real}))


def _is_folder(entry: os.DirEntry[str], follow: bool) -> bool:
    try:
        return entry.is_dir(follow_symlinks=follow)
    except OSError:  # A loop of links.
        return False


def is_resource_fork(name: str) -> bool:
    """macOS leaves a `._NAME` beside each file that it copies to a foreign disk."""
    return name.rpartition("/")[2].startswith("._")


def check_root(path: str, key: str) -> None:
    """`key` says where the user gave the path."""
    if not os.path.isdir(path):
        problem = "is not a folder" if os.path.exists(path) else "does not exist"
        raise InputError(f"{key}: {printable(path)} {problem}; give the path of a folder")


def list_root(root: Root) -> list[Source]:
    """Hash every file, in the order of the UTF-8 bytes of their names."""
    start = len(os.path.join(root.path, ""))
    sources: dict[str, Source] = {}
    if not root.suffixes and os.path.islink(root.path.rstrip(os.sep)):
        raise _link_error(root.path)
    for entry in walk(root):
        if not root.suffixes and entry.is_symlink():
            raise _link_error(entry.path)
        name = entry.path[start:]
        name = name if name.isascii() else printable(name)
        if name in sources:
            raise InputError(
                f"{printable(root.path)}: two files are both written {name}; rename one"
            )
        try:
            # Reading a pipe or a device might never end. A broken link fails here, with its cause.
            if entry.is_file() or (entry.is_symlink() and not entry.stat()):
                sources[name] = Source(name, entry.path, *hash_file(entry.path))
        except OSError as error:
            if error.errno not in _FAULTS_OF_THE_FILE:
                raise
            sources[name] = Source(name, entry.path, 0, "", error.strerror or "unreadable")
    return [sources[name] for name in sorted(sources)]


def hash_file(path: str) -> tuple[int, str]:
    """A file's size and BLAKE3."""
    hasher = blake3()
    size = 0
    descriptor = os.open(path, os.O_RDONLY)
    try:
        while block := os.read(descriptor, BLOCK_BYTES if size else BLOCK_BYTES // 8):
            hasher.update(block)
            size += len(block)
    except OSError as error:
        error.filename = path
        raise
    finally:
        os.close(descriptor)
    return size, hasher.hexdigest()


def _link_error(path: str) -> InputError:
    return InputError(
        f"{printable(path)} is a symbolic link, which a run may not be or hold; "
        "use the real file or folder"
    )


def is_inside(path: str, folder: str) -> bool:
    path, folder = os.path.realpath(path), os.path.realpath(folder)
    return os.path.commonpath((path, folder)) == folder
