"""report.json and pairs.csv."""

from collections.abc import Iterator, Mapping

import msgspec

from chatcompare.compare.modes import Mode
from chatcompare.compare.results import pieces
from chatcompare.csv_text import cells, table
from chatcompare.report.pair_summary import PairEntry

PAIR_COLUMNS = (
    *("pair_id", "left_artifact", "right_artifact", "outcome", "reason"),
    *("aggregate", "held_out_reason", "group", "warnings"),
)

_ENCODER = msgspec.json.Encoder()


def report_chunks(heading: Mapping[str, object], entries: list[PairEntry]) -> Iterator[bytes]:
    """Indented at the top, where people read, and then one pair a line."""
    top = msgspec.json.format(_ENCODER.encode(heading), indent=2)
    yield top.removesuffix(b"\n}") + b',\n  "pairs": [\n'
    for piece in pieces(slice(0, len(entries))):
        yield b",\n" * bool(piece.start)
        yield b",\n".join([b"    " + _ENCODER.encode(_pair(entry)) for entry in entries[piece]])
    yield b"\n  ]\n}\n"


def _pair(entry: PairEntry) -> dict[str, object]:
    reason = {} if entry.held_out is None else {"reason": entry.held_out}
    return {
        "pair_id": entry.pair_id,
        "left_artifact": entry.left,
        "right_artifact": entry.right,
        "group": entry.group,
        "aggregate": {"status": entry.status, **reason},
        "outcome": msgspec.Raw(entry.summary.outcome),
    }


def pair_columns(mode: Mode) -> tuple[str, ...]:
    return (*PAIR_COLUMNS, *(rate.key for rate in mode.headline_rates), *mode.counts)


def pairs_table(mode: Mode, entries: list[PairEntry]) -> bytes:
    return table(pair_columns(mode)) + "".join([_row(mode, entry) for entry in entries]).encode()


def _row(mode: Mode, entry: PairEntry) -> str:
    summary = entry.summary
    figures = "," * (len(mode.headline) + len(mode.counts))
    if summary.tally:
        counts = dict(zip(mode.counts, summary.tally.counts, strict=True))
        warnings = sum(warning.count for side in summary.warnings for warning in side)
        rates = cells([rate.of(counts) for rate in mode.headline_rates])
        figures = f"{warnings},{rates},{','.join(map(str, summary.tally.counts))}"
    outcome = "compared" if summary.tally else "unpairable"
    labels = outcome, summary.reason, entry.status, entry.held_out, entry.group
    return f"{cells((entry.pair_id, entry.left, entry.right, *labels))},{figures}\n"
