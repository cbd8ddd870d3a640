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
# What a gap may hold, as bits. The first two are optional words that match required ones.
_LEFT_OPTIONAL, _RIGHT_OPTIONAL, _DIFFERS, _HAS_READINGS = np.array([1, 2, 4, 8], np.uint8)
_BATCH_CELLS = 8_000_000
_PIECE_NODES = 1_000
# A gap with more cells than this is cut into pieces. Cutting harms one that holds `www` the most.
_MOST_CELLS, _MOST_CELLS_IF_ENDLESS = 4_000_000, 40_000_000


class Spans(NamedTuple):
    """Runs of one side's tokens."""

    words: Words
    tokens: Ints
    bounds: Ints

    def followed_by(self, other: Spans) -> Spans:
        bounds = np.append(self.bounds, other.bounds[1:] + len(self.tokens))
        return Spans(self.words, np.append(self.tokens, other.tokens), bounds)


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
        is_wild: Bools = self.left.flags & WILD != 0
        return is_wild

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

    def part(self, first: int, end: int) -> Alignment:
        """A view of a run of spans."""
        bounds, echo_bounds = self.bounds[first : end + 1], self.echo_bounds[first : end + 1]
        left, right = (
            Track(*(each[bounds[0] : bounds[-1]] for each in track))
            for track in (self.left, self.right)
        )
        echoes = self.echoes[echo_bounds[0] : echo_bounds[-1]]
        return Alignment(left, right, bounds - bounds[0], echoes, echo_bounds - echo_bounds[0])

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
    draft = _Draft(left, one, has_left), _Draft(right, other, has_right)
    marks = (draft[0].flags | draft[1].flags) & (OPTIONAL | CHOSEN)
    if not (marks.any() and len(breaks := _breaks(draft, marks, bounds))):
        on_left, on_right = (each.words.track.take(each.tokens) for each in draft)
        return Alignment(on_left, on_right, bounds, bounds[:0], np.zeros_like(bounds))

    is_equal = draft[0].forms.take(breaks) == draft[1].forms.take(breaks)
    left_required, right_required = (each.is_required(breaks) for each in draft)
    is_idle = ~(left_required | right_required)
    echoes = breaks[is_idle & is_equal]

    firsts = _gap_starts(draft, breaks, bounds)
    facts = np.bitwise_or.reduceat(
        (is_equal & (left_required > right_required)) * _RIGHT_OPTIONAL
        | (is_equal & (left_required < right_required)) * _LEFT_OPTIONAL
        | ~(is_equal | is_idle) * _DIFFERS
        | (marks.take(breaks) != 0) * _HAS_READINGS,
        firsts,
    )
    # Where optional words of both sides are matched, leaving them all out may be as good.
    doubtful, improvable = _LEFT_OPTIONAL | _RIGHT_OPTIONAL, _DIFFERS | _HAS_READINGS
    open_gaps = where((facts & doubtful == doubtful) | (facts & improvable == improvable))
    starts = breaks.take(firsts.take(open_gaps))
    ends = breaks.take(ending_in(firsts, len(breaks)).take(open_gaps + 1) - 1) + 1

    is_kept = np.ones(len(marks), np.bool_)
    is_kept[breaks[is_idle]] = False
    is_kept[ranges(starts, ends - starts)] = False
    return Alignment(
        *_with_solved(draft, is_kept, list(_solve(draft, starts, ends)), bounds),
        draft[0].tokens.take(echoes),
        echoes.searchsorted(bounds),
    )


