"""Gathers differing columns into passages, each with its lines, times and context."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from chatcompare.arrays import Bools, Ints, gaps, pick, ranges, run_bounds, slices, where
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.compare.results import Passage
from chatcompare.compare.sides import Side

CONTEXT_WORDS = 12

Texts = Callable[[Side, Ints], list[str]]
Places = list[int | None]


class _Excerpts(NamedTuple):
    lines: list[int | None]
    times: list[tuple[int, int] | None]
    contexts: list[str]
    places: Places  # For each column, its token's index in the context.


def written_texts(side: Side, tokens: Ints) -> list[str]:
    return side.transcript.texts_at(side.positions.take(tokens))


def gather_passages(
    columns: Columns, chosen: Ints, texts: Texts, changes: Callable[[Places, Places], list[Struct]]
) -> list[Passage]:
    """Passages for the `chosen` columns, in file order. `changes` describes those columns."""
    if not len(chosen):
        return []
    left, right = columns.sides
    left_anchors, right_anchors = _anchors(columns, chosen)
    left_utterances = of_tokens(left.utterances, left_anchors, NO_TOKEN)
    right_utterances = of_tokens(right.utterances, right_anchors, NO_TOKEN)
    bounds = run_bounds(left_utterances * (len(right.transcript) + 1) + right_utterances)
    firsts = bounds[:-1]
    no_left, no_right = _without_counterpart(columns, chosen.take(firsts))
    on_left = _excerpts(left, left_anchors, columns.left.take(chosen), bounds, texts, no_left)
    on_right = _excerpts(right, right_anchors, columns.right.take(chosen), bounds, texts, no_right)
    pairs = pick(columns.pairs, columns.pair_at.take(chosen.take(firsts)))
    passages = list(
        map(
            Passage,
            *zip(*pairs, strict=True),
            *(on_left.lines, on_right.lines, on_left.times, on_right.times),
            *(on_left.contexts, on_right.contexts),
            slices(changes(on_left.places, on_right.places), bounds),
        )
    )
    return pick(passages, _file_order(left_utterances.take(firsts), right_utterances.take(firsts)))


def _anchors(columns: Columns, chosen: Ints) -> tuple[Ints, Ints]:
    """Each column's tokens. For a missing one, the other side's token in the same utterance."""
    tokens = [each.take(chosen) for each in columns.tokens]
    if min(tokens[0].min(), tokens[1].min()) != NO_TOKEN:
        return tokens[0], tokens[1]
    full = where((columns.left != NO_TOKEN) & (columns.right != NO_TOKEN))
    after = full.searchsorted(chosen)
    neighbours = [of_tokens(full, index, NO_TOKEN) for index in (after - 1, after)]
    anchors = []
    for here, there in ((0, 1), (1, 0)):
        utterances = columns.sides[there].utterances
        own = of_tokens(utterances, tokens[there], NO_TOKEN)
        found = np.full(len(chosen), NO_TOKEN)
        # Later choices are better: a neighbour of the same speaker, then of the same utterance.
        for needs_same_utterance in (False, True):
            for neighbour in reversed(neighbours):
                fits = (neighbour != NO_TOKEN) & (
                    columns.pair_at[neighbour] == columns.pair_at[chosen]
                )
                if needs_same_utterance:
                    fits &= of_tokens(utterances, columns.tokens[there][neighbour], NO_TOKEN) == own
                found[fits] = columns.tokens[here][neighbour[fits]]
        anchors.append(np.where(tokens[here] == NO_TOKEN, found, tokens[here]))
    return anchors[0], anchors[1]


def _without_counterpart(columns: Columns, chosen: Ints) -> tuple[Bools, Bools]:
    """For each side, whether it has nothing of the utterance that the other has in a column."""
    lacking = []
    for here, there in ((0, 1), (1, 0)):
        other = columns.sides[there]
        utterances = of_tokens(other.utterances, columns.tokens[there], NO_TOKEN)
        is_shared = np.zeros(len(other.transcript) + 1, np.bool_)
        is_shared[utterances[columns.tokens[here] != NO_TOKEN]] = True
        is_shared[NO_TOKEN] = True
        lacking.append(~is_shared.take(utterances.take(chosen)))
    return lacking[0], lacking[1]


def _excerpts(
    side: Side, anchors: Ints, tokens: Ints, bounds: Ints, texts: Texts, lacking: Bools
) -> _Excerpts:
    """Where this side is `lacking`, there is only the line of the nearest utterance."""
    first = np.minimum.reduceat(anchors, bounds[:-1])
    last = np.maximum.reduceat(anchors, bounds[:-1])
    utterances = of_tokens(side.utterances, first, NO_TOKEN)
    starts = first - np.minimum(of_tokens(side.places, first), CONTEXT_WORDS)
    lengths = np.bincount(side.utterances, minlength=len(side.transcript) + 1).take(utterances)
    ends = last + np.minimum(lengths - of_tokens(side.places, last), CONTEXT_WORDS + 1)
    sizes = np.where(lacking, 0, ends - starts)
    words = texts(side, ranges(starts, sizes))
    places = (tokens - starts.repeat(gaps(bounds))).astype(object)
    places[tokens == NO_TOKEN] = None
    return _Excerpts(
        [line or None for line in of_tokens(side.transcript.lines, utterances).tolist()],
        side.transcript.times_of(np.where(lacking, NO_TOKEN, utterances)),
        list(map(" ".join, slices(words, np.concatenate(([0], sizes.cumsum()))))),
        places.tolist(),
    )


def _file_order(left_utterances: Ints, right_utterances: Ints) -> Ints:
    """By the left file; passages with no place in it come last."""
    return np.lexsort((right_utterances, left_utterances, left_utterances == NO_TOKEN))
