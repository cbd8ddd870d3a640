"""What a report keeps of each pair once its record has been let go."""

from dataclasses import dataclass
from typing import Any

import msgspec

from chatcompare.chat.diagnostics import CountedWarning
from chatcompare.compare.mode import Counts, Mode
from chatcompare.compare.record import PairRecord
from chatcompare.runs.pairing import FilePair

_encode = msgspec.json.Encoder().encode


@dataclass(slots=True)
class PairEntry:
    pair_id: str
    left: str
    right: str
    group: str | None
    held_out: str | None  # The reason.
    outcome: bytes  # As JSON, which takes a tenth of the memory.
    counts: Counts | None  # None if the pair is unpairable.
    warnings: dict[str, list[CountedWarning]]  # By side.
    reason: str = ""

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


def open_pair(mode: Mode, pair_id: str, pair: FilePair, record: PairRecord) -> OpenPair:
    rows, reason = record.speaker_rows(mode), record.reason
    entry = PairEntry(
        pair_id,
        pair.left,
        pair.right,
        pair.group,
        pair.held_out,
        _encode(record.outcome(mode, rows)),
        None if reason else dict.fromkeys(mode.counts, 0) | record.counts,
        record.warnings,
        "{kind}: {detail}".format_map(reason) if reason else "",
    )
    return OpenPair(entry, record, rows)
