"""Aligns spans of words under their readings.

The usual readings, with every optional word, are aligned as plain text. That alignment is cut at
runs of agreeing words that have no other reading. Only a gap between such runs that holds both a
difference and a reading is solved exactly.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import (
    Bools,
    Ints,
    bounds_of,
    ending_in,
    gaps,
    look_up,
    ranges,
    run_bounds,
    where,
)
from chatcompare.compare import edits
from chatcompare.compare.readings.choices import (
    CHOSEN,
    CONTINUED,
    ENDLESS,
    NO_CHOICE,
    OPTIONAL,
    WILD,
)
from chatcompare.compare.readings.lattice import lattice_of, node_counts
from chatcompare.compare.readings.solver import best_paths
from chatcompare.compare.readings.words import NO_WORD, Track, Words

AGREEING_RUN = 4
SHORT_SPAN = 40  # A span with no more columns than this is never cut.
_ALIKE_REACH = 2
_BATCH_CELLS = 8_000_000
_PIECE_NODES = 1_000
# A gap with more cells than this is cut into pieces. Cutting harms one that holds `www` the most.
_MOST_CELLS, _MOST_CELLS_IF_ENDLESS = 4_000_000, 40_000_000


class Spans(NamedTuple):
    """Runs of one side's tokens."""

    words: Words
    tokens: Ints
    bounds: Ints


class Alignment(NamedTuple):
    """The columns of the chosen readings. Span i has those from `bounds[i]` to `bounds[i + 1]`."""

    left: Track
    right: Track
    bounds: Ints
    # The left's optional tokens that the right has as optional too. They have no column.
    echoes: Ints
    echo_bounds: Ints

    @property
    def is_wild(self) -> Bools:
        return (self.left.flags & WILD).astype(np.bool_)

    @property
    def is_equal(self) -> Bools:
        is_equal: Bools = self.left.forms == self.right.forms
        return is_equal

    @property
    def is_edit(self) -> Bools:
        return ~(self.is_equal | self.is_wild)

    def edit_counts(self) -> Ints:
        return gaps(where(self.is_edit).searchsorted(self.bounds))

    def select(self, spans: Ints) -> Alignment:
        if len(spans) == len(self.bounds) - 1 and (spans == np.arange(len(spans))).all():
            return self
        sizes, echoes = gaps(self.bounds).take(spans), gaps(self.echo_bounds).take(spans)
        columns = ranges(self.bounds.take(spans), sizes)
        return Alignment(
            self.left.take(columns),
            self.right.take(columns),
            bounds_of(sizes),
            self.echoes.take(ranges(self.echo_bounds.take(spans), echoes)),
            bounds_of(echoes),
        )

    def merged(self, firsts: Ints) -> Alignment:
        """With the spans from each of `firsts` to the next as one."""
        return self._replace(
            bounds=self.bounds.take(firsts), echo_bounds=self.echo_bounds.take(firsts)
        )


def chained(parts: Sequence[Alignment]) -> Alignment:
    if len(parts) == 1:
        return parts[0]
    return Alignment(
        Track.chained([part.left for part in parts]),
        Track.chained([part.right for part in parts]),
        bounds_of(np.concatenate([gaps(part.bounds) for part in parts])),
        np.concatenate([part.echoes for part in parts]),
        bounds_of(np.concatenate([gaps(part.echo_bounds) for part in parts])),
    )


def align(left: Spans, right: Spans) -> Alignment:
    """Align each span of the left with that of the right, with the fewest edits."""
    one, other = (spans.words.track.forms.take(spans.tokens) for spans in (left, right))
    has_left, has_right, bounds = edits.columns(one, other, left.bounds, right.bounds)
    draft = _Draft(left, has_left), _Draft(right, has_right)
    on_left, on_right = (each.track for each in draft)
    marks = (on_left.flags | on_right.flags) & (OPTIONAL | CHOSEN)
    if not (marks.any() and len(breaks := _breaks(draft, marks, bounds))):
        return Alignment(on_left, on_right, bounds, bounds[:0], np.zeros_like(bounds))

    is_equal = on_left.forms.take(breaks) == on_right.forms.take(breaks)
    left_required, right_required = (each.is_required(breaks) for each in draft)
    is_idle = ~(left_required | right_required)
    echoes = breaks[is_idle & is_equal]

    firsts = _gap_starts(breaks, bounds)

    def in_gap(found: Bools) -> Bools:
        return np.logical_or.reduceat(found, firsts)

    # Where optional words of both sides are matched, leaving them all out may be as good.
    is_doubtful = in_gap(is_equal & (left_required > right_required)) & in_gap(
        is_equal & (left_required < right_required)
    )
    is_open = is_doubtful | (in_gap(~is_equal & ~is_idle) & in_gap(marks.take(breaks) != 0))
    starts = breaks.take(firsts)[is_open]
    ends = breaks.take(np.append(firsts[1:], len(breaks)) - 1)[is_open] + 1
    solved = list(_solve(draft, starts, ends))

    is_kept = np.ones(len(marks), np.bool_)
    is_kept[breaks[is_idle]] = False
    is_kept[ranges(starts, ends - starts)] = False
    kept = where(is_kept)
    places = np.concatenate([kept, *(each.places for each in solved)])
    order = places.argsort(kind="stable")
    columns = np.concatenate((kept, np.arange(len(places) - len(kept)) + len(marks))).take(order)
    return Alignment(
        Track.chained([on_left, *(each.left for each in solved)]).take(columns),
        Track.chained([on_right, *(each.right for each in solved)]).take(columns),
        places.take(order).searchsorted(bounds),
        draft[0].tokens.take(echoes),
        echoes.searchsorted(bounds),
    )


