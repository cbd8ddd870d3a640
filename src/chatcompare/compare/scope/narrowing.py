"""Applies `scope` and `gems` to two transcripts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints
from chatcompare.chat.diagnostics import quoted
from chatcompare.chat.gems import Gem, find_gems, gem_key
from chatcompare.chat.lexemes import MOR_WORD
from chatcompare.chat.transcript import Transcript, Windows
from chatcompare.compare.results import UnpairableError
from chatcompare.compare.scope.overlap import Matcher, shared_positions
from chatcompare.compare.scope.speech import Speech

_GEMS_NAMED = 10


class Narrowed(NamedTuple):
    left: Transcript
    right: Transcript
    refusals: dict[int, UnpairableError]  # By file.


class _Side:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.in_scope: Bools = np.zeros(len(transcript.lexemes), np.bool_)

    def file(self, file: int) -> Speech:
        return self.speech(np.arange(*self.transcript.file_utterances[file : file + 2]))

    def speech(self, utterances: Ints) -> Speech:
        return Speech(self.transcript, utterances)

    def around(self, positions: Ints) -> Speech:
        return self.speech(np.unique(self.transcript.utterance_at.take(positions)))

    def stretches(self, gems: list[Gem]) -> list[Speech]:
        """Gems that touch or overlap are one stretch."""
        spans = _merged([(each.utterances.start, each.utterances.stop) for each in gems])
        return [self.speech(np.arange(*span)) for span in spans]


def narrow(left: Transcript, right: Transcript, shared: bool, gems: Sequence[str]) -> Narrowed:
    sides = _Side(left), _Side(right)
    windows: list[Windows | None] = []
    refusals = {}
    for file in range(len(left.headers)):
        files = [side.file(file) for side in sides]
        found: Windows | None = None
        if gems:
            try:
                found = _choose_gems(sides, files, file, gems)
            except UnpairableError as error:
                refusals[file] = error
        else:
            for side, speech in zip(sides, files, strict=True):
                side.in_scope[speech.positions] = True
        windows.append(_keep_shared(sides, files, found) if shared else found)
    return Narrowed(
        left.within(sides[0].in_scope, windows), right.within(sides[1].in_scope, windows), refusals
    )


def words_left_out(narrowed: Transcript) -> list[int]:
    """For each file."""
    words = narrowed.whole.positions(MOR_WORD)
    files = narrowed.files_at(words[narrowed.roles.take(words) == 0])
    counts: list[int] = np.bincount(files, minlength=len(narrowed.headers)).tolist()
    return counts


def _choose_gems(
    sides: tuple[_Side, _Side], files: list[Speech], file: int, names: Sequence[str]
) -> Windows | None:
    """Put the gems in scope, and give their times: the left's, or else the right's."""
    left, right = sides
    on_left, on_right = (find_gems(side.transcript.layout, file) for side in sides)
    chosen = _named(on_left, set(map(gem_key, names)))
    if not chosen:
        raise _missing(names, on_left)
    marked = _named(on_right, {gem_key(each.name) for each in chosen})
    right_keys = {gem_key(each.name) for each in marked}
    left_parts, right_parts = left.stretches(chosen), right.stretches(marked)
    for side, parts in zip(sides, (left_parts, right_parts), strict=True):
        for part in parts:
            side.in_scope[part.positions] = True
    if unmarked := [each for each in chosen if gem_key(each.name) not in right_keys]:
        matcher = Matcher(*files)
        for part in left.stretches(unmarked):
            positions = matcher.matching_positions(part)
            right.in_scope[positions] = True
            right_parts.append(right.around(positions))
    for parts in (left_parts, right_parts):
        if extents := [part.extent_ms for part in parts if part.extent_ms]:
            return _merged(extents)
    return None


def _keep_shared(
    sides: tuple[_Side, _Side], files: list[Speech], windows: Windows | None
) -> Windows | None:
    """Take what only one side covers out of scope, and out of the windows."""
    before = [
        side.around(speech.positions[side.in_scope.take(speech.positions)])
        for side, speech in zip(sides, files, strict=True)
    ]
    after = []
    for side, speech, shared in zip(sides, before, shared_positions(*before), strict=True):
        kept = shared[side.in_scope.take(shared)]
        side.in_scope[speech.positions] = False
        side.in_scope[kept] = True
        after.append(side.around(kept))
    is_by_bullets = all(None not in speech.known_extent_ms for speech in before)
    known = [each.extent_ms for each in (before if is_by_bullets else after) if each.extent_ms]
    if not known:
        return windows
    start, end = max(each[0] for each in known), min(each[1] for each in known)
    if start >= end:
        return windows
    clipped = [(max(first, start), min(last, end)) for first, last in windows or [(start, end)]]
    return [(first, last) for first, last in clipped if first < last]


def _named(gems: list[Gem], keys: set[str]) -> list[Gem]:
    return [each for each in gems if gem_key(each.name) in keys]


def _missing(names: Sequence[str], gems: list[Gem]) -> UnpairableError:
    present = list(dict.fromkeys(each.name for each in gems if each.name))
    listed = ", ".join(map(quoted, present[:_GEMS_NAMED])) + ", ..." * (len(present) > _GEMS_NAMED)
    return UnpairableError(
        "missing_gem",
        f"the left file has no gem {' or '.join(map(quoted, names))}; "
        + (f"its gems are {listed}" if present else "it has no named @G or @Bg header"),
    )


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged
