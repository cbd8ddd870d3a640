"""Lays out stretches of words with all their readings, for the solver."""

from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, bounds_of, look_up, ranges, where
from chatcompare.compare.readings.choices import CONTINUED, OPTIONAL, Choices
from chatcompare.compare.readings.words import NO_WORD, Track, Words


class Lattice(NamedTuple):
    """Each stretch is a start node and then a node for each token, as `Choices` orders them."""

    bounds: Ints  # Where each stretch's nodes start, and then their number.
    nodes: Track
    backs: Ints
    others: Ints
    is_inner: Bools
    excess: Ints
    prices: Ints


def node_counts(words: Words, tokens: Ints) -> Ints:
    """How many nodes each token becomes."""
    return look_up(words.table.sizes, words.choices.take(tokens))


def lattice_of(words: Words, tokens: Ints, sizes: Ints) -> Lattice:
    """`sizes` says how many of the `tokens` each stretch has."""
    table: Choices = words.table
    counts = node_counts(words, tokens)
    ends = bounds_of(counts)
    stretches = np.arange(len(sizes) + 1)
    bounds = ends.take(bounds_of(sizes)) + stretches
    firsts = ends[:-1] + stretches[1:].repeat(sizes)
    sources = np.full(bounds[-1], NO_WORD)
    sources[ranges(firsts, counts)] = tokens.repeat(counts)
    nodes = words.track.take(sources)

    choices = words.choices.take(tokens)
    has_choice = where(choices > CONTINUED)
    choices, counts = choices.take(has_choice), counts.take(has_choice)
    at = ranges(firsts.take(has_choice), counts)
    stored = ranges(table.starts(choices), counts)

    def column(usual: int, values: Ints) -> Ints:
        filled = np.full(len(sources), usual)
        filled[at] = values
        return filled

    # What makes the first token of a choice optional, such as a retrace, does so for all of it.
    imposed = words.imposed.take(sources.take(at))
    nodes.forms[at] = look_up(table.forms, stored)
    nodes.flags[at] = look_up(table.flags, stored) | imposed * np.uint8(OPTIONAL)
    nodes.positions[at] += look_up(table.offsets, stored)
    backs = column(1, look_up(table.backs, stored))
    backs[bounds[:-1]] = 0
    return Lattice(
        bounds,
        nodes,
        backs,
        column(0, look_up(table.others, stored)),
        column(0, look_up(table.is_inner, stored)) != 0,
        column(0, look_up(table.excess, stored) * ~imposed),
        column(0, look_up(table.prices, stored)),
    )
