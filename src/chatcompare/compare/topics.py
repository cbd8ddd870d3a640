"""What ties a figure to its examples. A topic is a string that names the cases behind a figure.

It is a cell of a label table, the name of a count, or any other name that a mode's view knows.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from chatcompare.compare.figures import Figures

if TYPE_CHECKING:
    from chatcompare.arrays import Bools, Ints

Fields = Mapping[str, Any]  # Of a change as a review file has it, or of a row of tokens.parquet.

_MATRIX = "_confusion_matrix"


def cell_topic(table: str, left: str | None, right: str | None = None) -> str:
    return f"{table}\t{left or ''}\t{right or ''}"


def commonest_topics(table: str, rows: Iterable[Fields]) -> list[str]:
    """Of a list that `pool.commonest` made."""
    return [cell_topic(table, row["left"], row["right"]) for row in rows]


def matrix_topics(aggregate: Figures) -> list[str]:
    """The cells of every confusion matrix, commonest first."""
    cells = [
        (-times, cell_topic(key.removesuffix(_MATRIX), left, right))
        for key, matrix in aggregate.items()
        if key.endswith(_MATRIX)
        for left, row in matrix.items()
        for right, times in row.items()
    ]
    return [topic for _, topic in sorted(cells)]


def _cell_of_values(change: Fields) -> Iterator[str]:
    yield cell_topic(change["kind"], change.get("left_value"), change.get("right_value"))


class TokenColumn(NamedTuple):
    """Numbers, or for a column of labels their indices in `labels`."""

    values: Ints
    is_defined: Bools
    labels: list[str]


class TokenCodes(NamedTuple):
    """A code for each token, of which `topic` gives the meaning."""

    codes: Ints
    applies: Bools
    topic: Callable[[int], str]


class TokenTopics(NamedTuple):
    """Finds the cases that are too rare for a sample, or are not listed as differences."""

    columns: tuple[str, ...]  # Those that `codes` reads.
    codes: Callable[[Mapping[str, TokenColumn]], Iterable[TokenCodes]]
    as_change: Callable[[Fields], Fields]  # The fields that the view needs to show a token.


class Topics(NamedTuple):
    listed: Callable[[Figures], Iterable[str]] = matrix_topics  # The most wanted first.
    of_change: Callable[[Fields], Iterable[str]] = _cell_of_values
    in_tokens: TokenTopics | None = None
