"""The figures of `morphotag` that lead to examples."""

from collections.abc import Iterator, Mapping

from chatcompare.compare.figures import Figures
from chatcompare.compare.mode import SIDES
from chatcompare.compare.morphotag.figures import AXES
from chatcompare.compare.topics import (
    Fields,
    TokenCodes,
    TokenColumn,
    TokenTopics,
    Topics,
    cell_topic,
    commonest_topics,
    matrix_topics,
)

_TABLES = ("pos", "relation")


def _listed(aggregate: Figures) -> Iterator[str]:
    yield from (f"{axis}_differing" for axis in AXES if aggregate[f"{axis}_differing"])
    for table in _TABLES:
        yield from commonest_topics(table, aggregate[f"top_{table}_confusions"])
    yield from matrix_topics(aggregate)


def _of_change(change: Fields) -> Iterator[str]:
    for axis in change["differences"]:
        yield f"{axis}_differing"
        if axis in _TABLES:
            yield cell_topic(axis, change["left_analysis"][axis], change["right_analysis"][axis])


def _codes(columns: Mapping[str, TokenColumn]) -> Iterator[TokenCodes]:
    def cells(table: str) -> TokenCodes:
        left, right = (columns[f"{side}_{table}"] for side in SIDES)
        size = len(right.labels)
        return TokenCodes(
            left.values * size + right.values,
            left.is_defined & right.is_defined,
            lambda code: cell_topic(table, left.labels[code // size], right.labels[code % size]),
        )

    def differing(axis: str) -> TokenCodes:
        values, is_defined, _ = columns[axis]
        return TokenCodes(values, is_defined & (values != 0), lambda _: f"{axis}_differing")

    yield from map(cells, _TABLES)
    yield from map(differing, AXES)


def _as_change(token: Fields) -> Fields:
    def analysis(side: str) -> Fields:
        pos, lemma, features, relation, head, state = (
            token[f"{side}_{name}"]
            for name in ("pos", "lemma", "features", "relation", "head", "annotation_state")
        )
        chunks = zip(*((each or "").split("~") for each in (pos, lemma, features)), strict=False)
        mor = "~".join("{}|{}-{}".format(*chunk).removesuffix("-") for chunk in chunks)
        return {"state": state, "mor": mor, "relation": relation, "heads": [head or ""]}

    return {
        "differences": [axis for axis in AXES if token[axis]],
        **{f"{side}_analysis": analysis(side) for side in SIDES},
    }


_COLUMNS = (*(f"{side}_{table}" for side in SIDES for table in _TABLES), *AXES)
TOPICS = Topics(_listed, _of_change, TokenTopics(_COLUMNS, _codes, _as_change))
