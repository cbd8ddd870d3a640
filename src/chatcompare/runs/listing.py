"""Finds and hashes the files of a folder of inputs."""

import errno
import heapq
import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path, PurePosixPath
from stat import S_ISREG
from typing import NamedTuple

from blake3 import blake3

from chatcompare.errors import InputError
from chatcompare.files import naming_failures, printable, read_bytes

BLOCK_BYTES = 1 << 16  # It is hashed while it is in the processor's cache.
# No permission, or a link that leads nowhere. Any other failure is the machine's.
_FAULTS_OF_THE_FILE = {errno.EACCES, errno.EPERM, errno.ENOENT, errno.ENOTDIR, errno.ELOOP}
# Known by name alone, so that a folder has the same files on every system.
_LITTER = re.compile(
    r"""
      \..*                                                  # Hidden.
    | ~\$.* | .*~ | \#.*\# | .*\.(bak|orig|swp|tmp)         # Left by editors.
    | (eh)?thumbs\.db | desktop\.ini | icon\r | __macosx    # Left by file managers.
    | \$recycle\.bin | system\ volume\ information | lost\+found | @eadir | \#recycle
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class Root(NamedTuple):
    """A folder of inputs (or one file), and which of its files are wanted."""

    path: str
    suffixes: tuple[str, ...] = ()  # In lower case. With none, every file is wanted.
    named: tuple[str, ...] = ()  # Relative paths that are wanted even if they look like litter.

    def has_suffix(self, name: str) -> bool:
        return not self.suffixes or name.lower().endswith(self.suffixes)


class Source(NamedTuple):
    """One input file, as it was when its root was hashed."""

    name: str  # Relative to the root, with `/`, and printable.
    path: str
    size: int
    blake3: str
    error: str = ""  # Why it could not be read; there is then no hash.
    error_line: int | None = None  # For a fault in the file's content: its line, or 0.
    converted: str = ""  # The CHAT file that stands for it, relative to the output.

    def describe_error(self) -> str:
        return f"{self.name}{f':{self.error_line}' if self.error_line else ''}: {self.error}"


class Found(NamedTuple):
    paths: dict[str, str]  # Of the wanted files, by name, in order.
    other_files: int  # Neither wanted nor litter.


class Listing(NamedTuple):
    sources: list[Source]
    other_files: int


def composed(name: str) -> str:
    """One form for a name whose accents macOS or an archive may have split from their letters."""
    return unicodedata.normalize("NFC", name)


def is_litter(name: str) -> bool:
    """Whether a relative path is, or lies in, something hidden or left behind by a program."""
    return any(map(_LITTER.fullmatch, name.split("/")))


def check_root(path: str, key: str, *, or_file: bool = False) -> None:
    """`key` says where the user gave the path."""
    if not (os.path.isdir(path) or (or_file and os.path.isfile(path))):
        problem = "is not a folder" if os.path.exists(path) else "does not exist"
        wanted = "a folder or a file" if or_file else "a folder"
        raise InputError(f"{key}: {printable(path)} {problem}; give the path of {wanted}")


def find_files(root: Root) -> Found:
    """Follows links and opens no file. A folder is entered once, by the way with fewest links."""
    if os.path.isfile(root.path):
        return Found({printable(os.path.basename(root.path)): root.path}, 0)
    named = set(map(composed, root.named))
    named_folders = {str(folder) for name in named for folder in PurePosixPath(name).parents}
    paths: dict[str, str] = {}
    other_files = 0
    real_root = Path(os.path.realpath(root.path))
    entered = set(real_root.parents)  # A link to one of these is a loop.
    pending = [(0, "", root.path, real_root)]
    while pending:
        links, prefix, folder, real = heapq.heappop(pending)
        if real in entered and composed(prefix[:-1]) not in named_folders:
            continue
        entered.add(real)
        with os.scandir(folder) as entries:
            for entry in entries:
                name = prefix + (entry.name if entry.name.isascii() else printable(entry.name))
                if _is_folder(entry):
                    if not is_litter(name) or composed(name) in named_folders:
                        target = Path(os.path.realpath(entry.path))
                        is_link = target != real / entry.name
                        heapq.heappush(pending, (links + is_link, f"{name}/", entry.path, target))
                elif is_litter(name) and composed(name) not in named:
                    continue
                elif not (root.has_suffix(name) or composed(name) in named):
                    other_files += 1
                elif paths.setdefault(name, entry.path) != entry.path:
                    raise InputError(
                        f"{printable(root.path)}: two files are both written {name}; rename one"
                    )
    return Found(dict(sorted(paths.items())), other_files)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A loop of links.
        return False


def list_root(root: Root) -> Listing:
    """Hash the wanted files, in the order of the UTF-8 bytes of their names."""
    found = find_files(root)
    sources = []
    for name, path in found.paths.items():
        try:
            # Reading a pipe or a device might never end. A broken link fails here, with its cause.
            if S_ISREG(os.stat(path).st_mode):
                sources.append(Source(name, path, *hash_file(path)))
        except OSError as error:
            if error.errno not in _FAULTS_OF_THE_FILE:
                raise
            sources.append(Source(name, path, 0, "", error.strerror or "unreadable"))
    return Listing(sources, found.other_files)


def read_unchanged(source: Source) -> bytes:
    """The very bytes that were hashed."""
    with suppress(FileNotFoundError):
        data = read_bytes(source.path)
        if blake3(data).hexdigest() == source.blake3:
            return data
    raise InputError(
        f"{printable(source.path)} changed during the run, so it was not used; "
        "run the same command again"
    )


def hash_file(path: str) -> tuple[int, str]:
    """A file's size and BLAKE3."""
    hasher, size = blake3(), 0
    with naming_failures(path), open(path, "rb", buffering=0) as file:
        while block := file.read(BLOCK_BYTES):
            hasher.update(block)
            size += len(block)
    return size, hasher.hexdigest()


def is_inside(path: str, folder: str) -> bool:
    """Asks the file system where it can, as many take names that differ in case for one."""
    real = Path(os.path.realpath(path))
    # What a link inside the folder leads to is listed with it.
    for ancestor in (real, *real.parents, *Path(os.path.abspath(path)).parents):
        with suppress(OSError):
            if ancestor.samefile(folder):
                return True
    return real.is_relative_to(os.path.realpath(folder))
