"""Finds a file's @PID without reading the transcript, which may be one that is refused."""

import re

_TOP_BYTES = 1 << 14
_PID = re.compile(rb"(?:\A|[\r\n]|\xef\xbb\xbf)@PID[ \t]*:[ \t]*([!-~]+)", re.IGNORECASE)


def read_pid(path: str) -> str:
    """The identifier, or "" if there is none at the top of the file."""
    with open(path, "rb") as file:
        match = _PID.search(file.read(_TOP_BYTES))
    return match[1].decode() if match else ""
