"""A pair's record: all that the store keeps of it, and that every output is a view of."""

from collections.abc import Sequence
from typing import Any

import msgspec
import pyarrow as pa
from msgspec import Struct

from chatcompare.chat.diagnostics import CountedWarning
from chatcompare.compare.differences import StoredDifferences, stored_differences
from chatcompare.compare.distributions import Histogram
from chatcompare.compare.mode import SIDES, Mode
from chatcompare.compare.results import Comparison, SpeakerRow, UnpairableError, add_up
from chatcompare.packed_tables import PackedTable

_encode_json = msgspec.json.Encoder().encode
_CODEC = pa.Codec("zstd")
_SIZE_BYTES = 8


class PairDetails(Struct, omit_defaults=True):
    """What breakdowns by role and a mode's statistics need of a pair, beyond its totals."""

    counts_by_role: dict[str, dict[str, int]] = {}
    label_tables: dict[str, dict[str, int]] = {}
    histograms: dict[str, list[list[int]]] = {}  # The absolute values, and how often each occurs.


class PairRecord(Struct):
    """An unpairable pair has only a `reason`. The other fields are those of a `Comparison`."""

    reason: dict[str, Any] | None = None
    result: dict[str, Any] = {}
    warnings: dict[str, list[CountedWarning]] = {}  # By side.
    speakers: list[SpeakerRow] = []
    counts: dict[str, int] = {}  # The whole pair's.
    labels: dict[str, dict[str, int]] = {}
    histograms: dict[str, bytes] = {}
    passage_count: int = 0
    evidence: bytes = b""  # The JSON of each `Passage` on a line of its own, between commas.
    agreements: bytes = b""  # A JSON list of them.
    differences: StoredDifferences | None = None
    tokens: PackedTable | None = None
    for_view: bytes = b""  # JSON.
    media: list[str] = []

    def outcome(self, mode: Mode, speaker_rows: list[dict[str, Any]]) -> dict[str, Any]:
        """As report.json has it."""
        if self.reason:
            return {"outcome": "unpairable", "reason": self.reason}
        totals = mode.figures(self.counts) | self.result.get("totals", {})
        result = self.result | {"totals": totals} | self.warnings_by_key()
        if not mode.token_columns:
            result["speaker_agreements"] = [
                {
                    "left_speaker": speakers.left,
                    "right_speaker": speakers.right,
                    "metrics": {name: row.get(name) for name in mode.speaker_metrics},
                }
                for speakers, row in zip(self.speakers, speaker_rows, strict=True)
                if speakers.is_scored
            ]
        return {"outcome": "compared", "result": result}

    def speaker_rows(self, mode: Mode) -> list[dict[str, Any]]:
        """The cells of `mode.speaker_schema` that the pair itself decides."""
        return [
            {
                "left_speaker": row.left,
                "right_speaker": row.right,
                **(mode.figures(row.counts) if row.is_scored else {}),
                **row.cells,
            }
            for row in self.speakers
        ]

    def details(self, mode: Mode) -> PairDetails:
        sources = {each.source for each in mode.statistics([*self.labels, *self.histograms])}
        roles: dict[str, list[SpeakerRow]] = {}
        for row in self.speakers:
            roles.setdefault(row.role, []).append(row)
        return PairDetails(
            {role: dict(sorted(add_up(rows).items())) for role, rows in roles.items()},
            {
                name: dict(sorted(table.items()))
                for name, table in self.labels.items()
                if name in sources
            },
            {
                name: [each.tolist() for each in Histogram.absolute_of([packed])]
                for name, packed in self.histograms.items()
                if name in sources
            },
        )

    def warnings_by_key(self) -> dict[str, list[CountedWarning]]:
        return {f"{side}_warnings": self.warnings[side] for side in SIDES if side in self.warnings}


def records_of(outcomes: Sequence[Comparison | UnpairableError]) -> list[PairRecord]:
    differences = iter(stored_differences([e for e in outcomes if isinstance(e, Comparison)]))
    return [
        _record(each, next(differences))
        if isinstance(each, Comparison)
        else PairRecord(each.reason)
        for each in outcomes
    ]


def _record(found: Comparison, differences: StoredDifferences | None) -> PairRecord:
    return PairRecord(
        result=found.result,
        warnings=found.warnings,
        media=found.media,
        speakers=found.speakers,
        counts=add_up(found.speakers) | found.counts,
        labels=found.labels,
        histograms=found.histograms,
        passage_count=len(found.passages),
        evidence=b",\n".join(map(_encode_json, found.passages)),
        agreements=_encode_json(found.agreements) if found.agreements else b"",
        differences=differences,
        tokens=found.tokens,
        for_view=b"" if found.for_view is None else _encode_json(found.for_view),
    )


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(PairRecord).decode


def encode_record(record: PairRecord) -> bytes:
    """The size of its MessagePack, and then that compressed."""
    plain = _encode(record)
    compressed: bytes = _CODEC.compress(plain, asbytes=True)
    return len(plain).to_bytes(_SIZE_BYTES) + compressed


def decode_record(stored: bytes | memoryview) -> PairRecord:
    size = int.from_bytes(stored[:_SIZE_BYTES])
    return _decode(_CODEC.decompress(stored[_SIZE_BYTES:], size))
