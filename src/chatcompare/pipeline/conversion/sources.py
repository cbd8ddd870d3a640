"""Finds the format of a folder or a single file."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from chatcompare.errors import InputError
from chatcompare.files import printable
from chatcompare.formats.languages import chat_language
from chatcompare.formats.registry import CHAT, FORMATS, Format, choose_format
from chatcompare.runs.listing import Root, check_root, find_files, is_litter

_CHAT_OPENINGS = (b"@UTF8", b"@Begin")


class SourceFiles(NamedTuple):
    format: Format
    paths: dict[str, str]  # By relative name.


def find_sources(path: str, formats: Sequence[Format], place: str) -> SourceFiles:
    """The files of the first format that is there. A lone format fits a lone file of any name."""
    check_root(path, place, or_file=True)
    suffixes = tuple(suffix for each in formats for suffix in each.suffixes)
    paths = find_files(Root(path, suffixes)).paths
    if len(formats) == 1 and os.path.isfile(path):
        return SourceFiles(formats[0], paths)
    format = choose_format(paths, formats, f"{place}: {printable(path)}")
    return SourceFiles(format, {name: paths[name] for name in paths if format.fits(name)})


def format_of_side(
    path: str, given: str | None, place: str, listed: Collection[str] = ()
) -> Format:
    """`listed` are the only files that will be used, if a plan says so."""
    check_root(path, place, or_file=True)
    if given and (listed or given == CHAT.name):
        return FORMATS[given]
    if given:
        return find_sources(path, [FORMATS[given]], place).format
    if listed:
        format = next((each for each in FORMATS.values() if any(map(each.fits, listed))), CHAT)
        files = [os.path.join(path, name) if os.path.isdir(path) else path for name in listed]
    elif _has_chat(path):
        return CHAT
    else:
        format, paths = find_sources(path, list(FORMATS.values()), place)
        files = list(paths.values())
    # CHAT is text too, and some editors add the suffix.
    return CHAT if format.name == "text" and _opens_as_chat(files[0]) else format


def _has_chat(path: str) -> bool:
    """Stops at the first transcript, so that the usual side is not listed twice."""
    for _, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not is_litter(name)]
        if any(CHAT.fits(name) and not is_litter(name) for name in names):
            return True
    return False


def _opens_as_chat(path: str) -> bool:
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return file.read(16).removeprefix(b"\xef\xbb\xbf").startswith(_CHAT_OPENINGS)
    return False


def check_tiers(tiers: Sequence[str], format: Format, key: str) -> None:
    if tiers and not format.has_tiers:
        with_tiers = " and ".join(each.title for each in FORMATS.values() if each.has_tiers)
        raise InputError(f"{key}: {format.title} has no tiers to choose; only {with_tiers} have")


def checked_language(written: str) -> str:
    """Raises `ValueError`."""
    if language := chat_language(written):
        return language
    raise ValueError(f"{written!r} is not a language; give an ISO 639 code, such as eng")
