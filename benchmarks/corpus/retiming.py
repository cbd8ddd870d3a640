"""A second timing of real transcripts, which come with only one."""

import random
import re
from pathlib import Path

_BULLET = re.compile(rb"\x15(\d+)_(\d+)\x15")


def write_retimed(source: Path, folder: Path) -> None:
    """Each file is shifted as a whole and each time on its own, as much as in generated text."""
    folder.mkdir()
    for file in sorted(source.glob("*.cha")):
        (folder / file.name).write_bytes(_retimed(file.read_bytes(), random.Random(file.name)))


def _retimed(text: bytes, chance: random.Random) -> bytes:
    shift = chance.randrange(-200, 200)

    def moved(bullet: re.Match[bytes]) -> bytes:
        start, end = (
            max(int(each) + shift + chance.randint(-25, 25), 0) for each in bullet.groups()
        )
        return b"\x15%d_%d\x15" % (start, max(end, start + 20))

    return _BULLET.sub(moved, text)
