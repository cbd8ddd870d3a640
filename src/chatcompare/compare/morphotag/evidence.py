"""What `morphotag` shows of each token: its row of the table, and the passages that differ."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from chatcompare import tables
from chatcompare.arrays import Bools, Ints, look_up, pick, ranges, slices, spread, where
from chatcompare.chat.morphology import Annotation
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.compare.mode import SIDES
from chatcompare.compare.morphotag.analyses import Analyses
from chatcompare.compare.morphotag.changes import Analysis, TagChange
from chatcompare.compare.morphotag.figures import AXES, TOKEN_COLUMNS
from chatcompare.compare.morphotag.item_keys import ItemKeys
from chatcompare.compare.morphotag.trees import written_trees
from chatcompare.compare.passages import Gathered, Places, gather, written_texts
from chatcompare.compare.results import Passage
from chatcompare.compare.sides import Side
from chatcompare.compare.token_table import token_tables
from chatcompare.packed_tables import PackedTable

_STATE_NAMES = [state.name.lower() for state in Annotation]
_AXIS_SETS = [
    tuple(axis for bit, axis in enumerate(AXES) if code >> bit & 1)
    for code in range(1 << len(AXES))
]
_KINDS = [" ".join(each) or "annotation" for each in _AXIS_SETS]


class Verdict(NamedTuple):
    """For each column, on one axis."""

    comparable: Bools
    differing: Bools


def tokens(
    columns: Columns, left: Analyses, right: Analyses, verdicts: dict[str, Verdict], keys: ItemKeys
) -> list[PackedTable]:
    table = {
        axis: tables.numbers(verdicts[axis].differing, verdicts[axis].comparable) for axis in AXES
    }
    whole = verdicts["analysis"]
    table["analysis_agreement"] = tables.numbers(~whole.differing, whole.comparable)
    for name, side, analyses in zip(SIDES, columns.sides, (left, right), strict=True):
        table |= {f"{name}_{key}": each for key, each in _values(side, analyses, keys).items()}
    return token_tables(columns, TOKEN_COLUMNS, table)


def _values(side: Side, analyses: Analyses, keys: ItemKeys) -> tables.Table:
    morphology, tagset, states = analyses.morphology, analyses.tagset, analyses.states
    tagged, parsed = states >= Annotation.MORPHOLOGY_ONLY, states == Annotation.COMPLETE
    lexemes = side.transcript.lexemes.take(morphology.positions)
    hosts = analyses.first_chunks + look_up(tagset.hosts, analyses.items)
    heads = np.full(len(states), NO_TOKEN)
    heads[parsed] = analyses.head_words(hosts[parsed])
    places = np.full(len(morphology.positions), NO_TOKEN)
    places[analyses.token_words] = side.places
    head_places = of_tokens(places, heads, NO_TOKEN)

    def text(words: Ints) -> pa.Array:
        return tables.picked(
            side.transcript.lexicon.texts, of_tokens(lexemes, words), words != NO_TOKEN
        )

    def label(axis: str) -> pa.Array:
        numbers = look_up(keys.by_axis[axis], analyses.items)
        return tables.picked(keys.labels[axis].values, numbers, tagged)

    return {
        "text": text(analyses.words),
        "annotation_state": tables.picked(_STATE_NAMES, states),
        "lemma": label("lemma"),
        "pos": label("pos"),
        "features": label("feature_set"),
        "head": text(heads),
        "head_token": tables.numbers(
            head_places, parsed & ((heads == NO_TOKEN) | (head_places != NO_TOKEN))
        ),
        "relation": tables.picked(tagset.relations.values, analyses.relations, parsed),
    }


def passages(
    columns: Columns, left: Analyses, right: Analyses, verdicts: dict[str, Verdict], keys: ItemKeys
) -> tuple[list[list[Passage]], list[pa.RecordBatch]]:
    """For each pair of files, and likewise the tables of their changes."""
    # A missing or unusable tier is shown once, at its utterance's first word.
    untagged = (left.states != right.states) | (left.states == Annotation.MISALIGNED)
    is_first = (of_tokens(columns.sides[0].places, columns.left, 1) == 0) | (
        of_tokens(columns.sides[1].places, columns.right, 1) == 0
    )
    codes = np.packbits([verdicts[axis].differing for axis in AXES], axis=0, bitorder="little")[0]
    chosen = where((codes != 0) | (untagged & is_first))

    def analyses(side: Analyses) -> list[Analysis]:
        found = list(_analyses(side, chosen))
        at = where(verdicts["pos"].differing.take(chosen))
        numbers = look_up(keys.by_axis["pos"], side.items.take(chosen.take(at)))
        for each, pos in zip(
            pick(found, at), pick(keys.labels["pos"].values, numbers), strict=True
        ):
            each.pos = pos
        return found

    def add_trees(gathered: Gathered) -> None:
        differs = verdicts["labelled_attachment"].differing.take(chosen)
        at = where(np.logical_or.reduceat(differs, gathered.bounds[:-1]))
        on_left, on_right = (
            written_trees(side, starts.take(at), sizes.take(at))
            for side, (starts, sizes) in zip((left, right), gathered.contexts, strict=True)
        )
        for passage, *trees in zip(pick(gathered.passages, at), on_left, on_right, strict=True):
            passage.left_detail, passage.right_detail = trees

    codes = codes.take(chosen)
    texts = [
        _texts(side, own.take(chosen))
        for side, own in zip(columns.sides, columns.tokens, strict=True)
    ]
    values = analyses(left), analyses(right)

    def changes(left_at: Places, right_at: Places) -> list[TagChange]:
        axes = pick(_AXIS_SETS, codes)
        return list(map(TagChange, axes, left_at, right_at, *texts, *values, strict=True))

    add_trees(gathered := gather(columns, chosen, written_texts, changes))
    cells = {"kind": tables.picked(_KINDS, codes)}
    for name, of_words, of_analyses in zip(SIDES, texts, values, strict=True):
        cells[f"{name}_text"] = tables.column(str, of_words)
        cells[f"{name}_value"] = tables.texts(list(map(Analysis.written, of_analyses)))
    return gathered.by_file(), gathered.change_tables(cells)


def _texts(side: Side, chosen: Ints) -> list[str | None]:
    present = chosen != NO_TOKEN
    return spread(written_texts(side, chosen[present]), present)


def _analyses(side: Analyses, chosen: Ints) -> Iterator[Analysis]:
    states = pick(_STATE_NAMES, side.states.take(chosen))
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
