"""Decides which left file goes with which right file."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from fnmatch import translate
from functools import partial
from itertools import product, starmap
from posixpath import basename
from typing import Literal

from chatcompare.errors import InputError, nearest_hint
from chatcompare.runs.listing import Source, composed
from chatcompare.runs.stems import Rivals, pair_by_stem

Match = Literal["path", "name", "pid"]

TRANSCRIPT_SUFFIXES = (".cha",)
_CAUSES_SHOWN = 10
_Rewrite = Callable[[str], str]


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
    rivals: list[Rivals] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # The left names that got the stand-in.

    def leave_out_absent(self, place: str) -> None:
        absent = set(self.absent)
        self.pairs = [pair for pair in self.pairs if pair.left not in absent]
        self.unpaired["left"] = sorted([*self.unpaired["left"], *absent])
        if not self.pairs:
            raise InputError(f"{place}: scope: the right file has none of the left's recordings")


@dataclass(frozen=True)
class Transcripts:
    """What one side offers for pairing."""

    sources: dict[str, Source]  # By name. Those of other suffixes pair only if they are listed.
    suffixes: tuple[str, ...] = TRANSCRIPT_SUFFIXES
    is_one_file: bool = False
    has_ids: bool = False  # Whether a file held several recordings.
    stand_in: str = ""  # The source that is the partner of every left file that has no other.
    # For a recording that is named by its id and is alone in a file: the file's name.
    file_names: dict[str, str] = field(default_factory=dict)

    def may_match(self, name: str) -> bool:
        return name != self.stand_in and (self.is_one_file or name.lower().endswith(self.suffixes))


def glob_test(patterns: Iterable[str]) -> Callable[[str], object]:
    """Whether a relative path fits a pattern, or lies in a folder that does.

    A pattern with no `/` inside it fits at any depth.
    """
    alternatives = []
    for given in map(loose_name, patterns):
        pattern = given.rstrip("/").removeprefix("./").removeprefix("/")
        anywhere = "/" not in given.rstrip("/") or pattern.startswith("**/")
        pattern = pattern.removeprefix("**/")
        for start in ("", "*/") if anywhere else ("",):
            alternatives += [translate(start + pattern), translate(f"{start}{pattern}/*")]
    fits = re.compile("|".join(alternatives) or "(?!)").match
    return lambda name: fits(loose_name(name))


def loose_name(name: str) -> str:
    """Without the differences that copying between systems makes."""
    return composed(name.casefold()).replace("\\", "/")


def pair_files(
    rules: PairingRules, sides: dict[str, Transcripts], read_pid: Callable[[str], str]
) -> Pairing:
    left, right = sides.values()
    on_left, on_right = _spelling_in(left.sources), _spelling_in(right.sources)
    pairs = [replace(p, left=on_left(p.left), right=on_right(p.right)) for p in rules.listed]
    rules = replace(rules, listed=pairs, held_out=[(on_left(n), why) for n, why in rules.held_out])
    free = {side: _not_listed(rules, side, each) for side, each in sides.items()}
    is_ignored = glob_test(rules.ignore)
    ignored = {side: list(filter(is_ignored, names)) for side, names in free.items()}
    free = {side: [name for name in names if not is_ignored(name)] for side, names in free.items()}
    pairing = Pairing(pairs, {}, ignored)
    if rules.match:
        matched, pairing.rivals = _matched(rules, sides, free, read_pid)
        left_free, right_free = free.values()
        if right.stand_in and (pairs or matched or not right_free):
            settled = matched.keys() | {name for each in pairing.rivals for name in each.left}
            pairing.absent = [name for name in left_free if name not in settled]
            matched |= dict.fromkeys(pairing.absent, right.stand_in)
        pairs = sorted([*pairs, *starmap(FilePair, matched.items())], key=lambda pair: pair.left)
    if not pairs:
        raise _nothing_pairs(rules, sides, free, pairing.rivals)
    for side, names in free.items():
        paired = {getattr(pair, side) for pair in pairs}
        pairing.unpaired[side] = [name for name in names if name not in paired]
    pairing.pairs = _labelled(rules, pairs)
    return pairing


def _nothing_pairs(
    rules: PairingRules,
    sides: dict[str, Transcripts],
    free: dict[str, list[str]],
    rivals: list[Rivals],
) -> InputError:
    suffixes = dict.fromkeys(suffix for each in sides.values() for suffix in each.suffixes)
    counts = " and ".join(f"{len(names)} on the {side}" for side, names in free.items())
    causes = [each.describe() for each in rivals] + [
        f"{side} file {source.describe_error()}"
        for side, each in sides.items()
        for source in each.sources.values()
        if source.error
    ]
    return InputError(
        f"{rules.place}: no {' or '.join(suffixes)} files pair by {rules.match} "
        f'(there are {counts}); check the folders, or set match to "path", "name" or "pid"'
        + "".join(f"\n  {cause}" for cause in causes[:_CAUSES_SHOWN])
    )


def _spelling_in(names: Collection[str]) -> Callable[[str], str]:
    """Gives a typed name with the Unicode form and the separators that the file has."""
    spellings = {composed(name): name for name in names}
    return lambda name: (
        name if name in names else spellings.get(composed(name).replace("\\", "/"), name)
    )


def _not_listed(rules: PairingRules, side: str, transcripts: Transcripts) -> list[str]:
    sources = transcripts.sources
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
    return [name for name in sources if transcripts.may_match(name) and name not in listed]


def _by_key(
    rules: PairingRules, side: str, sources: list[Source], read_pid: Callable[[str], str]
) -> dict[str, str]:
    names: dict[str, str] = {}
    for source in sources:
        if rules.match == "pid":
            key = "" if source.error else read_pid(source.path)
        else:
            key = source.name if rules.match == "path" else basename(source.name)
        if key in names:
            raise InputError(
                f"{rules.place}: match: {names[key]} and {source.name} on the {side} have the "
                f"same {rules.match}, {key}; ignore one, or list their pairs"
            )
        if key:
            names[key] = source.name
    return names


def _matched(
    rules: PairingRules,
    sides: dict[str, Transcripts],
    free: dict[str, list[str]],
    read_pid: Callable[[str], str],
) -> tuple[dict[str, str], list[Rivals]]:
    """The partner of each left name that has one, and the names that had a choice."""
    left, right = free.values()
    if len(left) == len(right) == 1 and all(each.is_one_file for each in sides.values()):
        return {left[0]: right[0]}, []
    by_left, by_right = (
        _by_key(rules, side, [each.sources[name] for name in free[side]], read_pid)
        for side, each in sides.items()
    )
    paired = _by_equal_keys(by_left, by_right)
    if rules.match == "pid":
        return paired, []
    # A lone file, or a recording inside a file, has no folder to say where its partner lies.
    has_no_folders = any(each.is_one_file or each.has_ids for each in sides.values())
    parts = [str] * (rules.match == "path") + [basename] * (rules.match == "name" or has_no_folders)
    rivals: list[Rivals] = []
    no_aliases: list[dict[str, str]] = [{}, {}]
    by_file = [each.file_names for each in sides.values()]
    # A recording whose id finds no partner may still pair by the name of its file.
    for aliases in (no_aliases, by_file) if any(by_file) else (by_file,):
        for part, form in product(parts, (composed, loose_name)):
            rivals = pair_by_stem((left, right), paired, partial(_key, aliases, part, form))
    return paired, rivals


def _key(
    aliases: list[dict[str, str]], part: _Rewrite, form: _Rewrite, side: int, name: str
) -> str:
    return form(part(aliases[side].get(name, name)))


def _by_equal_keys(left: dict[str, str], right: dict[str, str]) -> dict[str, str]:
    """Equal keys first; then keys that differ only in letter case or Unicode form, if unique."""
    paired = {name: right[key] for key, name in left.items() if key in right}
    alike: dict[str, tuple[list[str], list[str]]] = {}
    for index, (here, there) in enumerate(((left, right), (right, left))):
        for key in here.keys() - there.keys():
            alike.setdefault(loose_name(key), ([], []))[index].append(here[key])
    return paired | {a[0]: b[0] for a, b in alike.values() if len(a) == len(b) == 1}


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
