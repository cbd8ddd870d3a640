"""Edit distances and alignments of integer sequences, in linear memory."""

from array import array
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cdist

from chatcompare.arrays import Bools, Ints, bounds_of

# "equal", "replace", "delete" or "insert", then where it starts and ends on each side.
Opcode = tuple[str, int, int, int, int]
Symbols = str | array  # type: ignore[type-arg]


def symbols(left: Ints, right: Ints) -> tuple[Symbols, Symbols]:
    """The sequences in the form that rapidfuzz reads fastest: as text, if the numbers allow."""
    packed = [each.astype("<u4").tobytes() for each in (left, right)]
    try:
        return packed[0].decode("utf-32-le", "surrogatepass"), packed[1].decode(
            "utf-32-le", "surrogatepass"
        )
    except UnicodeDecodeError:
        return array("I", packed[0]), array("I", packed[1])


def opcodes(left: Symbols, right: Symbols, at_least: int = 0) -> list[Opcode]:
    """One minimal edit alignment. A lower bound on its cost narrows the search."""
    if left == right:
        return [("equal", 0, len(left), 0, len(right))]
    found: list[Opcode] = Levenshtein.opcodes(left, right, score_hint=at_least + 1).as_list()
    return found


def distance(left: Symbols, right: Symbols) -> int:
    return Levenshtein.distance(left, right, score_hint=1)


def all_distances(left: list[Symbols], right: list[Symbols]) -> Ints:
    return cdist(left, right, scorer=Levenshtein.distance, dtype=np.int64)


def all_common_lengths(left: list[Symbols], right: list[Symbols]) -> Ints:
    return cdist(left, right, scorer=LCSseq.similarity, dtype=np.int64)


def common_subsequence_length(left: Symbols, right: Symbols, at_least: int) -> int:
    return LCSseq.similarity(left, right, score_cutoff=at_least)


def columns(
    left: Ints, right: Ints, left_bounds: Ints, right_bounds: Ints
) -> tuple[Bools, Bools, Ints]:
    """A minimal alignment of each pair of spans.

    For each column, whether it has a left and a right item; and where each span's columns start.
    """
    texts = symbols(left, right)
    operations: list[tuple[Any, ...]] = []
    counts = []
    compared = 1
    for (left_start, left_end), (right_start, right_end) in zip(
        pairwise(left_bounds.tolist()), pairwise(right_bounds.tolist()), strict=True
    ):
        one, other = texts[0][left_start:left_end], texts[1][right_start:right_end]
        # The search starts in a band a little wider than the earlier spans needed.
        expected = min(1.3 * len(operations) / compared, 1 / 3) * len(one)
        hint = max(abs(len(one) - len(other)), int(expected)) + 1
        found = [] if one == other else Levenshtein.editops(one, other, score_hint=hint).as_list()
        compared += len(one) * bool(found)
        operations += found
        counts.append(len(found))
    # The three tags are told apart by their first letters.
    tags = np.array(list(map(itemgetter(0), operations)), "U1")
    is_insertion = tags == "i"
    insertions_before = bounds_of(is_insertion)
    places = np.fromiter(map(itemgetter(1), operations), np.intp, len(operations))
    places += left_bounds[:-1].repeat(counts) + insertions_before[:-1]
    bounds = left_bounds + insertions_before.take(bounds_of(np.array(counts, np.intp)))
    has_left, has_right = np.ones((2, bounds[-1]), np.bool_)
    has_left[places[is_insertion]] = has_right[places[tags == "d"]] = False
    return has_left, has_right, bounds
