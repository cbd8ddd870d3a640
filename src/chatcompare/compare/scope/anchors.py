"""Finds where two sequences of words run together, though either may hold much else."""

from bisect import bisect_left
from math import log2
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.fuzz import partial_ratio_alignment

from chatcompare.arrays import Ints, gaps, run_bounds

_PHRASE_LENGTHS = (3, 2)
# A jump of n words must be paid for by this many matched words for each doubling of n. So a phrase
# that recurs by chance far away is ignored, and a long passage that one side skipped is not.
_WORDS_PER_DOUBLING = 1.5
# Fewer matched words than this, or than half of the shorter side, may well be chance.
_CONVINCING_WORDS = 10
# Unrelated speech has about a fifth of its words in common, in order.
_CONVINCING_SHARE = 0.25
_MAX_SLID_WORDS = 2000
_MIXER = 1_000_003


class Run(NamedTuple):
    """Equal words: where they start on each side, and how many there are."""

    left: int
    right: int
    size: int


def shared_runs(left: Ints, right: Ints) -> list[Run]:
    """The runs of the passage that both have, or none if there is no convincing one."""
    for length in _PHRASE_LENGTHS:
        runs = _best_passage(ordered_runs(left, right, length))
        needed = min(_CONVINCING_WORDS, len(left) / 2, len(right) / 2)
        if runs and sum(run.size for run in runs) >= needed:
            return runs
    return _best_window(left.tolist(), right.tolist())


def _best_window(left: list[int], right: list[int]) -> list[Run]:
    """Where errors leave too few phrases, slide the shorter side along the longer."""
    shorter = min(len(left), len(right))
    found = partial_ratio_alignment(left, right) if 0 < shorter <= _MAX_SLID_WORDS else None
    if found is None:
        return []
    windows = left[found.src_start : found.src_end], right[found.dest_start : found.dest_end]
    runs = [
        Run(found.src_start + each.a, found.dest_start + each.b, each.size)
        for each in Indel.opcodes(*windows).as_matching_blocks()[:-1]
    ]
    return runs if sum(run.size for run in runs) > _CONVINCING_SHARE * shorter else []


def ordered_runs(left: Ints, right: Ints, length: int = _PHRASE_LENGTHS[0]) -> list[Run]:
    """Runs of phrases that each side has once, as many as keep their order."""
    (left_keys, on_left), (right_keys, on_right) = (_once(each, length) for each in (left, right))
    _, lefts, rights = np.intersect1d(
        left_keys, right_keys, assume_unique=True, return_indices=True
    )
    order = on_left.take(lefts).argsort()
    on_left, on_right = on_left.take(lefts).take(order), on_right.take(rights).take(order)
    if (gaps(on_right) < 0).any():
        kept = _longest_increasing(on_right.tolist())
        on_left, on_right = on_left.take(kept), on_right.take(kept)
    if not len(on_left):
        return []
    is_apart = (gaps(on_left) != gaps(on_right)) | (gaps(on_left) > length)
    bounds = run_bounds(np.concatenate(([0], is_apart.cumsum())))
    firsts = bounds[:-1]
    sizes = on_left.take(bounds[1:] - 1) - on_left.take(firsts) + length
    return list(
        map(Run, on_left[firsts].tolist(), on_right[firsts].tolist(), sizes.tolist(), strict=True)
    )


def _once(words: Ints, length: int) -> tuple[Ints, Ints]:
    """A key for each phrase that occurs only once, and where it starts."""
    keys = np.zeros(max(len(words) - length + 1, 0), np.int64)
    for offset in range(length):
        keys = keys * _MIXER + words[offset : offset + len(keys)]
    distinct, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    return distinct[counts == 1], firsts[counts == 1]


def _longest_increasing(values: list[int]) -> list[int]:
    """The indices of a longest increasing subsequence."""
    tails: list[int] = []
    last_of_length = [-1]
    before = []
    for index, value in enumerate(values):
        length = bisect_left(tails, value)
        tails[length : length + 1] = [value]
        last_of_length[length + 1 : length + 2] = [index]
        before.append(last_of_length[length])
    indices = [last_of_length[-1]]
    while before[indices[-1]] >= 0:
        indices.append(before[indices[-1]])
    return indices[::-1]


def _best_passage(runs: list[Run]) -> list[Run]:
    """The neighbouring runs whose words most outweigh the jumps between them."""
    best, best_score = slice(0), 0.0
    first, score = 0, 0.0
    for index, run in enumerate(runs):
        if index:
            before = runs[index - 1]
            jump = abs((run.left - before.left) - (run.right - before.right))
            score -= _WORDS_PER_DOUBLING * log2(1 + jump)
        if score <= 0:
            first, score = index, 0.0
        score += run.size
        if score > best_score:
            best, best_score = slice(first, index + 1), score
    return runs[best]
