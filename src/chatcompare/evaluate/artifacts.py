"""The retained files that a replay reads, and the encoding of the report that it gives."""

import json
from dataclasses import dataclass, field
from typing import Any

import msgspec
from blake3 import blake3

from chatcompare.files import AnyPath, printable, read_input


@dataclass(frozen=True)
class Artifact:
    """A file's bytes, read once so that its fingerprint is of what was really used."""

    path: str
    data: bytes = field(repr=False)

    def identity(self) -> dict[str, Any]:
        return {"path": self.path, "bytes": len(self.data), "blake3": blake3(self.data).hexdigest()}


def read_artifact(path: AnyPath) -> Artifact:
    return Artifact(printable(path), read_input(path))


def encode_report(report: dict[str, Any]) -> bytes:
    """The bytes of `json.dumps(report, indent=2, ensure_ascii=False)` and a newline."""
    # `json` is fast only without indentation, and msgspec alone writes 1e-07 as 1e-7.
    compact = json.dumps(report, ensure_ascii=False, separators=(",", ":")).encode()
    return msgspec.json.format(compact, indent=2) + b"\n"