class _Draft:
    """One side of the plain alignment."""

    def __init__(self, spans: Spans, is_present: Bools) -> None:
        self.words = spans.words
        self.tokens = np.full(len(is_present), NO_WORD)
        self.tokens[is_present] = spans.tokens
        self.track = spans.words.track.take(self.tokens)

    def is_required(self, columns: Ints) -> Bools:
        is_required: Bools = self.track.flags.take(columns) & OPTIONAL == 0
        is_required &= self.tokens.take(columns) != NO_WORD
        return is_required

    def within(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """The tokens in these runs of columns, and how many each run has."""
        tokens = self.tokens.take(ranges(starts, ends - starts))
        present = where(tokens != NO_WORD)
        return tokens.take(present), gaps(present.searchsorted(bounds_of(ends - starts)))

    def node_totals(self, starts: Ints, ends: Ints) -> Ints:
        tokens, sizes = self.within(starts, ends)
        return gaps(bounds_of(node_counts(self.words, tokens)).take(bounds_of(sizes))) + 1


def _breaks(draft: tuple[_Draft, _Draft], marks: Ints, bounds: Ints) -> Ints:
    """The columns that differ or have readings, but for a word that both sides write alike.

    Such a word counts only near another break, so that text full of numbers is still cut.
    """
    left, right = draft
    is_break: Bools = (marks != 0) | (left.track.forms != right.track.forms)
    alike = where(marks == CHOSEN)
    tokens = left.tokens.take(alike), right.tokens.take(alike)
    choices = ending_in(left.words.choices, NO_CHOICE).take(tokens[0])
    alike = alike[
        (choices == ending_in(right.words.choices, NO_CHOICE).take(tokens[1]))
        & look_up(left.words.table.is_one_token, choices).astype(np.bool_)
        & (gaps(bounds).take(bounds.searchsorted(alike, "right") - 1) > SHORT_SPAN)
    ]
    if len(alike):
        is_break[alike] = False
        others = where(is_break)
        is_break[alike] = others.searchsorted(alike - _ALIKE_REACH) < others.searchsorted(
            alike + _ALIKE_REACH, "right"
        )
    return where(is_break)


def _gap_starts(breaks: Ints, bounds: Ints) -> Ints:
    """Which of the columns that differ or have readings are the first of their gap."""
    spans = bounds.searchsorted(breaks, "right") - 1
    is_first = np.ones(len(breaks), np.bool_)
    is_first[1:] = (gaps(spans) != 0) | (
        (gaps(breaks) > AGREEING_RUN) & (gaps(bounds) > SHORT_SPAN).take(spans[1:])
    )
    return where(is_first)


class _Solved(NamedTuple):
    places: Ints  # For each new column, the first column of the gap that it replaces.
    left: Track
    right: Track


def _solve(draft: tuple[_Draft, _Draft], starts: Ints, ends: Ints) -> Iterator[_Solved]:
    if not len(starts):
        return
    heights, widths = (each.node_totals(starts, ends) for each in draft)
    if len(large := where(heights * widths > _MOST_CELLS)):
        cuts = np.concatenate(
            [_cuts(draft, starts[at], ends[at], heights[at] * widths[at]) for at in large]
        )
        starts, ends = np.sort(np.append(starts, cuts)), np.sort(np.append(ends, cuts))
        heights, widths = (each.node_totals(starts, ends) for each in draft)
    order = (-heights).argsort(kind="stable")
    cells = (heights * widths).take(order)
    for batch in np.split(order, run_bounds((cells.cumsum() - cells) // _BATCH_CELLS)[1:-1]):
        firsts = starts.take(batch)
        left, right = (
            lattice_of(each.words, *each.within(firsts, ends.take(batch))) for each in draft
        )
        path = best_paths(left, right)
        yield _Solved(
            firsts.take(path.pairs), left.nodes.take(path.left), right.nodes.take(path.right)
        )


def _cuts(draft: tuple[_Draft, _Draft], start: int, end: int, cells: int) -> Ints:
    """Columns at which to cut a large gap, none of them inside a choice."""
    if cells <= _MOST_CELLS_IF_ENDLESS and (draft[0].track.flags[start:end] & ENDLESS).any():
        return np.zeros(0, np.intp)
    weights, is_free = np.ones(end - start, np.intp), np.ones(end - start, np.bool_)
    for side in draft:
        present = where(side.tokens[start:end] != NO_WORD)
        tokens = side.tokens.take(start + present)
        weights[present] = np.maximum(weights.take(present), node_counts(side.words, tokens))
        continues = np.append(side.words.choices.take(tokens) == CONTINUED, False)
        is_free &= ~continues.take(present.searchsorted(np.arange(end - start)))
    free = where(is_free)
    return start + free.take(run_bounds(weights.cumsum().take(free) // _PIECE_NODES)[1:-1])
