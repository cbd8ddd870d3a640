"""review/PAIR_ID.json: JSON with one difference a line, so that it can be read in part."""

import os
import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import msgspec

from chatcompare.compare.mode import Mode
from chatcompare.files import write_bytes
from chatcompare.report.pair_entry import OpenPair

_encode = msgspec.json.Encoder().encode
_END = b"]}\n"
_WEIGHT = re.compile(rb',"weight":(\d+)},?$')
_WEIGHT_BYTES = 40


def write_reviews(folder: str, mode: Mode, pairs: Sequence[OpenPair]) -> None:
    for pair, top in zip(pairs, [_top(mode, each) for each in pairs], strict=True):
        evidence = pair.record.evidence
        end = b"\n" + _END if evidence else _END
        write_bytes(f"{folder}/review/{pair.entry.pair_id}.json", top, evidence, end)


def _top(mode: Mode, pair: OpenPair) -> bytes:
    record = pair.record
    outcome = {"outcome": "unpairable", "reason": record.reason}
    top = {
        **pair.entry.files,
        **pair.entry.converted,
        "evidence_only": True,
        "subject": mode.subject,
        **(outcome if record.reason else {"outcome": "compared", **record.warnings_by_key()}),
        **({"for_view": msgspec.Raw(record.for_view)} if record.for_view else {}),
        **({"media": record.media} if record.media else {}),
        "difference_count": record.passage_count,
    }
    return _encode(top).removesuffix(b"}") + b',"differences":[\n'


def read_review(path: str, max_bytes: int) -> bytes:
    """The file, or valid JSON with as many of its passages as fit in `max_bytes`.

    They are its first or, if they have weights, its heaviest. Either way they keep their order.
    """
    with open(path, "rb") as file:
        top = file.readline()
        room = max(max_bytes - len(top), len(_END))
        if os.fstat(file.fileno()).st_size - len(top) <= room:
            return top + file.read()
        first = file.readline()
        if _weight(first):
            lines = _heaviest([first, *file.readlines()[:-1]], room)
        else:
            lines = _fitting([first, *file.readlines(room)], room)
    return top + b"".join(lines).rstrip(b",\n") + _END


def review_facts(path: str) -> dict[str, Any]:
    """The keys that come before the passages."""
    with open(path, "rb") as file:
        facts: dict[str, Any] = msgspec.json.decode(file.readline() + _END)
    return facts


def passage_lines(path: str, max_bytes: int) -> list[bytes]:
    """The JSON of the first passages, up to the one in which `max_bytes` is reached."""
    with open(path, "rb") as file:
        file.readline()
        lines = file.readlines(max_bytes) if max_bytes > 0 else [file.readline()]
    return [line.rstrip(b",\n") for line in lines if line != _END]


def _weight(line: bytes) -> int:
    """It is a passage's last field, so the passage need not be decoded."""
    found = _WEIGHT.search(line[-_WEIGHT_BYTES:])
    return int(found[1]) if found else 0


def _heaviest(lines: list[bytes], room: int) -> list[bytes]:
    weights = list(map(_weight, lines))
    order = sorted(range(len(lines)), key=weights.__getitem__, reverse=True)
    count = len(_fitting([lines[at] for at in order], room))
    return [lines[at] for at in sorted(order[:count])]


def _fitting(lines: list[bytes], room: int) -> list[bytes]:
    """The first passages that fit, with the end of the file."""
    return lines[: bisect_right(list(accumulate(map(len, lines))), room - len(_END))]
