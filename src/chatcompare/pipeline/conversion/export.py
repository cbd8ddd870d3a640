"""Converts a file or a folder into a folder of the user's choice."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from chatcompare.errors import InputError
from chatcompare.files import AnyPath, given_path, printable, read_input, replace_file
from chatcompare.formats.conversion import Converter
from chatcompare.formats.names import converted_names
from chatcompare.formats.registry import CHAT, FORMATS, Format
from chatcompare.formats.writer import was_converted
from chatcompare.pipeline.conversion.sources import check_tiers, checked_language, find_sources


@dataclass
class Export:
    format: Format
    folder: Path
    files: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # One for each file that could not be read.


def export(
    source: AnyPath,
    output: AnyPath,
    format: str | None = None,
    tiers: Sequence[str] = (),
    language: str | None = None,
) -> Export:
    try:
        source, folder = given_path(os.fspath(source)), Path(given_path(os.fspath(output)))
    except ValueError as error:
        raise InputError(str(error)) from None
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--output: {printable(folder)} is a file; give the path of a folder")
    formats = [
        each for each in FORMATS.values() if each is not CHAT and format in (None, each.name)
    ]
    if not formats:
        raise InputError(f"format: {format!r} is not one of {', '.join(list(FORMATS)[1:])}")
    found = find_sources(source, formats)
    check_tiers(tiers, found.format, "--tier")
    converter = Converter(found.format.name, tiers, checked_language(language, "--language"))
    done = Export(found.format, folder)
    transcripts: dict[tuple[str, str], bytes] = {}
    for name, path in found.paths.items():
        try:
            for each in converter.convert(path, printable(path), read_input(path)):
                transcripts[name, each.recording] = each.chat
                done.warnings += each.warnings
        except InputError as error:
            done.errors.append(str(error))
    done.files = [folder / name for name in converted_names(list(transcripts))]
    for file in done.files:
        if file.exists() and not was_converted(read_input(file)):
            raise InputError(
                f"{printable(file)} is not a converted file and would be overwritten; "
                "give another --output"
            )
    for parent in {file.parent for file in done.files}:
        parent.mkdir(parents=True, exist_ok=True)
    for file, chat in zip(done.files, transcripts.values(), strict=True):
        replace_file(file, chat)
    return done
