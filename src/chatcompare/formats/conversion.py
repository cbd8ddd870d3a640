"""Converts one file to a CHAT transcript for each of its recordings."""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from chatcompare.formats.languages import UNDETERMINED, chat_language
from chatcompare.formats.recording import WHOLE_FILE, Reader, Recording, SourceFile
from chatcompare.formats.writer import ChatWriter
from chatcompare.limits import MAX_RECORDINGS, MAX_WORDS_AND_MARKS


class Converted(NamedTuple):
    recording: str  # Its id, or "" if it is the whole file.
    chat: bytes
    warnings: list[str]


class Converter:
    def __init__(self, format: str, tiers: Sequence[str] = (), language: str | None = None) -> None:
        # Each reader brings its own library, so only the one in use is imported.
        self._read: Reader = import_module(f"chatcompare.formats.{format}").read
        self._tiers = tiers
        self._language = language
        self._writer = ChatWriter()

    def convert(self, path: str, name: str, data: bytes) -> list[Converted]:
        """`name` stands for the file in messages. Raises `FormatError`."""
        source = SourceFile(name, path, data, self._tiers)
        recordings = self._read(source)
        if len(recordings) > MAX_RECORDINGS:
            raise source.error(None, f"it has more recordings than the limit of {MAX_RECORDINGS:,}")
        if any(each.size > MAX_WORDS_AND_MARKS for each in recordings.values()):
            cause = f"a recording has more words than the limit of {MAX_WORDS_AND_MARKS:,}"
            raise source.error(None, cause)
        converted = []
        for key, recording in (recordings or {WHOLE_FILE: Recording()}).items():
            if (stated := recording.language) and not (self._language or chat_language(stated)):
                recording.warnings.append(f"{name}: the language {stated[:40]!r} is not known")
            converted.append(Converted(key, self.write(recording), recording.warnings))
        return converted

    def write(self, recording: Recording) -> bytes:
        written = self._language or recording.language
        language = chat_language(written) if written else ""
        return self._writer.write(recording, language or UNDETERMINED)
