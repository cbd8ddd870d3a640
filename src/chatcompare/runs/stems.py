"""Pairs names that differ only in their suffixes, such as `a.gold.cha` and `a.wav.words.json`."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple


class Rivals(NamedTuple):
    """Names with one stem, of which a side has more than one."""

    left: list[str]
    right: list[str]

    def describe(self) -> str:
        return (
            f"{' or '.join(self.left)} on the left could pair with {' or '.join(self.right)} on "
            "the right, so none of them does; ignore the spare ones, or list the pair"
        )


def stems(name: str) -> Iterator[str]:
    """The name less one suffix, less two, and so on. The `2` of `visit.2` is not a suffix."""
    stem, dot, suffix = name.rpartition(".")
    while dot and stem and not stem.endswith("/") and "/" not in suffix:
        yield stem
        stem, dot, suffix = stem.rpartition(".")
        if not suffix[:1].isalpha():
            break


def pair_by_stem(
    names: tuple[Collection[str], Collection[str]],
    paired: dict[str, str],
    key: Callable[[int, str], str],
) -> list[Rivals]:
    """Adds to `paired`, from left to right. `key(side, name)` is what is compared."""
    taken = set(paired), set(paired.values())
    if any(len(each) == len(done) for each, done in zip(names, taken, strict=True)):
        return []
    having: dict[str, tuple[list[str], list[str]]] = {}
    for side, of_side in enumerate(names):
        for name in of_side:
            for stem in stems(key(side, name)):
                having.setdefault(stem, ([], []))[side].append(name)
    rivals = []
    for stem in sorted(having, key=len, reverse=True):
        left, right = ([n for n in having[stem][side] if n not in taken[side]] for side in (0, 1))
        if not (left and right):
            continue
        # If ann.may.cha has paired, the months are not suffixes: june must not pair with july.
        is_series = len(left) + len(right) < sum(map(len, having[stem]))
        if is_series and stem not in (
            next(stems(key(side, name))) for side, free in enumerate((left, right)) for name in free
        ):
            continue
        if len(left) == len(right) == 1:
            paired[left[0]] = right[0]
        else:
            rivals.append(Rivals(left, right))
        taken[0].update(left)
        taken[1].update(right)
    return rivals
