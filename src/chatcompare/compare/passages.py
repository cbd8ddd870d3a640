"""Gathers differing columns into passages, each with its lines, times and context."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
from msgspec import Struct

from chatcompare import tables
from chatcompare.arrays import (
    Bools,
    Ints,
    bounds_of,
    gaps,
    or_none,
    pick,
    ranges,
    run_bounds,
    slices,
    where,
)
from chatcompare.chat.bullets import DELIMITER
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.columns import NO_TOKEN, of_tokens
from chatcompare.compare.differences import change_table
from chatcompare.compare.results import Passage
from chatcompare.compare.sides import Tokens

CONTEXT_WORDS = 12
_LONGEST_LINE_BYTES = 1000  # Every change repeats its line in differences.csv.

Texts = Callable[[Tokens, Ints], list[str]]
Places = list[int | None]
Codes = list[str | None]
Changes = Callable[[Places, Places], Sequence[Struct]]


class Aligned(Protocol):
    """Columns, as `Columns` has them. No passage reaches from one value of `pair_at` to another."""

    @property
    def sides(self) -> tuple[Tokens, Tokens]: ...

    @property
    def tokens(self) -> tuple[Ints, Ints]: ...

    pair_at: Ints
    file_bounds: Ints

    def speakers_at(self, columns: Ints, anchors: tuple[Ints, Ints]) -> tuple[Codes, Codes]:
        """Who speaks on each side. `anchors` are the tokens at which the columns are shown."""


_BEFORE_AND_AFTER = np.array([[-1], [0]])


class _Anchors(NamedTuple):
    """Where on one side each column is shown."""

    tokens: Ints
    anchors: Ints  # The token or, for a missing one, the nearest that the same speaker has.
    utterances: Ints
    is_shared: Bools  # If not, this side has nothing of the other's utterance.


class Gathered(NamedTuple):
    """Passages in the order of their columns."""

    passages: list[Passage]
    bounds: Ints  # Each one's first index in `chosen`, and then the length of that.
    contexts: tuple[tuple[Ints, Ints], ...]  # For each side, their first tokens and sizes.
    order: Ints  # That in which they are shown.
    file_bounds: Ints  # In that order.

    def by_file(self) -> list[list[Passage]]:
        return slices(pick(self.passages, self.order), self.file_bounds)

    def change_tables(self, columns: tables.Table) -> list[pa.RecordBatch]:
        """For each pair of files. `columns` has the cells of a `Change` for each chosen column."""
        sizes = gaps(self.bounds).take(self.order)
        rows = tables.numbers(ranges(self.bounds.take(self.order), sizes))
        table = change_table({name: each.take(rows) for name, each in columns.items()})
        return tables.cut(table, bounds_of(sizes).take(self.file_bounds))


class _Excerpts(NamedTuple):
    lines: list[int | None]
    times: list[tuple[int, int] | None]
    contexts: list[str]
    chat: list[str]
    places: Places  # For each column, its token's index in the context.
    spans: tuple[Ints, Ints]  # Each context's first token and size.


def written_texts(side: Tokens, tokens: Ints) -> list[str]:
    return side.transcript.texts_at(side.positions.take(tokens))


def written_lines(transcript: Transcript, utterances: Ints) -> list[str]:
    """Each main tier as it was written, on one line and with visible bullets."""
    layout, limit = transcript.layout, _LONGEST_LINE_BYTES
    tiers = [
        tier.strip() if len(tier) <= limit else tier[:limit] + "…".encode()
        for tier in layout.texts(layout.utterance_entries.take(utterances))
    ]
    joined = b"\0".join(tiers).replace(b"\n\t", b" ").replace(b"\n", b" ")
    # Clipping may have cut a character in two.
    return joined.decode(errors="ignore").replace(DELIMITER, "•").split("\0") if tiers else []


def gather_passages(
    columns: Aligned, chosen: Ints, texts: Texts, changes: Changes
) -> list[list[Passage]]:
    """Each pair of files' passages, in file order. `changes` describes the `chosen` columns."""
    return gather(columns, chosen, texts, changes).by_file()


def gather(columns: Aligned, chosen: Ints, texts: Texts, changes: Changes) -> Gathered:
    """For a mode that adds to its passages, or whose changes are not of the type `Change`."""
    if not len(chosen):
        none = np.zeros(0, np.intp)
        return Gathered([], bounds_of(none), ((none, none),) * 2, none, columns.file_bounds * 0)
    left, right = columns.sides
    left_anchors, right_anchors = _anchors(columns, chosen)
    bounds = run_bounds(
        left_anchors.utterances * (len(right.transcript) + 1) + right_anchors.utterances
    )
    firsts = bounds[:-1]
    on_left = _excerpts(left, left_anchors, bounds, texts)
    on_right = _excerpts(right, right_anchors, bounds, texts)
    anchors = left_anchors.anchors.take(firsts), right_anchors.anchors.take(firsts)
    passages = list(
        map(
            Passage,
            *columns.speakers_at(chosen.take(firsts), anchors),
            *(on_left.lines, on_right.lines, on_left.times, on_right.times),
            *(on_left.contexts, on_right.contexts, on_left.chat, on_right.chat),
            slices(list(changes(on_left.places, on_right.places)), bounds),
            strict=True,
        )
    )
    shown = [
        np.where(each.is_shared, each.utterances, NO_TOKEN).take(firsts)
        for each in (left_anchors, right_anchors)
    ]
    _add_parts(columns, passages, shown)
    # By the left file; passages with no place in it come last.
    files = columns.file_bounds.searchsorted(chosen.take(firsts), "right")
    left_utterances = left_anchors.utterances.take(firsts)
    order = np.lexsort(
        (right_anchors.utterances.take(firsts), left_utterances, left_utterances == NO_TOKEN, files)
    )
    file_bounds = chosen.take(firsts).searchsorted(columns.file_bounds)
    return Gathered(passages, bounds, (on_left.spans, on_right.spans), order, file_bounds)


