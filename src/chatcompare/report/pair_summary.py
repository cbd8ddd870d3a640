"""The small record of a pair that reports are made from."""

from dataclasses import dataclass

import msgspec
from msgspec import Struct

from chatcompare.chat.diagnostics import CountedWarning
from chatcompare.compare.results import Tally


class PairSummary(Struct, array_like=True):
    outcome: bytes  # As JSON, ready for the report.
    tally: Tally | None  # None if the pair is unpairable.
    warnings: list[list[CountedWarning]]  # Left and right.
    reason: str = ""


encode_summary = msgspec.msgpack.Encoder(order="deterministic").encode
decode_summary = msgspec.msgpack.Decoder(PairSummary).decode


@dataclass(slots=True)
class PairEntry:
    """A pair's summary, with what the plan says of the pair."""

    pair_id: str
    left: str
    right: str
    group: str | None
    held_out: str | None  # The reason.
    summary: PairSummary

    @property
    def status(self) -> str:
        return "included" if self.held_out is None else "held_out"
