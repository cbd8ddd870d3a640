"""Reads who spoke when, with the least work that gives the generated files' turns."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

Turns = list[tuple[str, float, float]]

_UTTERANCE = re.compile(r"^\*(\w+):.*\x15(\d+)_(\d+)\x15$", re.MULTILINE)


def read_turns(file: Path) -> Turns:
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".cha":
        return [(who, int(a) / 1000, int(b) / 1000) for who, a, b in _UTTERANCE.findall(text)]
    rows = map(str.split, text.splitlines())
    return [(row[7], start := float(row[3]), start + float(row[4])) for row in rows]


def recordings() -> Iterator[tuple[str, Turns, Turns]]:
    """Those that the arguments `FILES LEFT RIGHT` name: the first so many of each folder."""
    count, left, right = sys.argv[1:]
    for file in sorted(Path(left).iterdir())[: int(count)]:
        yield file.name, read_turns(file), read_turns(Path(right, file.name))
    print(f"{count} computed, 0 reused", file=sys.stderr)
