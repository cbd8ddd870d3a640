"""The names under which the two sides are shown."""

from collections.abc import Sequence
from os.path import abspath
from pathlib import PurePath

from chatcompare.compare.mode import SIDES
from chatcompare.files import printable


def side_labels(given: Sequence[str | None], paths: Sequence[str]) -> dict[str, str]:
    """What is not `given` is the name of the folder or file, never its whole path."""

    def with_parts(count: int) -> list[str]:
        return [
            label or printable("/".join(PurePath(abspath(path)).parts[1:][-count:])) or side
            for side, label, path in zip(SIDES, given, paths, strict=True)
        ]

    short = with_parts(1)
    numbered = [f"{label} {number}" for number, label in enumerate(short, 1)]
    labels = next(each for each in (short, with_parts(2), numbered) if each[0] != each[1])
    return dict(zip(SIDES, labels, strict=True))
