"""Compares one pair, and renders all that a run folder will need of it."""

from collections.abc import Iterator
from typing import Any

import msgspec

from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.modes import SIDES, Mode
from chatcompare.compare.options import Options
from chatcompare.compare.results import STATUS_MARK, Comparison, UnpairableError
from chatcompare.compare.transcripts import compare_transcripts
from chatcompare.csv_text import cells
from chatcompare.pipeline.model import Item, Unread
from chatcompare.report.pair_summary import PairSummary, encode_summary
from chatcompare.report.review_file import review_chunks
from chatcompare.runs.store import Part, Record

_encode = msgspec.json.Encoder().encode


def compare_pair(
    item: Item, contents: list[bytes | Unread], lexicon: Lexicon, mode: Mode, options: Options
) -> Record:
    left, right = item.sources
    names = {"pair_id": item.id, "left_artifact": left.name, "right_artifact": right.name}
    first_cells = cells(names.values())
    heading = names | {"subject": mode.subject}
    try:
        comparison = compare_transcripts(*_transcripts(item, contents, lexicon), mode, options)
    except UnpairableError as error:
        outcome: dict[str, Any] = {"outcome": "unpairable", "reason": error.reason}
        summary = PairSummary(_encode(outcome), None, [], f"{error.reason['kind']}: {error}")
        detail = Part.of([_encode(heading | {"outcome": outcome}), b"\n"])
        review = Part.of(review_chunks(heading | outcome, []))
        last_cell = STATUS_MARK * (mode.columns[-1] == "aggregate")
        rows = Part.of([f"{first_cells}{',' * (len(mode.columns) - 3)}{last_cell}\n".encode()])
    else:
        outcome = {"outcome": "compared", "result": comparison.result}
        warnings = [comparison.result[f"{side}_warnings"] for side in SIDES]
        summary = PairSummary(_encode(outcome), comparison.tally, warnings)
        detail = Part.of(_detail(heading, summary.outcome, comparison))
        noted = {f"{side}_warnings": each for side, each in zip(SIDES, warnings, strict=True)}
        review = Part.of(
            review_chunks(heading | {"outcome": "compared"} | noted, comparison.passages)
        )
        rows = Part.of(map(str.encode, comparison.csv_rows(first_cells)))
    return Record(encode_summary(summary), {"detail": detail, "review": review, "rows": rows})


def _transcripts(
    item: Item, contents: list[bytes | Unread], lexicon: Lexicon
) -> tuple[Transcript, Transcript]:
    transcripts = []
    for side, source, data in zip(SIDES, item.sources, contents, strict=True):
        if isinstance(data, Unread):
            raise UnpairableError(
                "artifact_read", f"{side} file {source.name}: {data.cause}", side=side
            )
        try:
            transcripts.append(Transcript(data, lexicon))
        except ChatError as error:
            raise UnpairableError(
                "artifact_parse",
                f"{side} file {source.name}:{error.line}: {error.cause}",
                side=side,
                diagnostics=[{"line": error.line, "message": error.cause}],
            ) from None
    return transcripts[0], transcripts[1]


def _detail(heading: dict[str, str], outcome: bytes, comparison: Comparison) -> Iterator[bytes]:
    """The outcome as in the report, with any token rows added to its result."""
    yield _encode(heading).removesuffix(b"}") + b',"outcome":'
    if comparison.token_rows is None:
        yield outcome + b"}\n"
        return
    yield outcome.removesuffix(b"}}") + b',"tokens":['
    for index, rows in enumerate(comparison.token_rows()):
        yield b"," * bool(index)
        yield _encode(rows)[1:-1]
    yield b"]}}}\n"
