"""Cuts two sides' speech down to what both cover.

Bullets settle which utterances are in. The words settle the rest: a cut within an utterance, and an
end that lacks bullets. What neither can settle stays in, so that nothing is hidden by a guess.
"""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from chatcompare.arrays import Ints, where
from chatcompare.chat.lexemes import Kind
from chatcompare.compare.scope.anchors import Run, ordered_runs, shared_runs
from chatcompare.compare.scope.speech import Speech

# Beyond the outermost equal words, a cut is sought this far from where equal lengths would put it.
_SEARCHED_WORDS = 30
_MAX_SEARCHED_MARGIN = 1000

Times = tuple[int | None, int | None]


class _Cuts(NamedTuple):
    """The first position kept, and the first after those."""

    first: int
    end: int


def shared_positions(left: Speech, right: Speech) -> tuple[Ints, Ints]:
    """From where both sides have begun to where either ends."""
    (left_start, left_end), (right_start, right_end) = left.known_extent_ms, right.known_extent_ms
    start = None if left_start is None or right_start is None else max(left_start, right_start)
    end = None if left_end is None or right_end is None else min(left_end, right_end)
    # Sides that have no time in common were timed from different origins.
    times = (None, None) if start is not None and end is not None and start >= end else (start, end)
    sides = left.during(*times), right.during(*times)
    runs = shared_runs(sides[0].said.forms, sides[1].said.forms)
    if not runs:
        return sides[0].positions, sides[1].positions
    cuts = [_cuts(sides, runs, side, only_if_longer=True) for side in (0, 1)]
    return _kept(left, sides[0], cuts[0], times), _kept(right, sides[1], cuts[1], times)


class Matcher:
    """Finds the stretch of a right file that matches a part of the left file."""

    def __init__(self, left: Speech, right: Speech) -> None:
        self._left, self._right = left, right
        self._runs = ordered_runs(left.said.forms, right.said.forms)

    def matching_positions(self, part: Speech) -> Ints:
        times = part.known_extent_ms if self._right.extent_ms else (None, None)
        candidates = self._right.during(*times)
        first, end = self._between_neighbours(part) if None in times else (0, _end(candidates))
        offset, stop = candidates.said.positions.searchsorted((first, end)).tolist()
        found = shared_runs(part.said.forms, candidates.said.forms[offset:stop])
        if runs := [run._replace(right=run.right + offset) for run in found]:
            cuts = _cuts((part, candidates), runs, 1, only_if_longer=False)
        elif None not in times or stop - offset <= 2 * len(part.said.forms) + _SEARCHED_WORDS:
            cuts = _Cuts(first, end)
        else:
            cuts = _Cuts(0, 0)
        return _kept(self._right, candidates, cuts, times)

    def _between_neighbours(self, part: Speech) -> _Cuts:
        """The right's speech between the nearest equal words on each side of the part."""
        if not len(part.positions):
            return _Cuts(0, 0)
        bounds = part.positions[0], part.positions[-1] + 1
        first, end = self._left.said.positions.searchsorted(bounds).tolist()
        before = [r.right + min(r.size, first - r.left) for r in self._runs if r.left < first]
        after = [r.right + max(0, end - r.left) for r in self._runs if r.left + r.size > end]
        words = max(before, default=0), min(after, default=len(self._right.said.forms))
        return _Cuts(*map(self._right.cut_before, words))


def _cuts(sides: tuple[Speech, Speech], runs: list[Run], side: int, only_if_longer: bool) -> _Cuts:
    """Where to cut one side, so that it keeps about as much beyond the runs as the other has."""
    own, other = sides[side], sides[1 - side]
    starts = runs[0][side], runs[0][1 - side]
    ends = runs[-1][side] + runs[-1].size, runs[-1][1 - side] + runs[-1].size
    return _Cuts(
        _outer_cut(own, other, *starts, -1, only_if_longer),
        _outer_cut(own, other, *ends, 1, only_if_longer),
    )


def _outer_cut(
    own: Speech, other: Speech, word: int, other_word: int, step: int, only_if_longer: bool
) -> int:
    """The cut before (`step` -1) or after a word whose margin is most like the other side's."""

    def margin(speech: Speech, inner: int, size: int) -> list[list[int]]:
        first, end = sorted(map(speech.cut_before, (inner, inner + step * size)))
        return [speech.said.between(first, end), speech.meant.between(first, end)]

    room, wanted = (
        inner if step < 0 else len(speech.said.forms) - inner
        for speech, inner in ((own, word), (other, other_word))
    )
    theirs = margin(other, other_word, wanted)
    if only_if_longer and min(map(len, margin(own, word, room))) <= min(map(len, theirs)):
        return own.cut_before(word + step * room)

    def cost(size: int) -> tuple[int, bool, int]:
        edits = min(Levenshtein.distance(a, b) for a in margin(own, word, size) for b in theirs)
        cut = own.cut_before(word + step * size)
        is_inside = cut < _end(own) and own.transcript.kinds[cut] != Kind.SPEAKER
        return edits, bool(is_inside), abs(size - wanted)

    reach = _SEARCHED_WORDS if wanted <= _MAX_SEARCHED_MARGIN else 0
    sizes = range(max(min(wanted, room) - reach, 0), min(wanted + reach, room) + 1)
    return own.cut_before(word + step * min(sizes, key=cost))


def _kept(whole: Speech, speech: Speech, cuts: _Cuts, times: Times) -> Ints:
    """An utterance that its bullets put inside the times is never cut."""
    first, end = cuts
    transcript = speech.transcript
    indices = whole.utterances.searchsorted(speech.utterances)
    starts, ends = (each.take(indices) for each in whole.bounds_ms)
    if times[0] is not None and len(inside := where(starts >= times[0])):
        first = min(first, transcript.span(speech.utterances[inside[0]]).start)
    if times[1] is not None and len(inside := where(ends <= times[1])):
        end = max(end, transcript.span(speech.utterances[inside[-1]]).stop)
    return speech.positions[slice(*speech.positions.searchsorted((first, end)))]


def _end(speech: Speech) -> int:
    return len(speech.transcript.lexemes)
