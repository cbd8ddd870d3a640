"""The one-to-one assignment of speakers that leaves the fewest edits.

Each cell starts as a lower bound. The assignment is solved, its cells are counted exactly, and that
is repeated until it has only exact cells. Usually once is enough.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import lap
import numpy as np

from chatcompare.arrays import Bools, Ints, count_values, gaps, ranges, where
from chatcompare.compare import edits
from chatcompare.compare.sides import Side

_LONG_SPEECH = 200  # Words of two speakers together.
_MOST_CELLS, _MOST_CELLS_A_SPEAKER = 400, 3

Cell = tuple[int, int]  # The numbers of a left and a right speaker.


class Candidates(NamedTuple):
    """The speakers of a pair of files that are still to be paired, in order of first speech."""

    number: int  # Of the pair of files.
    left: list[int]
    right: list[int]
    has_same_code: Bools


class Lengths(NamedTuple):
    """For each speaker, counts of words."""

    shortest: Ints  # In their shortest reading, which is what they cost with no partner.
    usual: Ints  # The side's tokens, optional ones included.
    firm: Ints  # That are in every reading.
    slack: Ints  # The most that other readings can put in place of the side's tokens.


class Costs:
    """The edits between speakers, and bounds on them, where the tokens have one reading."""

    def __init__(self, left: Side, right: Side) -> None:
        self.sides = left, right

    @cached_property
    def lengths(self) -> tuple[Lengths, ...]:
        sizes = (gaps(side.bounds) for side in self.sides)
        return tuple(Lengths(each, each, each, np.zeros_like(each)) for each in sizes)

    def exact(self, cells: list[Cell]) -> list[int]:
        return [edits.distance(self._text(0, one), self._text(1, other)) for one, other in cells]

    def rough_bounds(self, file: Candidates) -> Ints:
        """From the words that each two speakers share, in any order."""
        (left, right), counts = self.sides, self._scratch
        speakers = np.array(file.right)
        sizes = gaps(right.bounds).take(speakers)
        keys = right.forms.take(ranges(right.bounds.take(speakers), sizes))
        keys, times = count_values(keys + (np.arange(len(sizes)) * len(counts)).repeat(sizes))
        owners, forms = np.divmod(keys, len(counts))
        shared = np.empty((len(file.left), len(file.right)), np.int64)
        for row, speaker in enumerate(file.left):
            own = left.forms[left.bounds[speaker] : left.bounds[speaker + 1]]
            np.add.at(counts, own, 1)
            shared[row] = np.bincount(owners, np.minimum(counts.take(forms), times), len(sizes))
            counts[own] = 0
        return self._unmatched(file, shared)

    def close_bounds(self, file: Candidates) -> tuple[Ints, Bools]:
        """From the edits between the tokens as they stand; and where those are exact."""
        both = file.left, file.right
        texts = [[self._text(at, each) for each in both[at]] for at in (0, 1)]

        def summed(count: Callable[[Lengths], Ints]) -> Ints:
            left, right = map(count, self.lengths)
            return np.add.outer(left.take(file.left), right.take(file.right))

        # Each word that a reading adds, drops or changes can save one edit at most.
        savings = summed(lambda each: each.usual - each.firm + each.slack)
        distances = edits.all_distances(*texts)
        if not savings.any():
            return distances, savings == 0
        bounds = np.maximum(
            distances - savings, self._unmatched(file, edits.all_common_lengths(*texts))
        )
        # On long speech those bounds are too loose to rule much out, and each exact count is dear.
        # There the usual readings stand in, as if each word that could be left out were.
        sizes, shortest = summed(lambda each: each.usual), summed(lambda each: each.shortest)
        estimates = np.maximum(bounds, distances - (sizes - shortest))
        return np.where(sizes > _LONG_SPEECH, estimates, bounds), savings == 0

    def _unmatched(self, file: Candidates, most_matches: Ints) -> Ints:
        """Each word of either side that finds no match is an edit."""
        left = Lengths(*(each.take(file.left)[:, None] for each in self.lengths[0]))
        right = Lengths(*(each.take(file.right) for each in self.lengths[1]))
        of_firm = np.maximum(left.firm - right.slack, right.firm - left.slack) - most_matches
        of_all = np.maximum(
            left.shortest - right.usual - right.slack, right.shortest - left.usual - left.slack
        )
        bounds: Ints = np.maximum(np.maximum(of_firm, of_all), 0)
        return bounds

    @cached_property
    def _scratch(self) -> Ints:
        return np.zeros(len(self.sides[0].transcript.lexicon.folded.values), np.intp)

    @cached_property
    def _symbols(self) -> tuple[edits.Symbols, edits.Symbols]:
        return edits.symbols(self.sides[0].forms, self.sides[1].forms)

    def _text(self, side: int, speaker: int) -> edits.Symbols:
        bounds = self.sides[side].bounds
        return self._symbols[side][bounds[speaker] : bounds[speaker + 1]]


def best_assignment(gains: Ints, has_same_code: Bools) -> tuple[Ints, Ints]:
    """The rows and columns of largest total. A tie goes to equal codes, then to equal places."""
    pairs = min(gains.shape)
    apart = np.subtract.outer(*map(np.arange, gains.shape)) ** 2
    weights = (gains * (pairs + 1) + has_same_code) * (pairs * float(apart.max()) + 1) - apart
    costs = weights.max() - weights
    # The solver takes a million for infinity. Scaling by a power of two loses no precision.
    _, columns, _ = lap.lapjv(np.ldexp(costs, -np.frexp(costs.max())[1]), extend_cost=True)
    rows = where(columns >= 0)
    return rows, columns.take(rows)


def fewest_edits(costs: Costs, files: list[Candidates]) -> list[dict[int, int]]:
    """For each pair of files, each left speaker's partner."""
    searches = [_Search(costs, file) for file in files]
    _run(costs, searches)
    return [dict(search.cells(*search.chosen)) for search in searches]


