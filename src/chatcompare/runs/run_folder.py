"""The files of a run folder: their hashes, and keeping those that a user changed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from blake3 import blake3

from chatcompare.files import printable, replacing
from chatcompare.runs.listing import hash_file

Digests = dict[str, str]  # The BLAKE3 of each file, by its name in the folder.


def file_names(folder: str, prefix: str = "") -> Iterator[str]:
    """Everything below a folder but folders, with `/`. Links are not followed."""
    with os.scandir(folder) as scan:
        entries = list(scan)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from file_names(entry.path, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def hash_folder(folder: str) -> Digests:
    return {name: hash_file(f"{folder}/{name}")[1] for name in sorted(file_names(folder))}


def is_intact(folder: str, digests: Digests) -> bool:
    return all(holds(f"{folder}/{name}", digest) for name, digest in digests.items())


def holds(path: str, digest: str) -> bool:
    try:
        return _holds_pieces(path, digest) if ":" in digest else hash_file(path)[1] == digest
    except OSError:
        return False


def _holds_pieces(path: str, digest: str) -> bool:
    """Release 0.1.0 stored some digests as `SIZE:BLAKE3` for each piece of the file."""
    pieces = (piece.split(":") for piece in digest.split())
    with open(path, "rb") as file:
        matches = all(blake3(file.read(int(size))).hexdigest() == each for size, each in pieces)
        return matches and not file.read(1)


def have_same_bytes(one: str, other: str) -> bool:
    with suppress(OSError):
        return os.path.getsize(one) == os.path.getsize(other) and hash_file(one) == hash_file(other)
    return False


def are_linked(one: str, other: str) -> bool:
    """The count is checked too, as some file systems without links give all files one inode."""
    with suppress(OSError):
        return (first := os.stat(one)).st_nlink > 1 and os.path.samestat(first, os.stat(other))
    return False


def kept_folders(output: str, run_id: str) -> Iterator[str]:
    """Where a user's versions of a run's files go: the first in which the name is free."""
    yield (first := os.path.join(output, "kept", run_id))
    yield from (f"{first}-{number}" for number in count(2))


def keep_copy(folder: str, name: str, output: str, run_id: str) -> str:
    """Copy a user's file to `kept/`, unless it is there. Gives a line that says where."""
    path = os.path.join(folder, name)
    places = (os.path.join(each, name) for each in kept_folders(output, run_id))
    kept = next(each for each in places if not os.path.lexists(each) or have_same_bytes(each, path))
    if not os.path.lexists(kept):
        os.makedirs(os.path.dirname(kept), exist_ok=True)
        with replacing(kept) as temporary:
            shutil.copyfile(path, temporary, follow_symlinks=False)
    return f"note: {printable(path)} was edited or added; that version is now {printable(kept)}"
