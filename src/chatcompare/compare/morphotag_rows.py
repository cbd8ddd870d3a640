"""A morphotag comparison's token rows and passages."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from chatcompare.arrays import Ints, Memo, pick, ranges, slices, where
from chatcompare.chat.morphology import Annotation
from chatcompare.compare.analyses import Analyses
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.compare.passages import Places, gather_passages, written_texts
from chatcompare.compare.results import Passage, pieces
from chatcompare.compare.sides import Side
from chatcompare.compare.token_rows import RowFrame, text_cells
from chatcompare.compare.verdicts import ALL_AXES, verdict

_VERDICTS = Memo(verdict)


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
        self._verdicts = _VERDICTS.each(verdicts.tolist())

    def csv(self, start: str) -> Iterator[str]:
        lexicon = self._columns.sides[0].transcript.lexicon
        for piece in pieces(len(self._columns)):
            texts = (text_cells(lexicon, each[piece]) for each in self._texts)
            yield self._frame.csv(
                start, piece, *texts, [v.csv_cells for v in self._verdicts[piece]]
            )

    def tokens(self) -> Iterator[list[TaggedToken]]:
        for piece in pieces(len(self._columns)):
            yield list(
                map(
                    TaggedToken,
                    *self._frame.first_fields(piece),
                    *(texts[piece] for texts in self._texts),
                    *list(zip(*self._verdicts[piece], strict=True))[:4],
                    *self._frame.last_fields(piece),
                )
            )

    def passages(self) -> list[Passage]:
        columns = self._columns
        left, right = self._analyses
        # A missing or unusable tier is shown once, at its utterance's first word.
        untagged = (left.states != right.states) | (left.states == Annotation.MISALIGNED)
        is_first = (of_tokens(columns.sides[0].places, columns.left, 1) == 0) | (
            of_tokens(columns.sides[1].places, columns.right, 1) == 0
        )
        chosen = where((self._codes & ALL_AXES != 0) | (untagged & is_first))

        def changes(left_at: Places, right_at: Places) -> list[Struct]:
            verdicts = pick(self._verdicts, chosen)
            return list(
                map(
                    TagChange,
                    [each.differences for each in verdicts],
                    left_at,
                    right_at,
                    *(pick(texts, chosen) for texts in self._texts),
                    _analyses(left, chosen, [each.left_state for each in verdicts]),
                    _analyses(right, chosen, [each.right_state for each in verdicts]),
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
