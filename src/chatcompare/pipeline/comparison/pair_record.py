"""Compares pairs, and renders all that a run folder will need of each."""

from collections.abc import Iterator

import msgspec

from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.modes import SIDES, Mode
from chatcompare.compare.options import Options
from chatcompare.compare.results import STATUS_MARK, Comparison, UnpairableError
from chatcompare.compare.transcripts import compare_transcripts
from chatcompare.csv_text import cells
from chatcompare.pipeline.model import Item, Loaded, Unread
from chatcompare.pipeline.reading import read_together
from chatcompare.report.pair_summary import PairSummary, encode_summary
from chatcompare.report.review_file import review_chunks
from chatcompare.runs.store import Part, Record

_encode = msgspec.json.Encoder().encode


def compare_pairs(
    pairs: list[Loaded], lexicon: Lexicon, mode: Mode, options: Options
) -> Iterator[Record]:
    if together := read_together(pairs, lexicon):
        outcomes = compare_transcripts(together[0], together[1], mode, options)
    else:
        outcomes = [_compare_alone(pair, lexicon, mode, options) for pair in pairs]
    for pair, outcome in zip(pairs, outcomes, strict=True):
        yield _record(pair.item, outcome, mode)


def _compare_alone(
    pair: Loaded, lexicon: Lexicon, mode: Mode, options: Options
) -> Comparison | UnpairableError:
    transcripts = []
    for side, source, data in zip(SIDES, pair.item.sources, pair.contents, strict=True):
        if isinstance(data, Unread):
            return UnpairableError(
                "artifact_read", f"{side} file {source.name}: {data.cause}", side=side
            )
        try:
            transcripts.append(Transcript(data, lexicon))
        except ChatError as error:
            return UnpairableError(
                "artifact_parse",
                f"{side} file {source.name}:{error.line}: {error.cause}",
                side=side,
                diagnostics=[{"line": error.line, "message": error.cause}],
            )
    return compare_transcripts(transcripts[0], transcripts[1], mode, options)[0]


def _record(item: Item, found: Comparison | UnpairableError, mode: Mode) -> Record:
    left, right = item.sources
    names = {"pair_id": item.id, "left_artifact": left.name, "right_artifact": right.name}
    first_cells = cells(names.values())
    heading = names | {"subject": mode.subject}
    if isinstance(found, UnpairableError):
        outcome = {"outcome": "unpairable", "reason": found.reason}
        summary = PairSummary(_encode(outcome), None, [], f"{found.reason['kind']}: {found}")
        detail = Part.of([_encode(heading | {"outcome": outcome}), b"\n"])
        review = Part.of(review_chunks(heading | outcome, []))
        last_cell = STATUS_MARK * (mode.columns[-1] == "aggregate")
        rows = Part.of([f"{first_cells}{',' * (len(mode.columns) - 3)}{last_cell}\n".encode()])
    else:
        noted = {f"{side}_warnings": found.result[f"{side}_warnings"] for side in SIDES}
        encoded = _encode({"outcome": "compared", "result": found.result})
        summary = PairSummary(encoded, found.tally, list(noted.values()))
        detail = Part.of(_detail(heading, encoded, found))
        review = Part.of(review_chunks(heading | {"outcome": "compared"} | noted, found.passages))
        rows = Part.of(map(str.encode, found.csv_rows(first_cells)))
    return Record(encode_summary(summary), {"detail": detail, "review": review, "rows": rows})


def _detail(
    heading: dict[str, str], outcome: bytes, comparison: Comparison
) -> Iterator[bytes | memoryview]:
    """The outcome as in the report, with any token rows added to its result."""
    yield _encode(heading).removesuffix(b"}") + b',"outcome":'
    if comparison.token_rows is None:
        yield outcome + b"}\n"
        return
    yield outcome.removesuffix(b"}}") + b',"tokens":['
    for index, rows in enumerate(comparison.token_rows()):
        yield b"," * bool(index)
        yield memoryview(_encode(rows))[1:-1]
    yield b"]}}}\n"