def edits_if_under(
    costs: Costs, files: list[Candidates], limits: Sequence[int]
) -> list[int | None]:
    """For each pair of files, the fewest edits of any assignment, if they are under its limit."""
    searches = [_Search(costs, file, limit) for file, limit in zip(files, limits, strict=True)]
    _run(costs, searches)
    return [each.total if each.total < each.limit else None for each in searches]


class _Search:
    def __init__(self, costs: Costs, file: Candidates, limit: float = np.inf) -> None:
        self._costs, self._file, self.limit = costs, file, limit
        left, right = costs.lengths
        alone = left.shortest.take(file.left), right.shortest.take(file.right)
        self._apart, self._all_apart = np.add.outer(*alone), int(alone[0].sum() + alone[1].sum())
        self._is_settled = self._apart.size == 1 and limit == np.inf
        self.chosen: tuple[Ints, Ints] = np.zeros(1, np.intp), np.zeros(1, np.intp)
        if not self._is_settled:
            self.edits = costs.rough_bounds(file)
            self.is_exact = np.zeros(self.edits.shape, np.bool_)
        self._round = self._counted = self.total = 0

    def cells(self, rows: Ints, columns: Ints) -> list[Cell]:
        left, right = self._file.left, self._file.right
        return [(left[i], right[j]) for i, j in zip(rows.tolist(), columns.tolist(), strict=True)]

    def wanted(self) -> tuple[Ints, Ints] | None:
        """The cells to count exactly next, or None if the search is over."""
        if self._is_settled or not self._choose():
            return None
        self._round += 1
        if self._round == 2:
            bounds, is_exact = self._costs.close_bounds(self._file)
            self.edits = np.where(self.is_exact, self.edits, np.maximum(self.edits, bounds))
            self.is_exact |= is_exact
            if not self._choose():
                return None
        if self._counted > max(_MOST_CELLS, _MOST_CELLS_A_SPEAKER * max(self.edits.shape)):
            # Only many speakers of unrelated texts get here. The best of the counted cells stands.
            self.edits = np.where(self.is_exact, self.edits, self._apart)
            self._choose()
            return None
        is_wanted = np.zeros_like(self.is_exact)
        is_wanted[self.chosen] = True
        if self._round > 3:
            # Taking ever more of each row's best cells bounds the number of rounds.
            ranked = (self.edits - self._apart).argsort(1)[:, : 1 << self._round - 3]
            np.put_along_axis(is_wanted, ranked, True, 1)
        rows, columns = (is_wanted & ~self.is_exact).nonzero()
        self._counted += len(rows)
        return rows, columns

    def _choose(self) -> bool:
        """Solve on what is known. True if the answer is still in doubt."""
        gains = self._apart - self.edits
        self.chosen = best_assignment(gains, self._file.has_same_code)
        self.total = self._all_apart - int(gains[self.chosen].sum())
        return self.total < self.limit and not self.is_exact[self.chosen].all()


def _run(costs: Costs, searches: list[_Search]) -> None:
    """Every file's cells are counted in one call, which shares out its fixed cost."""
    while asked := [(each, wanted) for each in searches if (wanted := each.wanted())]:
        counts = iter(costs.exact([cell for each, at in asked for cell in each.cells(*at)]))
        for search, at in asked:
            search.edits[at] = [next(counts) for _ in at[0]]
            search.is_exact[at] = True
        searches = [each for each, _ in asked]
