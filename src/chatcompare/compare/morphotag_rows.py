"""A morphotag comparison's token rows and passages."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import Struct

from chatcompare.arrays import Ints, pick, ranges, slices, where
from chatcompare.chat.morphology import Annotation
from chatcompare.compare.analyses import Analyses
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.compare.passages import Places, gather_passages, written_texts
from chatcompare.compare.results import Passage, pieces
from chatcompare.compare.sides import Side
from chatcompare.compare.token_rows import RowFrame
from chatcompare.compare.verdicts import ALL_AXES, Verdict, verdict


class TaggedToken(Struct, gc=False):
    left_speaker: str | None
    right_speaker: str | None
    utterance: int
    token: int
    left_text: str | None
    right_text: str | None
    left_annotation_state: str
    right_annotation_state: str
    analysis_agreement: bool | None
    differences: tuple[str, ...]
    left_line: int | None
    right_line: int | None


class Analysis(Struct, gc=False):
    state: str
    mor: str | None
    relation: str | None
    heads: list[str] | None  # Each chunk's head word; "" at the root.


class TagChange(Struct, gc=False):
    differences: tuple[str, ...]
    left_at: int | None
    right_at: int | None
    left_text: str | None
    right_text: str | None
    left_analysis: Analysis
    right_analysis: Analysis


class MorphotagRows:
    def __init__(self, columns: Columns, left: Analyses, right: Analyses, verdicts: Ints) -> None:
        self._columns = columns
        self._analyses = left, right
        self._codes = verdicts
        self._frame = RowFrame(columns)
        self._texts = list(map(_texts, columns.sides, columns.tokens))
        distinct = where(np.bincount(verdicts))
        self._verdict_at = distinct.searchsorted(verdicts)
        found = list(map(verdict, distinct.tolist()))
        self._verdict_fields = {
            name: np.fromiter(map(attrgetter(name), found), object, len(found))
            for name in Verdict._fields
        }

    def _verdicts(self, columns: slice | Ints, *fields: str) -> list[list[Any]]:
        """These fields of the columns' verdicts, of which only a few are distinct."""
        return [
            self._verdict_fields[name].take(self._verdict_at[columns]).tolist() for name in fields
        ]

    def csv(self, span: slice, start: str) -> Iterator[str]:
        for piece in pieces(span):
            texts = (self._frame.text_cells(each[piece]) for each in self._texts)
            yield self._frame.csv(start, piece, *texts, *self._verdicts(piece, "csv_cells"))

    def tokens(self, span: slice) -> Iterator[list[TaggedToken]]:
        for piece in pieces(span):
            texts = (each[piece] for each in self._texts)
            verdicts = self._verdicts(
                piece, "left_state", "right_state", "analysis_agreement", "differences"
            )
            yield list(map(TaggedToken, *self._frame.fields(piece, *texts, *verdicts)))

    def passages(self) -> list[list[Passage]]:
        columns = self._columns
        left, right = self._analyses
        # A missing or unusable tier is shown once, at its utterance's first word.
        untagged = (left.states != right.states) | (left.states == Annotation.MISALIGNED)
        is_first = (of_tokens(columns.sides[0].places, columns.left, 1) == 0) | (
            of_tokens(columns.sides[1].places, columns.right, 1) == 0
        )
        chosen = where((self._codes & ALL_AXES != 0) | (untagged & is_first))

        def changes(left_at: Places, right_at: Places) -> list[Struct]:
            left_states, right_states, differences = self._verdicts(
                chosen, "left_state", "right_state", "differences"
            )
            return list(
                map(
                    TagChange,
                    differences,
                    left_at,
                    right_at,
                    *(pick(texts, chosen) for texts in self._texts),
                    _analyses(left, chosen, left_states),
                    _analyses(right, chosen, right_states),
                )
            )

        return gather_passages(columns, chosen, written_texts, changes)


def _texts(side: Side, tokens: Ints) -> list[str | None]:
    texts: list[str | None] = [*side.transcript.texts_at(side.positions), None]
    return pick(texts, tokens)


def _analyses(side: Analyses, chosen: Ints, states: list[str]) -> Iterator[Analysis]:
    morphology, tagset = side.morphology, side.tagset
    parsed = side.states.take(chosen) == Annotation.COMPLETE
    sizes = side.chunk_counts.take(chosen) * parsed
    head_words = side.head_words(ranges(side.first_chunks.take(chosen), sizes))
    head_texts = morphology.transcript.texts_at(of_tokens(morphology.positions, head_words))
    for root in where(head_words == NO_TOKEN).tolist():
        head_texts[root] = ""
    heads = slices(head_texts, np.concatenate(([0], sizes.cumsum())))
    items = pick(tagset.written, side.items.take(chosen))
    relations = pick(tagset.relations.values, side.relations.take(chosen))
    for state, item, relation, head, is_parsed in zip(
        states, items, relations, heads, parsed.tolist(), strict=True
    ):
        yield (
            Analysis(state, item, relation, head)
            if is_parsed
            else Analysis(state, item or None, None, None)
        )
