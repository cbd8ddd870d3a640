"""Compares two files in memory."""

from collections.abc import Mapping
from typing import Any

import msgspec

from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript, naming
from chatcompare.compare.mode import Mode
from chatcompare.compare.record import record_of
from chatcompare.compare.results import UnpairableError
from chatcompare.compare.transcripts import compare_transcripts
from chatcompare.files import AnyPath, read_input
from chatcompare.pipeline.comparison.option_keys import options_of
from chatcompare.pipeline.comparison.plan_schema import check_pair_options


def compare_two_files(
    left: AnyPath, right: AnyPath, mode: Mode, keys: Mapping[str, object], place: str
) -> dict[str, Any]:
    options = options_of(check_pair_options(keys, place), mode)
    lexicon = Lexicon()

    def read(path: AnyPath) -> Transcript:
        with naming(path):
            return Transcript(read_input(path), lexicon)

    (comparison,) = compare_transcripts(read(left), read(right), mode, options)
    if isinstance(comparison, UnpairableError):
        raise comparison
    record = record_of(comparison)
    result = record.outcome(mode, record.speaker_rows(mode))["result"]
    plain: dict[str, Any] = msgspec.json.decode(
        msgspec.json.encode(result | {"differences": comparison.passages})
    )
    if comparison.tokens is not None:
        nested = mode.nested_token_keys
        plain["tokens"] = [
            row | nested(row) if nested else row for row in comparison.tokens.to_pylist()
        ]
    return plain
