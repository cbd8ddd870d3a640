"""report.json, and each pair's file in pairs/."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, repeat

import msgspec

from chatcompare.compare.mode import Mode
from chatcompare.files import open_for_writing, read_bytes, write_bytes
from chatcompare.report.pair_entry import OpenPair

# The pairs wait here, and not in memory, for the pooled figures that come before them.
_WAITING_PAIRS = "pairs.part"
_BLOCK_BYTES = 1 << 18


class _PairFile(msgspec.Struct):
    outcome: msgspec.Raw


_encode = msgspec.json.Encoder().encode
_decode_pair = msgspec.json.Decoder(_PairFile).decode


@contextmanager
def writing_pairs(folder: str, mode: Mode) -> Iterator[Callable[[Sequence[OpenPair]], None]]:
    """Gives a function that writes pairs' files, and keeps their lines for `write_report`."""
    separators = chain([b"\n    "], repeat(b",\n    "))
    with open_for_writing(f"{folder}/{_WAITING_PAIRS}") as add_lines:

        def add(pairs: Sequence[OpenPair]) -> None:
            files, lines = zip(*(_file_and_line(mode, pair) for pair in pairs), strict=True)
            for pair, data in zip(pairs, files, strict=True):
                write_bytes(_pair_path(folder, pair.entry.pair_id), data)
            add_lines(b"".join([next(separators) + line for line in lines]))

        yield add


def _file_and_line(mode: Mode, pair: OpenPair) -> tuple[bytes, bytes]:
    entry = pair.entry
    files = entry.files | entry.converted
    outcome = msgspec.Raw(_encode(pair.record.outcome(mode, pair.speaker_rows)))
    alone = {**files, "subject": mode.subject, "outcome": outcome, "details": pair.details}
    reason = {} if entry.held_out is None else {"reason": entry.held_out}
    status = {"status": entry.status, **reason}
    line = {**files, "group": entry.group, "aggregate": status, "outcome": outcome}
    return _encode(alone) + b"\n", _encode(line)


def write_report(folder: str, heading: Mapping[str, object]) -> None:
    """Indented at the top, where people read, and then one pair a line."""
    top = msgspec.json.format(_encode(heading), indent=2).removesuffix(b"\n}")
    waiting = f"{folder}/{_WAITING_PAIRS}"
    with open_for_writing(f"{folder}/report.json") as write, open(waiting, "rb") as pairs:
        write(top + b',\n  "pairs": [')
        while block := pairs.read(_BLOCK_BYTES):
            write(block)
        write(b"\n  ]\n}\n")
    os.unlink(waiting)


def read_outcome(folder: str, pair_id: str) -> bytes:
    """As JSON."""
    return bytes(_decode_pair(read_bytes(_pair_path(folder, pair_id))).outcome)


def _pair_path(folder: str, pair_id: str) -> str:
    return f"{folder}/pairs/{pair_id}.json"
