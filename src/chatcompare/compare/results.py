"""What comparing two transcripts gives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from chatcompare.errors import InputError

# Stands for the `aggregate` cell of a row, as hold-outs are no part of a pair's stored result.
STATUS_MARK = "\0"

_TOKENS_AT_ONCE = 20_000  # Bounds the memory that a huge pair's rows take.


class UnpairableError(InputError):
    """Two transcripts cannot be compared. `reason` is what the report records."""

    def __init__(self, kind: str, detail: str, **facts: object) -> None:
        super().__init__(detail)
        self.reason: dict[str, object] = {"kind": kind, "detail": detail, **facts}


class Tally(Struct, array_like=True):
    """All that a corpus's statistics need from a pair. Everything in it adds up."""

    counts: list[int]  # In the order of `Mode.counts`.
    by_role: dict[str, list[int]]
    labels: dict[str, dict[str, int]] = {}  # Tables of word or tag to count.
    histograms: dict[str, bytes] = {}  # Packed by `distributions.Histogram`.
    unit: str = ""


class Passage(Struct, gc=False):
    """An utterance of each side and the changes between them, for a person to look at."""

    left_speaker: str | None
    right_speaker: str | None
    left_line: int | None
    right_line: int | None
    left_time_ms: tuple[int, int] | None
    right_time_ms: tuple[int, int] | None
    left_context: str
    right_context: str
    changes: Sequence[Struct]


@dataclass
class Comparison:
    result: dict[str, Any]
    tally: Tally
    passages: list[Passage]
    # Given a pair's first cells, the lines of summary.csv, in pieces.
    csv_rows: Callable[[str], Iterable[str]]
    token_rows: Callable[[], Iterable[Sequence[Struct]]] | None = None


def pieces(span: slice) -> Iterator[slice]:
    starts = range(span.start, span.stop, _TOKENS_AT_ONCE)
    return (slice(start, min(start + _TOKENS_AT_ONCE, span.stop)) for start in starts)
