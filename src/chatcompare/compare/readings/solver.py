"""The exact alignment of many pairs of lattices at once.

The table holds *savings*: the cost of deleting the shortest reading of the left and inserting that
of the right, less the least cost. Deleting or inserting then changes nothing, so a row follows
from the one above by a running maximum. Row i of every pair is computed in one step: the pairs
stand side by side, the tallest first, each lifted above those before it so that the running
maximum starts afresh.

An edit costs `edit`, and using an optional word or an unusual reading costs 1, which breaks ties.
"""

from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, bounds_of, gaps, ranges, where
from chatcompare.compare.readings.choices import ENDLESS, OPTIONAL, WILD
from chatcompare.compare.readings.lattice import Lattice
from chatcompare.compare.readings.words import NO_WORD


class Path(NamedTuple):
    """Columns, in order: the pair of lattices, and the node of each side or NO_WORD."""

    pairs: Ints
    left: Ints
    right: Ints


def best_paths(left: Lattice, right: Lattice) -> Path:
    """The left's stretches must be in order of falling size. Only they may hold wild tokens."""
    table = _Table(left, right)
    table.fill()
    return table.trace()


class _Table:
    def __init__(self, left: Lattice, right: Lattice) -> None:
        self.left, self.right = left, right
        self.heights, self.widths = gaps(left.bounds), gaps(right.bounds)
        most_nodes = int((self.heights + self.widths).max())
        self.edit = edit = 4 * most_nodes
        self.lift = lift = 8 * edit * most_nodes

        # A diagonal step saves the weights of both nodes, and one more edit if they are equal.
        is_wild = left.nodes.flags & WILD != 0
        self.left_forms = np.where(is_wild, NO_WORD - 1, left.nodes.forms)
        self.left_weights = self._weights(left) - edit * ~is_wild
        self.left_tolls = self._tolls(left) * (left.backs > 1)
        self.left_tolls[left.bounds[:-1]] = lift
        right_tolls = self._tolls(right)
        self.right_weights = self._weights(right) - right_tolls * (right.backs > 1)
        self.right_weights[right.bounds[:-1]] = -lift
        self.right_before = np.arange(len(right.backs)) - right.backs

        # A running maximum would leak from one reading into the next, so the nodes inside the
        # right's readings are set apart, with the node before their choice.
        self.inner = inner = where(right.is_inner)
        is_first = ~right.is_inner.take(inner - 1)
        readings = is_first.cumsum() - 1
        self.inner_lifts = readings * lift
        self.inner_entries = self.right_before.take(inner[is_first]).take(readings)
        self.inner_tolls = right_tolls.take(inner)

        self.pairs_in_row = (-self.heights).searchsorted(-np.arange(self.heights[0]))
        self.row_starts = bounds_of(right.bounds.take(self.pairs_in_row))
        self.cells = np.empty(self.row_starts[-1], np.int64)

    def _weights(self, lattice: Lattice) -> Ints:
        return np.where(lattice.nodes.flags & OPTIONAL, -1, self.edit)

    def _tolls(self, lattice: Lattice) -> Ints:
        """What it costs to enter each node's reading rather than the shortest."""
        return lattice.excess * self.edit + lattice.prices

    def fill(self) -> None:
        left, cells, starts = self.left, self.cells, self.row_starts.tolist()
        lifts = (np.arange(len(self.widths)) * self.lift).repeat(self.widths)
        lifts[self.inner] -= self.inner_tolls
        cells[: starts[1]] = lifts
        entering = self._by_row(where(left.backs > 1))
        merging = self._by_row(where(left.others != 0))
        endless = self._by_row(where(left.nodes.flags & ENDLESS))
        absorbed = self._absorbed() if endless else lifts
        for row, count in enumerate(self.pairs_in_row.tolist()[1:], 1):
            width = starts[row + 1] - starts[row]
            nodes, widths = left.bounds[:count] + row, self.widths[:count]
            above = cells[starts[row - 1] : starts[row - 1] + width]
            if (pairs := entering.get(row)) is not None:
                at, values = self._earlier_row(pairs, row, left.backs)
                above = above.copy()
                above[at] = values - self.left_tolls.take(nodes[pairs]).repeat(widths[pairs])
            best = above.take(self.right_before[:width])
            best += self.right_weights[:width]
            best += self.left_weights.take(nodes).repeat(widths)
            is_equal = self.left_forms.take(nodes).repeat(widths) == self.right.nodes.forms[:width]
            best[where(is_equal)] += self.edit
            np.maximum(best, above, out=best)
            if (pairs := merging.get(row)) is not None:
                at, values = self._earlier_row(pairs, row, left.others)
                best[at] = np.maximum(best.take(at), values)
            filled = cells[starts[row] : starts[row + 1]]
            self._close(best, filled, self.inner_tolls)
            if (pairs := endless.get(row)) is not None:
                at = ranges(self.right.bounds.take(pairs), widths.take(pairs))
                self._close(filled - absorbed[:width], best, np.zeros_like(self.inner_tolls))
                filled[at] = best.take(at) + absorbed.take(at)

    def _by_row(self, nodes: Ints) -> dict[int, Ints]:
        """For each row that has any of these left nodes, the pairs that they are in."""
        pairs = self.left.bounds.searchsorted(nodes, "right") - 1
        rows = nodes - self.left.bounds.take(pairs)
        order = rows.argsort(kind="stable")
        distinct, firsts = np.unique(rows.take(order), return_index=True)
        return dict(zip(distinct.tolist(), np.split(pairs.take(order), firsts)[1:], strict=True))

    def _earlier_row(self, pairs: Ints, row: int, distances: Ints) -> tuple[Ints, Ints]:
        """These pairs' columns, and their values in the rows that their nodes point back to."""
        widths = self.widths.take(pairs)
        at = ranges(self.right.bounds.take(pairs), widths)
        rows = row - distances.take(self.left.bounds.take(pairs) + row)
        return at, self.cells.take(self.row_starts.take(rows).repeat(widths) + at)

    def _close(self, best: Ints, row: Ints, tolls: Ints) -> None:
        """Fill a row, letting insertions carry the `best` values along each reading."""
        np.maximum.accumulate(best, out=row)
        if len(self.inner) and (count := self.inner.searchsorted(len(row))):
            inner, lifts = self.inner[:count], self.inner_lifts[:count]
            row[inner] = np.maximum(
                np.maximum.accumulate(best.take(inner) + lifts) - lifts,
                row.take(self.inner_entries[:count]) - tolls[:count],
            )

    def _absorbed(self) -> Ints:
        """What is saved when the right's words up to each node are free."""
        right = self.right
        is_required = (right.nodes.flags & OPTIONAL == 0) & (right.backs > 0)
        counts = is_required.cumsum()
        # A later reading starts again from its choice's entry, less its excess, so that all the
        # readings end level. The count goes on from the end of the one before.
        ends = where(right.others)
        firsts = ends - right.others.take(ends) + 1
        steps: Ints = is_required.astype(np.int64)
        steps[firsts] -= counts.take(ends) - counts.take(firsts - 1)
        return (steps * self.edit).cumsum()

    def trace(self) -> Path:
        """Walk back from the last cell of every pair, in step."""
        left, right, cells, starts = self.left, self.right, self.cells, self.row_starts
        has_readings = left.others.any() or right.others.any()
        pairs: Ints = np.arange(len(self.heights))
        rows, columns = self.heights - 1, right.bounds[1:] - 1
        firsts, steps = left.bounds[:-1], []
        while len(pairs):
            nodes, here = firsts + rows, starts.take(rows) + columns
            values = cells.take(here)
            up, back = left.backs.take(nodes), right.backs.take(columns)
            above = starts.take(rows - up) + columns
            wanted = values + self.left_tolls.take(nodes)
            saved = self.left_weights.take(nodes) + self.right_weights.take(columns)
            saved += self.edit * (self.left_forms.take(nodes) == right.nodes.forms.take(columns))
            goes_up = cells.take(above) == wanted
            is_diagonal = cells.take(above - back) + saved == wanted
            has_left, has_right = is_diagonal | goes_up, is_diagonal | ~goes_up
            if has_readings:
                other_row, other_column = left.others.take(nodes), right.others.take(columns)
                other_row *= cells.take(starts.take(rows - other_row) + columns) == values
                other_column *= cells.take(here - other_column) == values
                stays = (other_row | other_column) == 0
                has_left &= stays
                has_right &= stays
                rows, moved = rows - other_row, other_column * (other_row == 0)
            else:
                moved = np.zeros_like(columns)
            steps.append((pairs, nodes, columns, has_left, has_right))
            rows, columns = rows - up * has_left, columns - back * has_right - moved
            if not (is_going := rows | right.backs.take(columns)).all():
                going = where(is_going)
                pairs, firsts, rows, columns = (
                    each.take(going) for each in (pairs, firsts, rows, columns)
                )
        return self._path(*(np.concatenate(each)[::-1] for each in zip(*steps, strict=True)))

    def _path(
        self, pairs: Ints, nodes: Ints, columns: Ints, has_left: Ints, has_right: Ints
    ) -> Path:
        left_flags = self.left.nodes.flags.take(nodes)
        is_required = (has_left & (left_flags & OPTIONAL == 0)) | (
            has_right & (self.right.nodes.flags.take(columns) & OPTIONAL == 0)
        )
        has_left = has_left | (left_flags & ENDLESS != 0)
        kept = where(is_required)
        kept = kept.take(pairs.take(kept).argsort(kind="stable"))
        return Path(
            pairs.take(kept),
            np.where(has_left, nodes, NO_WORD).take(kept),
            np.where(has_right, columns, NO_WORD).take(kept),
        )
