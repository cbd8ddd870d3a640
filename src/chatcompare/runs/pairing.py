"""Decides which left file goes with which right file."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from fnmatch import translate
from typing import Literal

from chatcompare.errors import InputError, nearest_hint
from chatcompare.runs.listing import Source, composed

Match = Literal["path", "name", "pid"]

TRANSCRIPT_SUFFIXES = (".cha",)


@dataclass(frozen=True, slots=True)
class FilePair:
    left: str
    right: str
    speaker_map: tuple[tuple[str, str], ...] = ()
    group: str | None = None
    held_out: str | None = None  # The reason.


@dataclass(frozen=True)
class PairingRules:
    place: str  # Where the user wrote them.
    listed: list[FilePair]
    match: Match | None
    ignore: list[str]
    held_out: list[tuple[str, str]]
    groups: dict[str, list[str]]


@dataclass
class Pairing:
    pairs: list[FilePair]
    unpaired: dict[str, list[str]]  # By side.
    ignored: dict[str, list[str]]


def is_transcript(name: str) -> bool:
    return name.lower().endswith(TRANSCRIPT_SUFFIXES)


def glob_test(patterns: Iterable[str]) -> Callable[[str], object]:
    """Whether a relative path fits a pattern, or lies in a folder that does.

    A pattern with no `/` inside it fits at any depth.
    """
    alternatives = []
    for given in patterns:
        pattern = loose_name(given).rstrip("/").removeprefix("./").removeprefix("/")
        anywhere = "/" not in given.rstrip("/") or pattern.startswith("**/")
        pattern = pattern.removeprefix("**/")
        for start in ("", "*/") if anywhere else ("",):
            alternatives += [translate(start + pattern), translate(f"{start}{pattern}/*")]
    fits = re.compile("|".join(alternatives) or "(?!)").match
    return lambda name: fits(loose_name(name))


def loose_name(name: str) -> str:
    """Without the differences that copying between systems makes."""
    return composed(name.casefold())


def pair_files(
    rules: PairingRules, sides: dict[str, dict[str, Source]], read_pid: Callable[[str], str]
) -> Pairing:
    on_left, on_right = map(_spelling_in, sides.values())
    pairs = [replace(p, left=on_left(p.left), right=on_right(p.right)) for p in rules.listed]
    rules = replace(rules, listed=pairs, held_out=[(on_left(n), why) for n, why in rules.held_out])
    free = {side: _not_listed(rules, side, sources) for side, sources in sides.items()}
    is_ignored = glob_test(rules.ignore)
    ignored = {side: list(filter(is_ignored, names)) for side, names in free.items()}
    free = {side: [name for name in names if not is_ignored(name)] for side, names in free.items()}
    if rules.match:
        left, right = (
            _by_key(rules, side, [sides[side][n] for n in free[side]], read_pid) for side in sides
        )
        pairs = sorted(pairs + _matched(left, right), key=lambda pair: pair.left)
    if not pairs:
        counts = " and ".join(f"{len(names)} on the {side}" for side, names in free.items())
        raise InputError(
            f"{rules.place}: no .cha files pair by {rules.match} (there are {counts}); "
            'check the folders, or set match to "path", "name" or "pid"'
        )
    paired = {side: {getattr(pair, side) for pair in pairs} for side in sides}
    unpaired = {side: [name for name in free[side] if name not in paired[side]] for side in sides}
    return Pairing(_labelled(rules, pairs), unpaired, ignored)


def _spelling_in(names: Collection[str]) -> Callable[[str], str]:
    """Gives a typed name in the Unicode form that the file has."""
    spellings = {composed(name): name for name in names}
    return lambda name: name if name in names else spellings.get(composed(name), name)


def _not_listed(rules: PairingRules, side: str, sources: dict[str, Source]) -> list[str]:
    listed: set[str] = set()
    for index, pair in enumerate(rules.listed):
        name = getattr(pair, side)
        key = f"{rules.place}: pairs[{index}].{side}"
        if name not in sources:
            raise InputError(
                f"{key}: there is no {name} in the {side} run{nearest_hint(name, sources)}"
            )
        if name in listed:
            raise InputError(f"{key}: {name} is already in a pair; a file can be in only one")
        listed.add(name)
    return [name for name in sources if is_transcript(name) and name not in listed]


def _by_key(
    rules: PairingRules, side: str, sources: list[Source], read_pid: Callable[[str], str]
) -> dict[str, str]:
    names: dict[str, str] = {}
    for source in sources:
        if rules.match == "pid":
            key = "" if source.error else read_pid(source.path)
        else:
            key = source.name if rules.match == "path" else source.name.rpartition("/")[2]
        if key in names:
            raise InputError(
                f"{rules.place}: match: {names[key]} and {source.name} on the {side} have the "
                f"same {rules.match}, {key}; ignore one, or list their pairs"
            )
        if key:
            names[key] = source.name
    return names


def _matched(left: dict[str, str], right: dict[str, str]) -> list[FilePair]:
    """Equal keys first; then keys that differ only in letter case or Unicode form, if unique."""
    pairs = [FilePair(name, right[key]) for key, name in left.items() if key in right]
    alike: dict[str, tuple[list[str], list[str]]] = {}
    for index, (here, there) in enumerate(((left, right), (right, left))):
        for key in here.keys() - there.keys():
            alike.setdefault(loose_name(key), ([], []))[index].append(here[key])
    return pairs + [FilePair(a[0], b[0]) for a, b in alike.values() if len(a) == len(b) == 1]


def _labelled(rules: PairingRules, pairs: list[FilePair]) -> list[FilePair]:
    by_left = {pair.left: pair for pair in pairs}
    for index, (name, reason) in enumerate(rules.held_out):
        if name not in by_left:
            raise InputError(
                f"{rules.place}: held_out[{index}].left: no pair has the left file "
                f"{name}{nearest_hint(name, by_left)}"
            )
        by_left[name] = replace(by_left[name], held_out=reason)
    for group, patterns in rules.groups.items():
        members = list(filter(glob_test(patterns), by_left))
        if not members:
            raise InputError(f"{rules.place}: groups.{group}: no pair's left file fits {patterns}")
        for name in members:
            by_left[name] = replace(by_left[name], group=by_left[name].group or group)
    return list(by_left.values())
