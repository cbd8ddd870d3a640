"""Compares two files in memory."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import msgspec
import pyarrow as pa

from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript, naming
from chatcompare.compare.mode import SIDES, Mode
from chatcompare.compare.record import records_of
from chatcompare.compare.results import UnpairableError
from chatcompare.compare.transcripts import compare_transcripts
from chatcompare.errors import InputError
from chatcompare.files import AnyPath, printable, read_input
from chatcompare.formats.conversion import Converter
from chatcompare.formats.languages import sharing_language
from chatcompare.formats.speakers import codes_by_name, in_codes
from chatcompare.packed_tables import unpack
from chatcompare.pipeline.comparison.option_keys import options_of
from chatcompare.pipeline.comparison.plan_schema import check_pair_options
from chatcompare.pipeline.conversion.cache import Reading


def compare_two_files(
    left: AnyPath, right: AnyPath, mode: Mode, keys: Mapping[str, object], place: str
) -> dict[str, Any]:
    settings = check_pair_options(keys, place)
    paths = os.fspath(left), os.fspath(right)
    contents = list(map(read_input, paths))
    readings = [
        getattr(settings, side).reading(path, settings.language, f"{place}: {side}", [path])
        if os.path.isfile(path)
        else None
        for side, path in zip(SIDES, paths, strict=True)
    ]
    options = options_of(settings, mode)
    chats = _of_both(_as_chat, paths, contents, readings)
    if options.speaker_map:
        speaker_map = in_codes(options.speaker_map.items(), *map(codes_by_name, chats))
        options = options.model_copy(update={"speaker_map": dict(speaker_map)})
    lexicon = Lexicon()

    def read(path: str, chat: bytes) -> Transcript:
        with naming(path):
            return Transcript(chat, lexicon)

    one, other = _of_both(read, paths, sharing_language(*chats))
    (comparison,) = compare_transcripts(one, other, mode, options)
    if isinstance(comparison, UnpairableError):
        raise comparison
    (record,) = records_of([comparison])
    result = record.outcome(mode, record.speaker_rows(mode))["result"]
    plain: dict[str, Any] = msgspec.json.decode(
        msgspec.json.encode(result | {"differences": comparison.passages})
    )
    if comparison.tokens is not None:
        nested = mode.nested_token_keys
        columns, _ = unpack(mode.token_schema, [comparison.tokens])
        rows = pa.table(columns).to_pylist()
        plain["tokens"] = [row | nested(row) if nested else row for row in rows]
    return plain


def _of_both[T](step: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
    """The step's result for each file. If both are refused, the error has the faults of both."""
    results, refusals = [], []
    for each in zip(*arguments, strict=True):
        try:
            results.append(step(*each))
        except InputError as error:
            refusals.append(error)
    if refusals:
        raise InputError("\n".join(map(str, refusals))) if refusals[1:] else refusals[0]
    return results


def _as_chat(path: str, data: bytes, reading: Reading | None) -> bytes:
    if reading is None:
        return data
    converter = Converter(reading.format, reading.tiers, reading.language)
    first, *others = converter.convert(path, printable(path), data)
    if others:
        raise InputError(
            f"{printable(path)} holds {len(others) + 1} recordings; "
            "compare_folders takes such a file, and pairs them by id"
        )
    return first.chat
