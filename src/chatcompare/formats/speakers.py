"""CHAT codes for speakers' names, and the comments that keep each name as it was written."""

import json
import re
import unicodedata
from collections.abc import Iterable

from blake3 import blake3

NO_SPEAKER = ""
_ANONYMOUS = "PAR0"
_NOT_IN_CODES = re.compile(r"[^A-Za-z0-9_'+-]")
_COMMENT = re.compile(rb'^@Comment:\tSpeaker (\S+) is (".*") in the source$', re.MULTILINE)


def speaker_codes(names: Iterable[str]) -> dict[str, str]:
    """A name that is a code keeps it. No two names get one code."""
    wanted = {name: _code(name) for name in names}
    taken = {code for name, code in wanted.items() if code == name}
    codes = {}
    for name in sorted(wanted):
        code = wanted[name]
        while code != name and code in taken:
            code = f"{code}-{_digest(name)}"
        taken.add(code)
        codes[name] = code
    return {name: codes[name] for name in wanted}


def name_comments(codes: dict[str, str]) -> list[str]:
    return [
        f"@Comment:\tSpeaker {code} is {json.dumps(name, ensure_ascii=False)} in the source"
        for name, code in codes.items()
        if name not in (code, NO_SPEAKER)
    ]


def codes_by_name(chat: bytes) -> dict[str, str]:
    """The renamed speakers of a converted file."""
    headers = chat[: chat.find(b"\n*")]
    return {json.loads(name): code.decode() for code, name in _COMMENT.findall(headers)}


def in_codes(
    speaker_map: Iterable[tuple[str, str]], left: dict[str, str], right: dict[str, str]
) -> tuple[tuple[str, str], ...]:
    """A map that may use names as written, given each file's `codes_by_name`."""
    return tuple((left.get(one, one), right.get(other, other)) for one, other in speaker_map)


def _code(name: str) -> str:
    if name == NO_SPEAKER:
        return _ANONYMOUS
    if name.isascii():
        return _NOT_IN_CODES.sub("_", name)
    # The digest keeps two names apart although their letters are lost, on two sides as well.
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return f"{_NOT_IN_CODES.sub('_', letters) or 'NAME'}-{_digest(name)}"


def _digest(name: str) -> str:
    return blake3(unicodedata.normalize("NFC", name).encode(errors="replace")).hexdigest(3)