def _add_parts(columns: Aligned, passages: list[Passage], shown: list[Ints]) -> None:
    """`shown` has each side's utterance in each passage."""
    full = where(np.minimum(*columns.tokens) != NO_TOKEN)
    left, right = (
        side.utterances.take(tokens.take(full))
        for side, tokens in zip(columns.sides, columns.tokens, strict=True)
    )
    # Each is a pair of utterances with words opposite each other.
    width = len(columns.sides[1].transcript) + 1
    links = left * width + right
    links = links.take(run_bounds(links)[:-1])
    if len(links) < 2:
        return
    utterances = np.divmod(links, width)
    for here, name in enumerate(("left_parts", "right_parts")):
        side, there = columns.sides[here], utterances[1 - here]
        is_same = gaps(there) == 0
        parts = where(np.append(is_same, False) | np.append(False, is_same))
        if not len(parts):
            continue
        parts = parts[~np.isin(links.take(parts), shown[0] * width + shown[1])]
        # The first passage of the utterance that is split gets them.
        owners = np.full(len(columns.sides[1 - here].transcript) + 1, NO_TOKEN)
        owners[shown[1 - here][::-1]] = np.arange(len(passages))[::-1]
        parts = parts[owners.take(there.take(parts)) != NO_TOKEN]
        own, owning = utterances[here].take(parts), owners.take(there.take(parts))
        lines = side.utterance_lines.take(own).tolist()
        written = list(zip(lines, written_lines(side.transcript, own), strict=True))
        runs = run_bounds(owning)
        for passage, of_passage in zip(
            pick(passages, owning.take(runs[:-1])), slices(written, runs), strict=True
        ):
            setattr(passage, name, (*getattr(passage, name), *of_passage))


def _anchors(columns: Aligned, chosen: Ints) -> tuple[_Anchors, _Anchors]:
    left, right = (each.take(chosen) for each in columns.tokens)
    neighbours = None
    if (np.minimum(left, right) == NO_TOKEN).any():
        # The nearest columns, of the same speakers, that have a token on both sides.
        full = where(np.minimum(*columns.tokens) != NO_TOKEN)
        neighbours = of_tokens(full, full.searchsorted(chosen) + _BEFORE_AND_AFTER, NO_TOKEN)
        neighbours[columns.pair_at.take(neighbours) != columns.pair_at.take(chosen)] = NO_TOKEN
    return _side_anchors(columns, 0, left, right, neighbours), _side_anchors(
        columns, 1, right, left, neighbours
    )


def _side_anchors(
    columns: Aligned, here: int, tokens: Ints, others: Ints, neighbours: Ints | None
) -> _Anchors:
    anchors, is_shared = tokens, tokens != NO_TOKEN
    if neighbours is not None and not is_shared.all():
        there = columns.sides[1 - here].utterances
        exists = neighbours != NO_TOKEN
        in_utterance = exists & (
            there.take(columns.tokens[1 - here].take(neighbours)) == there.take(others)
        )
        # The best neighbour is in the same utterance as the other side's token, and before it.
        goes_back = in_utterance[0] | (exists[0] & ~in_utterance[1])
        nearest = np.where(goes_back, neighbours[0], neighbours[1])
        stand_ins = np.where(nearest == NO_TOKEN, NO_TOKEN, columns.tokens[here].take(nearest))
        anchors = np.where(is_shared, tokens, stand_ins)
        is_shared = is_shared | in_utterance[0] | in_utterance[1]
    return _Anchors(
        tokens, anchors, of_tokens(columns.sides[here].utterances, anchors, NO_TOKEN), is_shared
    )


def _excerpts(side: Tokens, anchors: _Anchors, bounds: Ints, texts: Texts) -> _Excerpts:
    firsts, count = bounds[:-1], len(bounds) - 1
    first = np.minimum.reduceat(anchors.anchors, firsts)
    last = np.maximum.reduceat(anchors.anchors, firsts)
    utterances, is_shown = anchors.utterances.take(firsts), anchors.is_shared.take(firsts)
    following = side.utterance_bounds.searchsorted(first, "right")
    starts = np.maximum(side.utterance_bounds.take(following - 1), first - CONTEXT_WORDS)
    ends = np.minimum(side.utterance_bounds.take(following), last + CONTEXT_WORDS + 1)
    sizes = (ends - starts) * is_shown
    words = texts(side, ranges(starts, sizes))
    times = side.transcript.times_of(utterances[is_shown])
    chat = written_lines(side.transcript, utterances[is_shown])
    if len(times) < count:
        shown_at = is_shown.cumsum() * is_shown
        times, chat = pick([None, *times], shown_at), pick(["", *chat], shown_at)
    return _Excerpts(
        or_none(of_tokens(side.utterance_lines, utterances), utterances == NO_TOKEN),
        times,
        list(map(" ".join, slices(words, np.concatenate(([0], sizes.cumsum()))))),
        chat,
        or_none(anchors.tokens - starts.repeat(gaps(bounds)), anchors.tokens == NO_TOKEN),
        (starts, sizes),
    )
