"""What comparing two transcripts gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
from msgspec import Struct

from chatcompare.chat.diagnostics import CountedWarning
from chatcompare.errors import InputError
from chatcompare.packed_tables import PackedTable
from chatcompare.schemas import Cell


class UnpairableError(InputError):
    """Two transcripts cannot be compared. `reason` is what the report records."""

    def __init__(self, kind: str, detail: str, **facts: object) -> None:
        super().__init__(detail)
        self.reason: dict[str, object] = {"kind": kind, "detail": detail, **facts}


class SpeakerRow(Struct):
    """The counts of a speaker of each side, or of one side alone. One that is absent is 0."""

    left: str | None
    right: str | None
    role: str
    counts: dict[str, int]
    is_scored: bool = True  # If not, its row of summary.csv has only its `cells`.
    cells: dict[str, Cell] = {}  # Those of that row that are neither counts nor rates.


class Change(Struct, gc=False, omit_defaults=True):
    """A row of differences.csv as it stands. A mode's subclass may add fields for its view."""

    kind: str
    left_at: int | None  # The word's index in the passage's context.
    right_at: int | None
    left_text: str | None
    right_text: str | None
    left_value: str | None = None  # What differs, if that is not the word itself.
    right_value: str | None = None


class Passage(Struct, gc=False, omit_defaults=True):
    """An utterance of each side and the changes between them, for a person to look at."""

    left_speaker: str | None
    right_speaker: str | None
    left_line: int | None
    right_line: int | None
    left_time_ms: tuple[int, int] | None
    right_time_ms: tuple[int, int] | None
    left_context: str  # The words as they were compared, between spaces.
    right_context: str
    left_chat: str  # The main tier as it was written.
    right_chat: str
    changes: Sequence[Struct]  # Each a `Change`, unless the mode gives a `change_table`.
    # Where a side splits the other's utterance: the line and text of each part with no passage.
    left_parts: tuple[tuple[int, str], ...] = ()
    right_parts: tuple[tuple[int, str], ...] = ()
    left_detail: str = ""  # For the mode's view.
    right_detail: str = ""
    weight: int = 0  # If passages have weights, a page that lacks room keeps the heaviest.


@dataclass
class Comparison:
    """Counts, label tables and histograms all add up over pairs."""

    speakers: list[SpeakerRow]
    result: dict[str, Any]  # Of report.json. The counts and rates are added to its `totals`.
    passages: list[Passage] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)  # The mode's `pair_counts`.
    tokens: PackedTable | None = None  # Of `token_table.token_tables`.
    change_table: pa.RecordBatch | None = None  # Of `Gathered.change_tables`.
    labels: dict[str, dict[str, int]] = field(default_factory=dict)  # By "left\tright".
    # Cases of the agreeing cells of `labels`, for the page of a mode that has no `tokens`.
    agreements: list[Passage] = field(default_factory=list)
    histograms: dict[str, bytes] = field(default_factory=dict)  # Each a packed `Histogram`.
    for_view: dict[str, Any] | None = None  # What the page draws of the pair. Keep it under 15 KB.
    warnings: dict[str, list[CountedWarning]] = field(default_factory=dict)  # Not set by a mode.
    media: list[str] = field(default_factory=list)  # The names in @Media. Not set by a mode.


def add_up(rows: Iterable[SpeakerRow]) -> dict[str, int]:
    totals: dict[str, int] = {}
    for row in rows:
        for name, count in row.counts.items():
            totals[name] = totals.get(name, 0) + count
    return totals
