"""The names of converted files."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from posixpath import dirname, join, splitext

_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|%]|^\.|[. ]$')
_MAX_ID_BYTES = 200


def converted_name(file: str, recording: str) -> str:
    return f"{_stem(file, recording)}.cha"


def converted_names(recordings: Sequence[tuple[str, str]]) -> list[str]:
    """A distinct relative path for each file's name and recording's id, on any file system."""
    short = [_stem(file, key) for file, key in recordings]
    uses = Counter(map(_folded, short))
    names = []
    taken: Counter[str] = Counter()
    for name, (file, key) in zip(short, recordings, strict=True):
        stem = name if uses[_folded(name)] == 1 else f"{file}.{_safe(key)}".rstrip(".")
        while taken[folded := _folded(stem)]:
            taken[folded] += 1
            stem = f"{stem}.{taken[folded]}"
        taken[folded] = 1
        names.append(f"{stem}.cha")
    return names


def _stem(file: str, key: str) -> str:
    return join(dirname(file), _safe(key)) if key else splitext(file)[0]


def _safe(key: str) -> str:
    escaped = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", key)
    return escaped.encode()[:_MAX_ID_BYTES].decode(errors="ignore")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())
