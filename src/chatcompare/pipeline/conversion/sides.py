"""A side's files as the CHAT transcripts that stand for them."""

import os
from dataclasses import dataclass, field
from posixpath import dirname, join, splitext

from chatcompare.formats.registry import CHAT, FORMATS
from chatcompare.pipeline.conversion.cache import (
    Conversion,
    ConversionCache,
    ConvertedFile,
    Index,
    Reading,
)
from chatcompare.runs.listing import Listing, Root, Source
from chatcompare.runs.pairing import Transcripts


@dataclass
class SideTranscripts:
    transcripts: Transcripts
    # By a transcript's name: the codes of speakers whose names are not codes.
    speaker_codes: dict[str, dict[str, str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    cache_ids: list[str] = field(default_factory=list)  # What `prune` must keep for it.
    format: str = CHAT.name

    @property
    def is_unreadable(self) -> bool:
        """Whether the side is one file of many recordings that cannot be read."""
        stand_in = self.transcripts.sources.get(self.transcripts.stand_in)
        return stand_in is not None and bool(stand_in.error)


def conversions_of(root: Root, reading: Reading, listing: Listing) -> list[Conversion]:
    return [Conversion(each, reading) for each in _files(root, listing) if not each.error]


def converted_side(root: Root, reading: Reading, listing: Listing, output: str) -> SideTranscripts:
    cache, format = ConversionCache(output), FORMATS[reading.format]
    files = _files(root, listing)
    conversions = {each.source.name: each for each in conversions_of(root, reading, listing)}
    indexes = {name: cache.index(each) for name, each in conversions.items()}
    is_one_file = os.path.isfile(root.path)
    has_ids = any(len(index.files) > 1 for index in indexes.values())
    sources: dict[str, Source] = {}
    codes: dict[str, dict[str, str]] = {}

    def add(name: str, file: ConvertedFile) -> None:
        path = os.path.join(output, file.name)
        sources[name] = Source(name, path, file.size, file.blake3, converted=file.name)
        if file.speaker_codes:
            codes[name] = file.speaker_codes

    file_names = {}
    for name, (source_name, file) in _named(indexes).items():
        add(name, file)
        if name != source_name and len(indexes[source_name].files) == 1:
            file_names[name] = source_name
    for source in files:
        if source.error:
            sources[source.name] = source
        elif error := indexes[source.name].error:
            line = indexes[source.name].error_line
            sources[source.name] = source._replace(blake3="", error=error, error_line=line)

    stand_in = ""
    if format.has_many_recordings and len(files) == 1 and (is_one_file or has_ids):
        stand_in = files[0].name
        # A file that cannot be read spoils every pair that it might have been in.
        if (index := indexes.get(stand_in)) and not index.error:
            if index.empty is None:
                stand_in = ""
            else:
                # A recording may have the file's own name.
                stand_in += " (absent)" * bool(index.files[0].recording)
                add(stand_in, index.empty)

    transcripts = Transcripts(
        dict(sorted(sources.items())), format.suffixes, is_one_file, has_ids, stand_in, file_names
    )
    converted = [file for index in indexes.values() for file in index.all_files()]
    return SideTranscripts(
        transcripts,
        codes,
        [warning for file in converted for warning in file.warnings],
        [*(each.id for each in conversions.values()), *(file.folder_name for file in converted)],
        format.name,
    )


def _files(root: Root, listing: Listing) -> list[Source]:
    """A pinned side lists its other files too."""
    return [
        each for each in listing.sources if root.has_suffix(each.name) or each.name in root.named
    ]


def _named(indexes: dict[str, Index]) -> dict[str, tuple[str, ConvertedFile]]:
    """Each transcript, with its source file. A recording is `ID.ctm`, as if it had its own file."""
    found = [(source, file) for source, index in indexes.items() for file in index.files]

    def inside(folder: str, source: str, file: ConvertedFile) -> str:
        own = file.recording.lstrip("/") + splitext(source)[1]
        return join(folder, own) if file.recording else source

    names = [inside(dirname(source), source, file) for source, file in found]
    every_name = names + [source for source, index in indexes.items() if index.error]
    if len(set(every_name)) < len(every_name):  # As when a tool calls every recording `audio`.
        names = [
            inside(source, source, file) if indexes[source].files[1:] else source
            for source, file in found
        ]
    return dict(zip(names, found, strict=True))
