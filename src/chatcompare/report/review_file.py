"""review/PAIR_ID.json: JSON with one difference a line, so that it can be read in part."""

import msgspec

from chatcompare.compare.mode import Mode
from chatcompare.files import write_bytes
from chatcompare.report.pair_entry import OpenPair

_encode = msgspec.json.Encoder().encode
_END = b"]}\n"


def write_review(folder: str, mode: Mode, pair: OpenPair) -> None:
    record, lines = pair.record, pair.record.evidence_lines()
    outcome = {"outcome": "unpairable", "reason": record.reason}
    top = {
        **pair.entry.files,
        **pair.entry.converted,
        "evidence_only": True,
        "subject": mode.subject,
        **(outcome if record.reason else {"outcome": "compared", **record.warnings_by_key()}),
        **({"for_view": msgspec.Raw(record.for_view)} if record.for_view else {}),
        "difference_count": (count := lines.count(b"\n")),
    }
    start = _encode(top).removesuffix(b"}") + b',"differences":[\n'
    write_bytes(
        f"{folder}/review/{pair.entry.pair_id}.json",
        start + lines.replace(b"\n", b",\n", count - 1) + _END,
    )


def read_review(path: str, max_bytes: int) -> bytes:
    """The file, or valid JSON with as many of its first differences as fit in `max_bytes`."""
    with open(path, "rb") as file:
        top = file.readline()
        rest = file.read(max(max_bytes - len(top), len(_END)))
    if rest == _END or rest.endswith(b"\n" + _END):
        return top + rest
    return top + rest[: rest.rfind(b"\n") + 1].removesuffix(b",\n") + _END
