"""What results depend on besides their inputs."""

import os
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from blake3 import blake3

__version__ = "0.2.0"

BUILD = f"chatcompare {__version__}"

_PACKAGE = Path(__file__).parent
_COMPUTING_SUFFIXES = (".py", ".toml")
_PAGE_SUFFIXES = (".js", ".css", ".html")
_PRESENTING_FOLDERS = ("report/", "cli/")
_NOT_SOURCE = ("bundled", "__pycache__")  # In a wheel, `bundled` holds the workflow's files.


@cache
def result_code_digest() -> str:
    """Of the code that computes a stored result. Editing a report or the page leaves it alone."""
    return _digest(
        digest
        for name, digest in _source_digests().items()
        if name.endswith(_COMPUTING_SUFFIXES) and not name.startswith(_PRESENTING_FOLDERS)
    )


@cache
def report_code_digest() -> str:
    """Of all the code that a run folder's bytes depend on."""
    return _digest(_source_digests().values())


def _digest(digests: Iterable[bytes]) -> str:
    """Letter case depends on the version of Unicode."""
    return blake3(unicodedata.unidata_version.encode() + b"".join(digests)).hexdigest()


@cache
def _source_digests() -> dict[str, bytes]:
    """Of each file's name and text. The same from a clone, a wheel and a checkout with CRLF."""
    found = {}
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = [name for name in subfolders if name not in _NOT_SOURCE]
        inside = "".join(f"{part}/" for part in Path(folder).relative_to(_PACKAGE).parts)
        for name in names:
            if name.endswith(_COMPUTING_SUFFIXES + _PAGE_SUFFIXES) and not name.startswith("."):
                with open(os.path.join(folder, name), "rb") as file:
                    text = file.read().replace(b"\r\n", b"\n")
                found[inside + name] = blake3(os.fsencode(f"{inside}{name}\0") + text).digest()
    return dict(sorted(found.items()))


def has_opencc() -> bool:
    """Whether the `cantonese` extra is there. A refusal for lack of it must not outlive that."""
    return find_spec("opencc") is not None
