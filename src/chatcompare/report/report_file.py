"""report.json, and each pair's file in pairs/."""

from collections.abc import Mapping, Sequence

import msgspec

from chatcompare.compare.mode import Mode
from chatcompare.files import open_for_writing, write_bytes
from chatcompare.report.pair_entry import OpenPair, PairEntry

_encode = msgspec.json.Encoder().encode


def write_report(folder: str, heading: Mapping[str, object], entries: Sequence[PairEntry]) -> None:
    """Indented at the top, where people read, and then one pair a line."""
    top = msgspec.json.format(_encode(heading), indent=2).removesuffix(b"\n}")
    with open_for_writing(f"{folder}/report.json") as write:
        write(top + b',\n  "pairs": [')
        for index, entry in enumerate(entries):
            write(b"%b\n    %b" % (b"," * bool(index), _encode(_pair(entry))))
        write(b"\n  ]\n}\n")


def _pair(entry: PairEntry) -> dict[str, object]:
    reason = {} if entry.held_out is None else {"reason": entry.held_out}
    return {
        **entry.files,
        **entry.converted,
        "group": entry.group,
        "aggregate": {"status": entry.status, **reason},
        "outcome": msgspec.Raw(entry.outcome),
    }


def write_pair_file(folder: str, mode: Mode, pair: OpenPair) -> None:
    entry = pair.entry
    keys = {"subject": mode.subject, "outcome": msgspec.Raw(entry.outcome), "details": pair.details}
    write_bytes(
        f"{folder}/pairs/{entry.pair_id}.json",
        _encode({**entry.files, **entry.converted, **keys}) + b"\n",
    )
