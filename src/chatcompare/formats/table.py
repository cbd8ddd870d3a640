"""Files with a record on each line, read a column at a time."""

import re
from collections.abc import Sequence
from math import nan

import numpy as np
from numpy.typing import NDArray

from chatcompare.arrays import where
from chatcompare.errors import InputError
from chatcompare.formats.recording import MAX_SECONDS, SourceFile

_LINE_END = "\0"  # No source's text holds one.
# No format has so many. The bound keeps one long line from widening every row.
_MAX_COLUMNS = 32
_NIST_COMMENT = re.compile(r"^[^\S\n]*;;.*", re.MULTILINE)


class Table:
    """Rows of fields. Blank lines are skipped, and a short row is filled with empty fields."""

    def __init__(
        self, source: SourceFile, text: str, separator: str | None = None, first_line: int = 1
    ) -> None:
        self._source = source
        self._lines: Sequence[int]
        text = text.rstrip()
        # Where all rows are alike, one split reads them all.
        joint = separator or " "
        self._fields = f"{text}\n".replace("\n", f"{joint}{_LINE_END}{joint}").split(separator)
        if separator:
            self._fields.pop()
        self.width = self._fields.index(_LINE_END)
        rows = text.count("\n") + 1
        ends = self._fields[self.width :: self.width + 1]
        if self.width > 1 and len(ends) == rows == ends.count(_LINE_END):
            self._lines = range(first_line, first_line + rows)
            self._sizes = np.full(rows, self.width)
        else:
            self._read_uneven(text, separator, first_line)

    def _read_uneven(self, text: str, separator: str | None, first_line: int) -> None:
        lines = enumerate(text.split("\n"), first_line)
        rows = {number: line.split(separator) for number, line in lines if line.strip()}
        self._lines = list(rows)
        self._sizes = np.fromiter(map(len, rows.values()), int, len(rows))
        self.width = min(int(self._sizes.max(initial=0)), _MAX_COLUMNS)
        padding = [""] * self.width
        self._fields = []
        for row in rows.values():
            self._fields += [*row, *padding][: self.width]
            self._fields.append(_LINE_END)

    def __len__(self) -> int:
        return len(self._lines)

    def column(self, index: int | None) -> list[str]:
        if index is None or index >= self.width:
            return [""] * len(self)
        return self._fields[index :: self.width + 1]

    def line(self, row: int) -> int:
        return self._lines[row]

    def error(self, row: int, cause: str) -> InputError:
        return self._source.error(self._lines[row], cause)

    def check_sizes(self, least: int, most: int, layout: str) -> None:
        for row in where((self._sizes < least) | (self._sizes > most))[:1].tolist():
            problem = "too few" if self._sizes[row] < least else "too many"
            raise self.error(row, f"{problem} fields: a line is {layout}")

    def seconds(
        self, column: list[str], what: str, absent: tuple[str, ...] = (), least: int = 0
    ) -> NDArray[np.float64]:
        """A column's times. One that is written as in `absent` is NaN."""
        try:
            values = np.fromiter(map(float, column), float, len(column))
        except ValueError:
            known = {text: number_or_nan(text) for text in set(column)}
            values = np.fromiter(map(known.__getitem__, column), float, len(column))
        for row in where(~((values >= least) & (values <= MAX_SECONDS))).tolist():
            if column[row].strip() not in absent:
                raise self.error(row, bad_time(what, column[row]))
        return values


def nist_text(source: SourceFile) -> str:
    """The text of a CTM, STM or RTTM file, with its comment lines blank."""
    text = source.text()
    # Files that were joined with `cat` keep their byte-order marks.
    text = text.replace("\ufeff", "")
    return _NIST_COMMENT.sub("", text) if ";;" in text else text


def bad_time(what: str, written: str) -> str:
    return f"the {what} {written[:40]!r} is not a number of seconds from 0 to {MAX_SECONDS:,}"


def number_or_nan(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return nan
