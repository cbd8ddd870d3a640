"""Finds the files of a folder or single file, and their format."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from chatcompare.errors import InputError
from chatcompare.files import printable
from chatcompare.formats.languages import chat_language
from chatcompare.formats.registry import FORMATS, Format, choose_format
from chatcompare.runs.listing import Root, find_files


class SourceFiles(NamedTuple):
    format: Format
    paths: dict[str, str]  # By relative name.


def find_sources(path: str, formats: Sequence[Format]) -> SourceFiles:
    """The files of the first format that is there. A lone format fits a lone file of any name."""
    if not os.path.exists(path):
        raise InputError(f"{printable(path)} does not exist; give the path of a file or a folder")
    if os.path.isdir(path):
        suffixes = tuple(suffix for each in formats for suffix in each.suffixes)
        paths = find_files(Root(path, suffixes)).paths
    else:
        paths = {printable(os.path.basename(path)): path}
        if len(formats) == 1:
            return SourceFiles(formats[0], paths)
    format = choose_format(paths, formats, printable(path))
    return SourceFiles(format, {name: paths[name] for name in sorted(paths) if format.fits(name)})


def check_tiers(tiers: Sequence[str], format: Format, key: str) -> None:
    if tiers and not format.has_tiers:
        with_tiers = " and ".join(each.title for each in FORMATS.values() if each.has_tiers)
        raise InputError(f"{key}: {format.title} has no tiers to choose; only {with_tiers} have")


def checked_language(written: str | None, key: str) -> str | None:
    if written is None:
        return None
    if language := chat_language(written):
        return language
    raise InputError(f"{key}: {written!r} is not a language; give an ISO 639 code, such as eng")
