"""The cells that the token rows of morphotag and alignment share."""

from collections.abc import Iterable

import numpy as np

from chatcompare.arrays import Ints, Memo, gaps, or_none, pick, run_bounds
from chatcompare.chat.lexicon import Lexicon
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.csv_text import cell, cells


class RowFrame:
    """Each column's speakers, utterance, token index and lines."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        left, right = columns.sides

        def of_either(on_left: Ints, on_right: Ints) -> Ints:
            return np.where(
                columns.left == NO_TOKEN,
                of_tokens(on_right, columns.right),
                of_tokens(on_left, columns.left),
            )

        self._turns = of_either(left.turns, right.turns)
        self._places = of_either(left.places, right.places)
        self._left_lines = of_tokens(left.lines, columns.left)
        self._right_lines = of_tokens(right.lines, columns.right)
        self._numerals = left.transcript.lexicon.table(RowFrame, lambda: Memo[int, str](str))

    def first_fields(
        self, piece: slice
    ) -> tuple[list[str | None], list[str | None], list[int], list[int]]:
        pairs, pair_at = self._columns.pairs, self._columns.pair_at[piece]
        speakers = np.array(pairs, object).take(pair_at, 0).T.tolist()
        return speakers[0], speakers[1], self._turns[piece].tolist(), self._places[piece].tolist()

    def last_fields(self, piece: slice) -> tuple[list[int | None], list[int | None]]:
        left, right = self._left_lines[piece], self._right_lines[piece]
        return or_none(left, left == 0), or_none(right, right == 0)

    def csv(self, start: str, piece: slice, *middle: Iterable[str]) -> str:
        """Whole rows. The cells that an utterance's rows share are formatted once."""
        left_lines, right_lines = self._left_lines[piece], self._right_lines[piece]
        bounds = run_bounds(left_lines << 32 | right_lines)
        firsts = bounds[:-1]
        run_at = np.arange(len(firsts)).repeat(gaps(bounds))
        starts = [f"{start},{cells(pair)}," for pair in self._columns.pairs]
        of_runs = zip(
            pick(starts, self._columns.pair_at[piece].take(firsts)),
            self._turns[piece].take(firsts).tolist(),
            strict=True,
        )
        heads = [f"{speakers}{turn}" for speakers, turn in of_runs]
        lines = zip(
            left_lines.take(firsts).tolist(), right_lines.take(firsts).tolist(), strict=True
        )
        tails = [f"{left or ''},{right or ''}\n" for left, right in lines]
        places = self._numerals.each(self._places[piece].tolist())
        rows = zip(pick(heads, run_at), places, *middle, pick(tails, run_at), strict=True)
        return "".join(map(",".join, rows))


def text_cells(lexicon: Lexicon, texts: list[str] | list[str | None]) -> list[str]:
    return lexicon.table(text_cells, lambda: Memo[str | None, str](cell)).each(texts)
