"""Converted files in `OUTPUT/converted/`, and the index of what each source file gave.

A converted file lies in a folder named after its bytes and never changes, so the evidence of an
old run still points to the right lines.
"""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from posixpath import basename
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from blake3 import blake3
from msgspec import Struct

from chatcompare.files import TOO_LARGE, replace_file
from chatcompare.formats.names import converted_name
from chatcompare.formats.registry import FORMATS
from chatcompare.formats.speakers import codes_by_name
from chatcompare.limits import MAX_FILE_BYTES
from chatcompare.pipeline.conversion.costs import memory_for, seconds_for
from chatcompare.runs.identity import identity
from chatcompare.runs.listing import Source, hash_file, read_unchanged
from chatcompare.runs.output import CONVERSION_INDEXES, CONVERTED
from chatcompare.runs.run_folder import keep_copy
from chatcompare.runs.store import read_checked, write_checked
from chatcompare.version import result_code_digest

if TYPE_CHECKING:
    from chatcompare.formats.conversion import Converted, Converter

_DIGEST_LENGTH = 16
_LOG = logging.getLogger(__name__)


class Reading(Struct, frozen=True):
    """How a side's files are read."""

    format: str
    tiers: tuple[str, ...] = ()
    language: str | None = None


class Conversion(Struct, frozen=True):
    """One file to convert."""

    source: Source
    reading: Reading

    @property
    def id(self) -> str:
        source = self.source
        return identity((result_code_digest(), self.reading, source.name, source.blake3))

    @property
    def seconds(self) -> float:
        return seconds_for(self.source.size)

    @property
    def memory(self) -> int:
        return memory_for(self.source.size)


class ConvertedFile(Struct, array_like=True):
    recording: str  # Its id, or "" if it is the whole source file.
    name: str  # Relative to the output.
    size: int
    blake3: str
    speaker_codes: dict[str, str]  # For names that are not codes.
    warnings: list[str]

    @property
    def folder_name(self) -> str:
        return self.blake3[:_DIGEST_LENGTH]


class Index(Struct, array_like=True):
    """What a source file gave."""

    files: list[ConvertedFile] = []
    empty: ConvertedFile | None = None  # Stands for the recordings that it cannot write.
    error: str = ""
    error_line: int = 0

    def all_files(self) -> list[ConvertedFile]:
        return [*self.files, self.empty] if self.empty else self.files


class _Result(NamedTuple):
    found: Index
    contents: dict[str, bytes]


class ConversionCache:
    def __init__(self, output: str) -> None:
        self.output = output
        self._indexes = os.path.join(output, CONVERSION_INDEXES)

    def has(self, conversion: Conversion) -> bool:
        """Whether its files are all there, and unedited."""
        index = self._stored(conversion)
        return index is not None and all(map(self._holds, index.all_files()))

    def index(self, conversion: Conversion) -> Index:
        """Writes nothing: in a dry run, what is missing is converted in memory."""
        return self._stored(conversion) or _convert(conversion).found

    def convert_all(self, conversions: Sequence[Conversion]) -> int:
        os.makedirs(self._indexes, exist_ok=True)
        written: set[str] = set()  # Many files have the same stand-in for an empty recording.
        for conversion in conversions:
            index, contents = _convert(conversion)
            for file in index.all_files():
                if file.name not in written and not self._holds(file):
                    if os.path.isfile(path := os.path.join(self.output, file.name)):
                        note = keep_copy(self.output, file.name, self.output, "edited")
                        _LOG.warning(note)
                    os.makedirs(os.path.dirname(path), exist_ok=True)
                    replace_file(path, contents[file.name])
                written.add(file.name)
            write_checked(os.path.join(self._indexes, conversion.id), msgspec.msgpack.encode(index))
        return len(conversions)

    def _stored(self, conversion: Conversion) -> Index | None:
        data = read_checked(os.path.join(self._indexes, conversion.id))
        return None if data is None else msgspec.msgpack.decode(data, type=Index)

    def _holds(self, file: ConvertedFile) -> bool:
        with suppress(FileNotFoundError):
            return hash_file(os.path.join(self.output, file.name)) == (file.size, file.blake3)
        return False


@cache
def _converter(reading: Reading) -> Converter:
    from chatcompare.formats.conversion import Converter

    return Converter(reading.format, reading.tiers, reading.language)


def _convert(conversion: Conversion) -> _Result:
    from chatcompare.formats.recording import FormatError

    source, converter = conversion.source, _converter(conversion.reading)
    if source.size > MAX_FILE_BYTES:
        return _Result(Index(error=TOO_LARGE), {})
    try:
        converted = converter.convert(source.path, source.name, read_unchanged(source))
    except FormatError as error:
        return _Result(Index(error=error.cause, error_line=error.line), {})
    files = [(_described(each, basename(source.name)), each.chat) for each in converted]
    index = Index([file for file, _ in files])
    if FORMATS[conversion.reading.format].omits_empty_recordings:
        files.append(_empty(conversion.reading))
        index.empty = files[-1][0]
    return _Result(index, {file.name: chat for file, chat in files})


@cache
def _empty(reading: Reading) -> tuple[ConvertedFile, bytes]:
    from chatcompare.formats.conversion import Converted
    from chatcompare.formats.recording import Recording

    chat = _converter(reading).write(Recording())
    return _described(Converted("empty", chat, []), ""), chat


def _described(each: Converted, source_name: str) -> ConvertedFile:
    digest = blake3(each.chat).hexdigest()
    name = f"{CONVERTED}/{digest[:_DIGEST_LENGTH]}/{converted_name(source_name, each.recording)}"
    codes = codes_by_name(each.chat)
    return ConvertedFile(each.recording, name, len(each.chat), digest, codes, each.warnings)
