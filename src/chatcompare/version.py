"""What results depend on besides their inputs."""

import os
import unicodedata
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path, PurePath

from blake3 import blake3

__version__ = "0.2.0"

BUILD = f"chatcompare {__version__}"

_PACKAGE = Path(__file__).parent
_COMPUTING_SUFFIXES = (".py", ".toml")
_PAGE_SUFFIXES = (".js", ".css", ".html")
_PRESENTING_FOLDERS = ("report", "cli")
_NOT_SOURCE = ("bundled", "__pycache__")  # A wheel has the workflow's files in the first.


@cache
def result_code_digest() -> str:
    """Of the code that computes a stored result. Editing a report or the page leaves it alone."""
    return _digest(
        lambda path: path.suffix in _COMPUTING_SUFFIXES and path.parts[0] not in _PRESENTING_FOLDERS
    )


@cache
def report_code_digest() -> str:
    """Of all the code that a run folder's bytes depend on."""
    return _digest(lambda path: path.suffix in _COMPUTING_SUFFIXES + _PAGE_SUFFIXES)


def _digest(is_wanted: Callable[[PurePath], bool]) -> str:
    """The same from a clone, a wheel and a checkout with CRLF. Letter case depends on Unicode."""
    hasher = blake3(unicodedata.unidata_version.encode())
    for path in filter(is_wanted, _source_files()):
        text = (_PACKAGE / path).read_bytes().replace(b"\r\n", b"\n")
        hasher.update(b"%b\0%b\0" % (path.as_posix().encode(), text))
    return hasher.hexdigest()


@cache
def _source_files() -> list[PurePath]:
    found: list[PurePath] = []
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = [name for name in subfolders if name not in _NOT_SOURCE]
        inside = Path(folder).relative_to(_PACKAGE)
        found += [inside / name for name in names if not name.startswith(".")]
    return sorted(found, key=PurePath.as_posix)


def has_opencc() -> bool:
    """Whether the `cantonese` extra is there. A refusal for lack of it must not outlive that."""
    return find_spec("opencc") is not None
