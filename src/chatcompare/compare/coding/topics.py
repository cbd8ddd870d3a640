"""The figures of `coding` that lead to examples."""

from collections.abc import Iterator

from chatcompare.compare.figures import Figures
from chatcompare.compare.mode import SIDES
from chatcompare.compare.topics import Fields, Topics, cell_topic, matrix_topics

_WORDS = "word_disagreements"
_DISFLUENT = tuple(f"{side}_only_disfluent_words" for side in SIDES)


def _listed(aggregate: Figures) -> list[str]:
    return [*filter(aggregate.get, (_WORDS, *_DISFLUENT)), *matrix_topics(aggregate)]


def _of_change(change: Fields) -> Iterator[str]:
    match change["kind"]:
        case "substitution" | "deletion" | "insertion":
            yield _WORDS
        case "disfluent_word":
            yield _DISFLUENT[change["left_text"] is None]
        case table:
            yield cell_topic(table, change.get("left_value"), change.get("right_value"))


TOPICS = Topics(_listed, _of_change)