def _with_solved(
    draft: tuple[_Draft, _Draft], is_kept: Bools, solved: list[_Solved], bounds: Ints
) -> tuple[Track, Track, Ints]:
    """The draft's kept columns with the solved ones among them, and the spans' new bounds."""
    kept = where(is_kept)
    if not solved:
        left, right = (each.words.track.take(each.tokens.take(kept)) for each in draft)
        return left, right, kept.searchsorted(bounds)
    places = np.concatenate([each.places for each in solved])
    order = places.argsort(kind="stable")
    places = places.take(order)
    new = kept.searchsorted(places) + np.arange(len(places))
    is_old = np.ones(len(kept) + len(new), np.bool_)
    is_old[new] = False
    sources = np.zeros(len(is_old), np.intp)
    sources[is_old] = kept
    left, right = (each.words.track.take(each.tokens.take(sources)) for each in draft)
    for track, parts in (
        (left, [each.left for each in solved]),
        (right, [each.right for each in solved]),
    ):
        for column, values in zip(track, Track.chained(parts), strict=True):
            column[new] = values.take(order)
    return left, right, kept.searchsorted(bounds) + places.searchsorted(bounds)


class _Draft:
    """One side of the plain alignment."""

    def __init__(self, spans: Spans, forms: Ints, is_present: Bools) -> None:
        self.words, self.sizes = spans.words, gaps(spans.bounds)
        self.tokens = _spread(spans.tokens, is_present, NO_WORD)
        self.forms = _spread(forms, is_present, NO_WORD)
        self.flags = _spread(spans.words.track.flags.take(spans.tokens), is_present, 0)

    def is_required(self, columns: Ints) -> Bools:
        is_required: Bools = self.flags.take(columns) & OPTIONAL == 0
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


def _spread(values: Ints, is_present: Bools, empty: int) -> Ints:
    if len(values) == len(is_present):
        return values
    columns = np.full(len(is_present), empty, values.dtype)
    columns[is_present] = values
    return columns


def _breaks(draft: tuple[_Draft, _Draft], marks: Ints, bounds: Ints) -> Ints:
    """The columns that differ or have readings, but for a word that both sides write alike.

    Such a word counts only near another break, so that text full of numbers is still cut.
    """
    left, right = draft
    is_break: Bools = (marks != 0) | (left.forms != right.forms)
    alike = where(marks == CHOSEN)
    tokens = left.tokens.take(alike), right.tokens.take(alike)
    choices = ending_in(left.words.choices, NO_CHOICE).take(tokens[0])
    alike = alike[
        (choices == ending_in(right.words.choices, NO_CHOICE).take(tokens[1]))
        & look_up(left.words.table.is_one_token, choices).astype(np.bool_)
        & _is_in_long_span(alike, bounds)
    ]
    if len(alike):
        is_break[alike] = False
        padded = np.zeros(len(is_break) + 2 * _ALIKE_REACH, np.bool_)
        padded[_ALIKE_REACH:-_ALIKE_REACH] = is_break
        is_break[alike] = padded.take(alike + np.arange(2 * _ALIKE_REACH + 1)[:, None]).any(0)
    return where(is_break)


def _gap_starts(draft: tuple[_Draft, _Draft], breaks: Ints, bounds: Ints) -> Ints:
    """Which of the columns that differ or have readings are the first of their gap."""
    is_first = np.zeros(len(breaks) + 1, np.bool_)
    is_first[1:-1] = (gaps(breaks) > AGREEING_RUN) & _is_in_long_span(breaks, bounds)[1:]
    of_spans = breaks.searchsorted(bounds)
    is_first[of_spans] = True
    for side, other in (draft, draft[::-1]):
        # Opposite nothing, such as a speaker with no partner, each choice is solved alone.
        lone = where(other.sizes == 0)
        at = ranges(of_spans.take(lone), gaps(of_spans).take(lone))
        is_first[at] = side.words.choices.take(side.tokens.take(breaks.take(at))) != CONTINUED
    return where(is_first[:-1])


def _is_in_long_span(columns: Ints, bounds: Ints) -> Bools:
    return (gaps(bounds) > SHORT_SPAN).repeat(gaps(columns.searchsorted(bounds)))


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
    if cells <= _MOST_CELLS_IF_ENDLESS and (draft[0].flags[start:end] & ENDLESS).any():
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
