"""What an alignment of words shows: the passages that differ, and which words changed."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from chatcompare.arrays import Bools, Ints, pick, slices, where
from chatcompare.chat.lexemes import DIGIT_MARKED, SWITCHED
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.compare.passages import Places, gather_passages
from chatcompare.compare.results import Passage
from chatcompare.compare.sides import Side


class WordChange(Struct, gc=False):
    kind: str
    left_at: int | None
    right_at: int | None
    left_text: str | None
    right_text: str | None


class WordEvidence(NamedTuple):
    passages: list[Passage]
    changes: dict[str, int]  # A key is the left word, a tab and the right word.
    switched: list[list[int]]  # For each speaker pair: its `@s` words, and those that differ.


def word_evidence(columns: Columns) -> list[WordEvidence]:
    """For each pair of files."""
    left, right = columns.sides
    left_forms = of_tokens(left.forms, columns.left, NO_TOKEN)
    right_forms = of_tokens(right.forms, columns.right, NO_TOKEN)
    differs = left_forms != right_forms
    chosen = where(differs)
    vocabulary = left.transcript.lexicon.folded.values
    left_texts, right_texts = (
        [None if form == NO_TOKEN else vocabulary[form] for form in forms.take(chosen).tolist()]
        for forms in (left_forms, right_forms)
    )
    changed = list(zip(left_texts, right_texts, strict=True))

    def changes(left_at: Places, right_at: Places) -> list[Struct]:
        kinds = [
            ("substitution" if new else "deletion") if old else "insertion" for old, new in changed
        ]
        return list(map(WordChange, kinds, left_at, right_at, left_texts, right_texts))

    def texts(side: Side, tokens: Ints) -> list[str]:
        return pick(vocabulary, side.forms.take(tokens))

    keys = slices(
        [f"{old or ''}\t{new or ''}" for old, new in changed],
        chosen.searchsorted(columns.file_bounds),
    )
    marked = _marked_at_s(left, columns.left) | _marked_at_s(right, columns.right)
    switched = columns.sums(np.stack((marked, marked & differs))).T.tolist()
    return list(
        map(
            WordEvidence,
            gather_passages(columns, chosen, texts, changes),
            [dict(Counter(each)) if each else {} for each in keys],
            slices(switched, columns.first_pairs),
        )
    )


def _marked_at_s(side: Side, tokens: Ints) -> Bools:
    markers = side.transcript.roles.take(side.positions) & (SWITCHED | DIGIT_MARKED)
    marked: Bools = of_tokens(markers, tokens) == SWITCHED
    return marked
