"""What a report keeps of each pair once its record has been let go."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from chatcompare.chat.diagnostics import CountedWarning
from chatcompare.compare.figures import Counts
from chatcompare.compare.mode import SIDES, Mode
from chatcompare.compare.record import PairDetails, PairRecord
from chatcompare.runs.listing import Source
from chatcompare.runs.pairing import FilePair


@dataclass(slots=True)
class PairEntry:
    pair_id: str
    left: str
    right: str
    group: str | None
    held_out: str | None  # The reason.
    counts: Counts | None  # None if the pair is unpairable.
    warnings: dict[str, list[CountedWarning]]  # By side.
    reason: str = ""
    # `left_converted` and `right_converted`, where a side has one: the file that lines refer to.
    converted: dict[str, str] = field(default_factory=dict)

    @property
    def status(self) -> str:
        return "included" if self.held_out is None else "held_out"

    @property
    def files(self) -> dict[str, str]:
        return {"pair_id": self.pair_id, "left_artifact": self.left, "right_artifact": self.right}


@dataclass(slots=True)
class OpenPair:
    """A pair while its rows are being written."""

    entry: PairEntry
    record: PairRecord
    speaker_rows: list[dict[str, Any]]
    details: PairDetails


def open_pair(
    mode: Mode, pair_id: str, pair: FilePair, sources: Sequence[Source], record: PairRecord
) -> OpenPair:
    rows, reason = record.speaker_rows(mode), record.reason
    entry = PairEntry(
        pair_id,
        pair.left,
        pair.right,
        pair.group,
        pair.held_out,
        None if reason else mode.zeros | record.counts,
        record.warnings,
        "{kind}: {detail}".format_map(reason) if reason else "",
        {
            f"{side}_converted": each.converted
            for side, each in zip(SIDES, sources, strict=True)
            if each.converted
        },
    )
    return OpenPair(entry, record, rows, record.details(mode))
