"""How far transcripts agree on morphology and dependencies."""

from functools import partial

import numpy as np

from chatcompare.arrays import Bools, Ints, count_values, gaps, look_up, pick, ranges, slices, where
from chatcompare.chat.morphology import Annotation, Morphology
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.analyses import Analyses
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.compare.item_keys import ItemKeys
from chatcompare.compare.modes import AXES, MORPHOTAG
from chatcompare.compare.morphotag_rows import MorphotagRows
from chatcompare.compare.options import Options
from chatcompare.compare.results import Comparison, Tally, UnpairableError
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import Speakers, match_speakers
from chatcompare.compare.token_alignment import align_tokens
from chatcompare.compare.verdicts import (
    AXIS_BITS,
    DEFINED_AXES,
    VERDICT_CODES,
    encode_verdicts,
    verdict,
)

_DEFINED_AXES = np.array(DEFINED_AXES)


def compare(
    left_files: Transcript, right_files: Transcript, options: Options
) -> list[Comparison | UnpairableError]:
    morphologies = Morphology(left_files), Morphology(right_files)
    left_side, right_side = (Side(each.transcript, each.positions) for each in morphologies)
    matches = match_speakers(left_side, right_side, options)
    pairs = [each.scored if isinstance(each, Speakers) else [] for each in matches]
    columns = align_tokens(left_side, right_side, pairs)
    left = Analyses(morphologies[0], left_side, columns.left)
    right = Analyses(morphologies[1], right_side, columns.right)
    known = np.minimum(left.states, right.states)
    keys = ItemKeys.of(morphologies[1])
    differing = _differing_axes(columns, left, right, known, keys) & _DEFINED_AXES.take(known)
    verdicts = encode_verdicts(left.states, right.states, differing)

    counts = slices(_count(columns, verdicts), columns.first_pairs)
    parts_of_speech = (
        look_up(keys.by_axis["pos"], left.items),
        look_up(keys.by_axis["pos"], right.items),
    )
    pos = _confusions(
        columns, parts_of_speech, known >= Annotation.MORPHOLOGY_ONLY, keys.pos_labels.values
    )
    relations = _confusions(
        columns,
        (left.relations, right.relations),
        known == Annotation.COMPLETE,
        left.tagset.relations.values,
    )
    rows = MorphotagRows(columns, left, right, verdicts)
    passages = rows.passages()

    def comparison(index: int, speakers: Speakers) -> Comparison:
        totals, by_role = speakers.add_up(counts[index], len(MORPHOTAG.counts))
        figures = MORPHOTAG.figures(totals)
        result = speakers.describe() | {
            "compared_tokens": figures["compared_tokens"],
            "fully_annotated_tokens": figures["fully_annotated_tokens"],
            "axes": {
                axis: {count: figures[f"{axis}_{count}"] for count in ("comparable", "differing")}
                for axis in AXES
            },
            "totals": figures,
        }
        tally = Tally(totals, by_role, {"pos": pos[index], "relation": relations[index]})
        span = columns.of_file(index)
        return Comparison(
            result, tally, passages[index], partial(rows.csv, span), partial(rows.tokens, span)
        )

    return [
        comparison(index, each) if isinstance(each, Speakers) else each
        for index, each in enumerate(matches)
    ]


def _differing_axes(
    columns: Columns, left: Analyses, right: Analyses, known: Ints, keys: ItemKeys
) -> Ints:
    left_side, right_side = columns.sides
    other_chunks = left.chunk_counts != right.chunk_counts
    differs = {
        "tokenization": of_tokens(left_side.forms, columns.left, NO_TOKEN)
        != of_tokens(right_side.forms, columns.right, NO_TOKEN),
        "clitic_chunk": other_chunks,
        "relation": left.relations != right.relations,
        "dependency_head": _other_heads(left, right, known == Annotation.COMPLETE, other_chunks),
    }
    for axis, table in keys.by_axis.items():
        differs[axis] = look_up(table, left.items) != look_up(table, right.items)
    bits = np.zeros(len(columns), np.intp)
    for axis, mask in differs.items():
        bits += mask * AXIS_BITS[axis]
    return bits


def _other_heads(left: Analyses, right: Analyses, comparable: Bools, other_chunks: Bools) -> Bools:
    columns = where(comparable & ~other_chunks)
    sizes = left.chunk_counts.take(columns)
    on_left, on_right = (
        side.head_places(ranges(side.first_chunks.take(columns), sizes)) for side in (left, right)
    )
    # Where the sides cut the head word up differently, only the word as a whole corresponds.
    whole_word = on_left.in_word & on_right.in_word & other_chunks.take(on_left.columns)
    other_offsets = (on_left.offsets != on_right.offsets) & ~whole_word
    differs = other_chunks.copy()
    differs[columns.repeat(sizes)[(on_left.columns != on_right.columns) | other_offsets]] = True
    return differs


def _count(columns: Columns, verdicts: Ints) -> list[list[int]]:
    """For each speaker pair."""
    cells, times = count_values(columns.pair_at * VERDICT_CODES + verdicts)
    pair_at, codes = np.divmod(cells, VERDICT_CODES)
    width = len(verdict(0).counts)
    added = np.array([verdict(code).counts for code in codes.tolist()], np.intp).reshape(-1, width)
    counts = np.zeros((len(columns.pairs), width), np.intp)
    np.add.at(counts, pair_at, added * times[:, None])
    listed: list[list[int]] = counts.tolist()
    return listed


def _confusions(
    columns: Columns, labels: tuple[Ints, Ints], defined: Bools, names: list[str]
) -> list[dict[str, int]]:
    """For each pair of files, how often each left label meets each right one."""
    size = len(names)
    file_at = np.arange(len(columns.file_bounds) - 1).repeat(gaps(columns.file_bounds))
    cells, times = count_values(((file_at * size + labels[0]) * size + labels[1])[defined])
    rows, right = np.divmod(cells, size)
    files, left = np.divmod(rows, size)
    keys = map("\t".join, zip(pick(names, left), pick(names, right), strict=True))
    entries = list(zip(keys, times.tolist(), strict=True))
    return list(map(dict, slices(entries, files.searchsorted(np.arange(len(columns.file_bounds))))))
