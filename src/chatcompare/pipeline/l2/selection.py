"""Matches the entries of an eval set to the transcripts that were found."""

import re
from collections import defaultdict
from typing import NamedTuple

from chatcompare.errors import InputError
from chatcompare.runs.pairing import loose_name

_DEEPEST = 100  # Parts of a path that are compared.


class EvalEntry(NamedTuple):
    line: int
    path: str
    pair_key: str


class EvalSet(NamedTuple):
    name: str
    entries: list[EvalEntry]


class Selection(NamedTuple):
    pair_keys: dict[str, str]  # By file.
    without_file: list[EvalEntry]


def select(eval_set: EvalSet, names: list[str]) -> Selection:
    """Each entry takes the file with which it shares the longest end of its path."""
    files_ending: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in names:
        for ending in _endings(name):
            files_ending[ending].append(name)

    entries = {(entry.path, entry.pair_key): entry for entry in reversed(eval_set.entries)}
    shared = {
        entry: next((each for each in _endings(entry.path) if each in files_ending), ())
        for entry in sorted(entries.values())
    }
    winners: dict[str, EvalEntry] = {}
    for entry in sorted(shared, key=lambda each: -len(shared[each])):
        length, fitting = len(shared[entry]), files_ending[shared[entry]]
        if all(name in winners and len(shared[winners[name]]) > length for name in fitting):
            continue  # Its file is absent: any namesakes belong to entries that fit them better.
        name = _only_file(eval_set, entry, fitting, length)
        first = winners.setdefault(name, entry)
        if first != entry and len(shared[first]) == length:
            raise InputError(
                f"{eval_set.name}: {first.path} (line {first.line}) and {entry.path} (line "
                f"{entry.line}) both match {name}; take one out, or give more of each path"
            )
    pair_keys = {name: entry.pair_key for name, entry in winners.items()}
    return Selection(pair_keys, sorted(set(entries.values()) - set(winners.values())))


def _parts(path: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]


def _endings(path: str) -> list[tuple[str, ...]]:
    """The longest first, without regard to letter case or Unicode form."""
    parts = _parts(loose_name(path))[-_DEEPEST:]
    return [tuple(parts[start:]) for start in range(len(parts))]


def _only_file(eval_set: EvalSet, entry: EvalEntry, names: list[str], length: int) -> str:
    """Among equal endings, the one spelt exactly so; then the one that is the whole of its path."""
    parts = _parts(entry.path)
    names = [name for name in names if _parts(name)[-length:] == parts[-length:]] or names
    names = [name for name in names if _parts(name) == parts] or names
    if len(names) > 1:
        raise InputError(
            f"{eval_set.name}:{entry.line}: {entry.path} matches both {names[0]} and {names[1]}; "
            "give more of its path"
        )
    return names[0]
