"""Converts a file or a folder into a folder of the user's choice."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from chatcompare.errors import InputError
from chatcompare.files import (
    TEMPORARY_PREFIX,
    AnyPath,
    given_path,
    printable,
    read_input,
    rename,
    temporary_name,
)
from chatcompare.formats.conversion import Converter
from chatcompare.formats.names import converted_names
from chatcompare.formats.registry import CHAT, FORMATS, Format
from chatcompare.pipeline.conversion.costs import processes_for_files
from chatcompare.pipeline.conversion.sources import check_tiers, checked_language, find_sources
from chatcompare.pipeline.processes import in_processes
from chatcompare.runs.written import WrittenFiles


@dataclass
class Export:
    format: Format
    folder: Path
    files: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # One for each file that could not be read.


class _Drafts(NamedTuple):
    name: str  # Of the source file.
    paths: dict[str, str]  # By recording.
    warnings: list[str]
    error: str


def export(
    source: AnyPath,
    output: AnyPath,
    format: str | None = None,
    tiers: Sequence[str] = (),
    language: str | None = None,
    jobs: int | None = None,
) -> Export:
    try:
        source, folder = given_path(os.fspath(source)), Path(given_path(os.fspath(output)))
        language = None if language is None else checked_language(language)
    except ValueError as error:
        raise InputError(str(error)) from None
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--output: {printable(folder)} is a file; give the path of a folder")
    formats = [
        each for each in FORMATS.values() if each is not CHAT and format in (None, each.name)
    ]
    if not formats:
        raise InputError(f"format: {format!r} is not one of {', '.join(list(FORMATS)[1:])}")
    found = find_sources(source, formats, "source")
    check_tiers(tiers, found.format, "--tier")
    converter = Converter(found.format.name, tiers, language)
    done = Export(found.format, folder)
    folder.mkdir(parents=True, exist_ok=True)
    # A file's name depends on the ids in all the others, so it is given last.
    with TemporaryDirectory(prefix=TEMPORARY_PREFIX, dir=folder) as drafts:
        sizes = [os.path.getsize(path) for path in found.paths.values() if os.path.isfile(path)]
        results = sorted(
            in_processes(
                partial(_draft, converter, drafts),
                list(found.paths.items()),
                processes_for_files(sizes, jobs),
            )
        )
        done.errors = [each.error for each in results if each.error]
        done.warnings = [warning for each in results for warning in each.warnings]
        paths = {(each.name, key): path for each in results for key, path in each.paths.items()}
        names, written = converted_names(list(paths)), WrittenFiles(folder)
        done.files = [folder / name for name in names]
        for name, draft in zip(names, paths.values(), strict=True):
            if written.would_lose(name, draft):
                raise InputError(
                    f"{printable(folder / name)} was edited or is not a converted file, and would "
                    "be overwritten; move it, or give another --output"
                )
        for parent in {file.parent for file in done.files}:
            parent.mkdir(parents=True, exist_ok=True)
        for draft, file in zip(paths.values(), done.files, strict=True):
            rename(draft, file)
    if names:
        written.record(names)
    return done


def _draft(converter: Converter, folder: str, file: tuple[str, str]) -> _Drafts:
    name, path = file
    try:
        converted = converter.convert(path, printable(path), read_input(path))
    except InputError as error:
        return _Drafts(name, {}, [], str(error))
    paths = {each.recording: os.path.join(folder, temporary_name()) for each in converted}
    for each in converted:
        Path(paths[each.recording]).write_bytes(each.chat)
    return _Drafts(name, paths, [warning for each in converted for warning in each.warnings], "")
