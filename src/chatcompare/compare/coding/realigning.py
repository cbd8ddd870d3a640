"""Finds the shared words that an alignment with the fewest edits has no use for.

Such an alignment leaves out a filler that both sides have. It also saves edits by setting retraced
words against the plain words of an inserted utterance, and so misses the words that follow them.
"""

import numpy as np

from chatcompare.arrays import Ints, bounds_of, gaps, ranges, where
from chatcompare.compare import edits
from chatcompare.compare.coding.tokens import DISFLUENT, EDGE, Pairs, SideTokens

_REACH = 4  # How far from a difference a shared word may have been matched wrongly.
_FORM_BITS = 32

Sides = tuple[SideTokens, SideTokens]


def with_more_words(sides: Sides, anchors: Pairs) -> Pairs:
    """`anchors` are the shared tokens and the edges."""
    anchors = _realigned(sides, anchors, anchors)
    is_gap = (gaps(anchors[0]) > 1) | (gaps(anchors[1]) > 1)
    before = np.pad(bounds_of(is_gap), _REACH, "edge")
    is_firm = before[2 * _REACH :] == before[: -2 * _REACH]
    # Whether a word is firm must not depend on another file.
    is_edge = sides[0].types.take(anchors[0]) == EDGE
    edges = where(is_edge)
    near = np.unique((edges[:, None] + np.arange(-_REACH, _REACH + 1)).clip(0, edges[-1]))
    is_firm[near] = is_edge.take(near)
    return _realigned(sides, anchors, anchors[:, is_firm])


def _realigned(sides: Sides, anchors: Pairs, firm: Pairs) -> Pairs:
    """Align all that is said in the windows between `firm` anchors, and keep what is better."""
    windows = _promising(sides, anchors, firm)
    if not len(windows):
        return anchors
    starts = firm[:, windows] + 1
    sizes = firm[:, windows + 1] - starts
    found = _equal_words(sides, starts, sizes)
    old = _in_windows(anchors, starts[0], sizes[0])
    ends = starts - 1, starts + sizes
    shared, edited, mixed = np.subtract(
        _scores(sides, found, *ends), _scores(sides, anchors[:, old], *ends)
    )
    # The edits that the old alignment saved by taking disfluent words for fluent ones may be lost.
    is_better = (shared > 0) & (edited + mixed.clip(max=0) <= 0)
    better = starts[0, is_better], sizes[0, is_better]
    kept = np.delete(anchors, _in_windows(anchors, *better), axis=1)
    return np.sort(np.hstack((kept, found[:, _in_windows(found, *better)])), kind="stable")


def _equal_words(sides: Sides, starts: Pairs, sizes: Pairs) -> Pairs:
    """By a plain alignment of each window, in which disfluent words are like any other."""
    tokens, bounds = [], []
    for k, side in enumerate(sides):
        inside = ranges(starts[k], sizes[k])
        tokens.append(inside[side.types.take(inside) <= DISFLUENT])
        bounds.append(np.append(tokens[k].searchsorted(starts[k]), len(tokens[k])))
    left, right = sides[0].forms.take(tokens[0]), sides[1].forms.take(tokens[1])
    has_left, has_right, _ = edits.columns(left, right, bounds[0], bounds[1])
    one, other = where(has_right[has_left]), where(has_left[has_right])
    is_equal = left.take(one) == right.take(other)
    return np.stack((tokens[0].take(one[is_equal]), tokens[1].take(other[is_equal])))


def _promising(sides: Sides, anchors: Pairs, firm: Pairs) -> Ints:
    """The windows that have a disfluent word, and in which both sides have one word left over."""
    keys, disfluent = [], []
    for k, side in enumerate(sides):
        is_free = side.types <= DISFLUENT
        is_free[anchors[k]] = False
        tokens = where(is_free)
        keys.append((firm[k].searchsorted(tokens) - 1 << _FORM_BITS) + side.forms.take(tokens))
        disfluent.append(firm[k].searchsorted(where(side.types == DISFLUENT)) - 1)
    return np.intersect1d(np.intersect1d(*keys) >> _FORM_BITS, np.concatenate(disfluent))


def _in_windows(pairs: Pairs, starts: Ints, sizes: Ints) -> Ints:
    firsts = pairs[0].searchsorted(starts)
    return ranges(firsts, pairs[0].searchsorted(starts + sizes) - firsts)


def _scores(sides: Sides, pairs: Pairs, before: Pairs, after: Pairs) -> list[Ints]:
    """For each window: shared words, edits of fluent words, and words fluent on one side only."""
    firsts, seconds = (np.sort(np.hstack((pairs, ends)), kind="stable") for ends in (before, after))
    between = np.maximum(*(sides[k].fluent_between(firsts[k], seconds[k]) for k in (0, 1)))
    is_mixed = sides[0].types.take(firsts[0]) != sides[1].types.take(firsts[1])
    bounds = np.append(firsts[0].searchsorted(before[0]), firsts.shape[1])
    return [gaps(bounds), *(gaps(bounds_of(each).take(bounds)) for each in (between, is_mixed))]
