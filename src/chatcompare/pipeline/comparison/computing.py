"""Reads pairs of files and compares them into records."""

from collections.abc import Sequence

from chatcompare.chat.diagnostics import ChatError, Fault
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.mode import SIDES, Mode
from chatcompare.compare.options import Options
from chatcompare.compare.record import encode_record, records_of
from chatcompare.compare.results import Comparison, UnpairableError
from chatcompare.compare.transcripts import compare_transcripts
from chatcompare.formats.languages import sharing_language
from chatcompare.pipeline.model import Loaded, Unread
from chatcompare.pipeline.reading import read_together
from chatcompare.runs.store import Record


def compare_pairs(
    pairs: list[Loaded], lexicon: Lexicon, mode: Mode, options: Options
) -> list[Record]:
    # Transcripts and outcomes are let go as soon as they can be, which lowers a long pair's peak.
    records = records_of(_outcomes(list(map(_sharing_language, pairs)), lexicon, mode, options))
    return list(map(encode_record, records))


def _outcomes(
    pairs: list[Loaded], lexicon: Lexicon, mode: Mode, options: Options
) -> Sequence[Comparison | UnpairableError]:
    if together := read_together(pairs, lexicon):
        return compare_transcripts(together[0], together[1], mode, options)
    return [_compare_alone(pair, lexicon, mode, options) for pair in pairs]


def _sharing_language(pair: Loaded) -> Loaded:
    left, right = pair.contents
    if isinstance(left, bytes) and isinstance(right, bytes):
        return Loaded(pair.item, [*sharing_language(left, right)])
    return pair


def _compare_alone(
    pair: Loaded, lexicon: Lexicon, mode: Mode, options: Options
) -> Comparison | UnpairableError:
    transcripts, refused = [], {}
    for side, source, data in zip(SIDES, pair.item.sources, pair.contents, strict=True):
        if source.error_line is not None:
            refused[side] = source.name, [Fault(source.error_line, source.error)]
            continue
        if isinstance(data, Unread):
            return UnpairableError(
                "artifact_read", f"{side} file {source.name}: {data.cause}", side=side
            )
        try:
            transcripts.append(Transcript(data, lexicon))
        except ChatError as error:
            refused[side] = source.name, error.faults
    if refused:
        return _refusal(refused)
    return compare_transcripts(transcripts[0], transcripts[1], mode, options)[0]


def _refusal(refused: dict[str, tuple[str, list[Fault]]]) -> UnpairableError:
    """`side` is the first that was refused; each diagnostic names its own."""
    faults = [(side, name, *each) for side, (name, found) in refused.items() for each in found]
    return UnpairableError(
        "artifact_parse",
        "\n".join(
            f"{side} file {name}{f':{line}' if line else ''}: {cause}"
            for side, name, line, cause in faults
        ),
        side=faults[0][0],
        diagnostics=[
            {"side": side, "line": line or None, "message": cause}
            for side, _, line, cause in faults
        ],
    )
