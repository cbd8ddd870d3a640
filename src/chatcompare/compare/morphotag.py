"""How far two transcripts agree on morphology and dependencies."""

import numpy as np

from chatcompare.arrays import Bools, Ints, count_values, look_up, ranges, where
from chatcompare.chat.morphology import Annotation, Morphology
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.analyses import Analyses
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.compare.item_keys import ItemKeys
from chatcompare.compare.modes import AXES, MORPHOTAG
from chatcompare.compare.morphotag_rows import MorphotagRows
from chatcompare.compare.options import Options
from chatcompare.compare.results import Comparison, Tally
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import Speakers
from chatcompare.compare.token_alignment import align_tokens
from chatcompare.compare.verdicts import AXIS_BITS, DEFINED_AXES, encode_verdicts, verdict

_DEFINED_AXES = np.array(DEFINED_AXES)


def compare(left_file: Transcript, right_file: Transcript, options: Options) -> Comparison:
    morphologies = Morphology(left_file), Morphology(right_file)
    left_side, right_side = (Side(each.transcript, each.positions) for each in morphologies)
    speakers = Speakers(left_side, right_side, options)
    columns = align_tokens(left_side, right_side, speakers.scored)
    left = Analyses(morphologies[0], left_side, columns.left)
    right = Analyses(morphologies[1], right_side, columns.right)
    known = np.minimum(left.states, right.states)
    keys = ItemKeys.of(morphologies[1])
    differing = _differing_axes(columns, left, right, known, keys) & _DEFINED_AXES.take(known)
    verdicts = encode_verdicts(left.states, right.states, differing)

    counts = [_count(verdicts[span]) for span in columns.spans]
    totals, by_role = speakers.add_up(columns.pairs, counts, len(MORPHOTAG.counts))
    tagset = left.tagset
    tagged, parsed = known >= Annotation.MORPHOLOGY_ONLY, known == Annotation.COMPLETE
    left_pos, right_pos = (
        look_up(keys.by_axis["pos"], each.items[tagged]) for each in (left, right)
    )
    labels = {
        "pos": _confusions(left_pos, right_pos, keys.pos_labels.values),
        "relation": _confusions(
            left.relations[parsed], right.relations[parsed], tagset.relations.values
        ),
    }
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
    rows = MorphotagRows(columns, left, right, verdicts)
    return Comparison(
        result, Tally(totals, by_role, labels), rows.passages(), rows.csv, rows.tokens
    )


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


def _count(verdicts: Ints) -> list[int]:
    codes, times = count_values(verdicts)
    added = np.array([verdict(code).counts for code in codes.tolist()], np.intp)
    counts: list[int] = (times @ added.reshape(len(codes), len(verdict(0).counts))).tolist()
    return counts


def _confusions(left: Ints, right: Ints, names: list[str]) -> dict[str, int]:
    cells, times = count_values(left.astype(np.intp) * len(names) + right)
    rows, columns = np.divmod(cells, len(names))
    keys = [
        f"{names[row]}\t{names[column]}"
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
    ]
    return dict(zip(keys, times.tolist(), strict=True))
