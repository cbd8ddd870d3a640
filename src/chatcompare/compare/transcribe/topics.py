"""The figures of `transcribe` that lead to examples."""

from collections.abc import Iterator

from chatcompare.compare.figures import Figures
from chatcompare.compare.topics import Fields, Topics, cell_topic, commonest_topics

_EDITS = {"substitution": "substitutions", "deletion": "deletions", "insertion": "insertions"}
_COUNTED = {
    **_EDITS,
    "corrected_form": "corrected_forms",
    "opposite_unintelligible": "opposite_unintelligible",
}
_WRONG_SPEAKERS = "wrong_speakers"


def _listed(aggregate: Figures) -> Iterator[str]:
    for name in _EDITS.values():
        yield from commonest_topics("changes", aggregate[f"top_{name}"])
    yield from (name for name in _COUNTED.values() if aggregate[name])
    yield _WRONG_SPEAKERS


def _of_change(change: Fields) -> Iterator[str]:
    yield _COUNTED.get(change["kind"], _WRONG_SPEAKERS)
    if change["kind"] in _EDITS:
        yield cell_topic("changes", change["left_text"], change["right_text"])


TOPICS = Topics(_listed, _of_change)
