"""The cells that the token rows of morphotag and alignment share."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from chatcompare.arrays import Ints, Memo, pick, run_bounds, where
from chatcompare.chat.diagnostics import LINE_BITS
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.csv_text import Cell, cell


class RowFrame:
    """Each column's speakers, utterance, token index and lines."""

    def __init__(self, columns: Columns) -> None:
        left, right = columns.sides

        def of_either(on_left: Ints, on_right: Ints) -> Ints:
            return np.where(
                columns.left == NO_TOKEN,
                of_tokens(on_right, columns.right),
                of_tokens(on_left, columns.left),
            )

        self._places = of_either(left.places, right.places)
        left_lines, right_lines = (
            of_tokens(left.lines, columns.left),
            of_tokens(right.lines, columns.right),
        )
        # What an utterance's rows share is worked out once, for each run of such rows.
        is_first = np.zeros(len(columns) + 1, np.bool_)
        is_first[run_bounds(left_lines << LINE_BITS | right_lines)] = is_first[columns.bounds] = (
            True
        )
        firsts = where(is_first[:-1])
        self._run_at = is_first[:-1].cumsum() - 1
        pairs = pick(columns.pairs, columns.pair_at.take(firsts))
        self._runs = list(
            zip(
                [pair.left for pair in pairs],
                [pair.right for pair in pairs],
                of_either(left.turns, right.turns).take(firsts).tolist(),
                *(
                    [line or None for line in each.take(firsts).tolist()]
                    for each in (left_lines, right_lines)
                ),
                strict=True,
            )
        )
        self._shared = np.array(self._runs, object).reshape(-1, 5).T.copy()
        self._cells = left.transcript.lexicon.table(RowFrame, lambda: Memo[Cell, str](cell))

    def fields(self, piece: slice, *middle: Iterable[object]) -> tuple[Iterable[Any], ...]:
        """The speakers, utterance and token, then `middle`, then the lines."""
        left, right, turns, *lines = self._shared.take(self._run_at[piece], axis=1).tolist()
        return left, right, turns, self._places[piece].tolist(), *middle, *lines

    def csv(self, start: str, piece: slice, *middle: Iterable[str]) -> str:
        run_at = self._run_at[piece]
        runs, known = self._runs[run_at[0] : run_at[-1] + 1], self._cells
        heads = [f"{start},{known[left]},{known[right]},{turn}" for left, right, turn, _, _ in runs]
        tails = [f"{left or ''},{right or ''}\n" for _, _, _, left, right in runs]
        run_at = run_at - run_at[0]
        places = known.each(self._places[piece].tolist())
        rows = zip(pick(heads, run_at), places, *middle, pick(tails, run_at), strict=True)
        return "".join(map(",".join, rows))

    def text_cells(self, texts: Iterable[str | None]) -> list[str]:
        return self._cells.each(texts)
