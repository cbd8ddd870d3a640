"""What an alignment of words shows: the passages that differ, and which words changed."""

from collections import Counter
from typing import NamedTuple

from chatcompare.arrays import Bools, Ints, pick, slices, where
from chatcompare.chat.lexemes import DIGIT_MARKED, SWITCHED
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.compare.passages import Places, gather_passages
from chatcompare.compare.results import Change, Passage
from chatcompare.compare.sides import Side


class WordEvidence(NamedTuple):
    passages: list[Passage]
    changes: dict[str, int]  # A key is the left word, a tab and the right word.
    switched: list[dict[str, int]]  # For each speaker pair, the counts of its `@s` words.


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

    def changes(left_at: Places, right_at: Places) -> list[Change]:
        kinds = [
            ("substitution" if new else "deletion") if old else "insertion" for old, new in changed
        ]
        return list(map(Change, kinds, left_at, right_at, left_texts, right_texts))

    def texts(side: Side, tokens: Ints) -> list[str]:
        return pick(vocabulary, side.forms.take(tokens))

    keys = slices(
        [f"{old or ''}\t{new or ''}" for old, new in changed],
        chosen.searchsorted(columns.file_bounds),
    )
    marked = _marked_at_s(left, columns.left) | _marked_at_s(right, columns.right)
    switched = columns.counts(
        {"code_switched_words": marked, "code_switched_numerator": marked & differs}
    )
    return list(
        map(
            WordEvidence,
            gather_passages(columns, chosen, texts, changes),
            [dict(Counter(each)) if each else {} for each in keys],
            switched,
        )
    )


def _marked_at_s(side: Side, tokens: Ints) -> Bools:
    markers = side.transcript.roles.take(side.positions) & (SWITCHED | DIGIT_MARKED)
    marked: Bools = of_tokens(markers, tokens) == SWITCHED
    return marked
