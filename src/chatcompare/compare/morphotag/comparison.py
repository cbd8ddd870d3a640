"""Compares the analyses of aligned tokens."""

from typing import Any

import numpy as np

from chatcompare.arrays import Bools, Ints, count_values, gaps, look_up, pick, ranges, slices, where
from chatcompare.chat.morphology import Annotation
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.compare.morphotag.analyses import OUT_OF_SCOPE, Analyses
from chatcompare.compare.morphotag.evidence import Verdict, passages, tokens
from chatcompare.compare.morphotag.figures import AXES
from chatcompare.compare.morphotag.item_keys import ItemKeys
from chatcompare.compare.morphotag.options import MorphotagOptions
from chatcompare.compare.morphotag.speaker_checks import check_speakers
from chatcompare.compare.morphotag.tiers import count_pair, describe_pair, describe_tiers, read_tags
from chatcompare.compare.morphotag.token_alignment import align_tokens
from chatcompare.compare.pool import Pool, commonest, confusion_matrix, confusions
from chatcompare.compare.results import Comparison, UnpairableError, add_up
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import Speakers, match_speakers


def compare(
    left_files: Transcript, right_files: Transcript, options: MorphotagOptions
) -> list[Comparison | UnpairableError]:
    tagged = read_tags(left_files, right_files, options)
    morphologies = [each.morphology for each in tagged]
    left_side, right_side = (Side(each.transcript, each.positions) for each in morphologies)
    matches = match_speakers(left_side, right_side, options)
    columns = align_tokens(left_side, right_side, matches)
    left = Analyses(morphologies[0], left_side, columns.left)
    right = Analyses(morphologies[1], right_side, columns.right)
    keys = ItemKeys.of(morphologies[1])
    verdicts = _verdicts(columns, left, right, keys)
    counts = _count(columns, left, right, verdicts)

    parts_of_speech = keys.by_axis["pos"]
    pos = _confusions(
        columns,
        (look_up(parts_of_speech, left.items), look_up(parts_of_speech, right.items)),
        verdicts["pos"].comparable,
        keys.labels["pos"].values,
    )
    relations = _confusions(
        columns,
        (left.relations, right.relations),
        verdicts["relation"].comparable,
        left.tagset.relations.values,
    )
    evidence, change_tables = passages(columns, left, right, verdicts, keys)
    token_tables = tokens(columns, left, right, verdicts, keys)

    def comparison(index: int, speakers: Speakers) -> Comparison:
        rows = speakers.rows(counts[index])
        totals = add_up(rows)
        taggings = [each.files[index] for each in tagged]
        result = speakers.describe() | {
            **describe_pair(*taggings),
            **{name: totals.get(name, 0) for name in ("compared_tokens", "fully_annotated_tokens")},
            "axes": {
                axis: {name: totals.get(f"{axis}_{name}", 0) for name in Verdict._fields}
                for axis in AXES
            },
        }
        labels = {"pos": pos[index], "relation": relations[index], **count_pair(*taggings)}
        labels["pairs"] = {"speaker_blind": int(columns.is_blind[index])}
        checks = check_speakers(columns.sides, index, speakers, totals, options)
        return Comparison(
            rows,
            result,
            evidence[index],
            checks,
            tokens=token_tables[index],
            change_table=change_tables[index],
            labels=labels,
        )

    return [
        comparison(index, each) if isinstance(each, Speakers) else each
        for index, each in enumerate(matches)
    ]


def describe_pool(pool: Pool) -> dict[str, Any]:
    names = (*Verdict._fields, "agreement_rate", "coverage_rate")
    details: dict[str, Any] = {
        "axes": {axis: {name: pool.figures[f"{axis}_{name}"] for name in names} for axis in AXES}
    }
    for name in ("pos", "relation"):
        details[f"top_{name}_confusions"] = commonest(confusions(pool.labels[name]))
    details["pos_confusion_matrix"] = confusion_matrix(pool.labels["pos"])
    details |= describe_tiers(pool.labels)
    if blind := pool.labels["pairs"]["speaker_blind"]:
        note = f"Speakers were ignored in {blind:,} pair(s), where a side does not tell them apart."
        details["notes"].append(note)
    return details


def _verdicts(
    columns: Columns, left: Analyses, right: Analyses, keys: ItemKeys
) -> dict[str, Verdict]:
    """On each axis, on the whole analysis and on the labelled attachment."""
    known = np.minimum(left.states, right.states)
    tagged, parsed = known >= Annotation.MORPHOLOGY_ONLY, known == Annotation.COMPLETE
    left_forms, right_forms = (
        of_tokens(side.forms, each, NO_TOKEN)
        for side, each in zip(columns.sides, columns.tokens, strict=True)
    )
    other_chunks = left.chunk_counts != right.chunk_counts
    of_tags = {
        axis: look_up(table, left.items) != look_up(table, right.items)
        for axis, table in keys.by_axis.items()
    } | {"clitic_chunk": other_chunks}
    other_heads = _other_heads(left, right, parsed, other_chunks)
    other_relations = left.relations != right.relations
    of_trees = {
        "dependency_head": other_heads,
        "relation": other_relations,
        "analysis": np.logical_or.reduce([*of_tags.values(), other_heads, other_relations]),
        "labelled_attachment": other_heads | other_relations,
    }
    return {
        "tokenization": Verdict(np.ones(len(columns), np.bool_), left_forms != right_forms),
        **{axis: Verdict(tagged, tagged & differs) for axis, differs in of_tags.items()},
        **{axis: Verdict(parsed, parsed & differs) for axis, differs in of_trees.items()},
    }


def _other_heads(left: Analyses, right: Analyses, comparable: Bools, other_chunks: Bools) -> Bools:
    columns = where(comparable & ~other_chunks)
    sizes = left.chunk_counts.take(columns)
    on_left, on_right = (
        side.head_places(ranges(side.first_chunks.take(columns), sizes)) for side in (left, right)
    )
    # Where the sides cut the head word up differently, only the word as a whole corresponds.
    whole_word = (
        on_left.in_word & on_right.in_word & other_chunks.take(on_left.columns, mode="wrap")
    )
    whole_word |= on_left.columns == OUT_OF_SCOPE
    other_offsets = (on_left.offsets != on_right.offsets) & ~whole_word
    differs = other_chunks.copy()
    differs[columns.repeat(sizes)[(on_left.columns != on_right.columns) | other_offsets]] = True
    return differs


def _count(
    columns: Columns, left: Analyses, right: Analyses, verdicts: dict[str, Verdict]
) -> list[list[dict[str, int]]]:
    counted = {
        "compared_tokens": verdicts["tokenization"].comparable,
        "fully_annotated_tokens": verdicts["analysis"].comparable,
    }
    for name, side in (("left", left), ("right", right)):
        counted[f"{name}_words"] = side.states != Annotation.NO_MAIN_TOKEN
        counted[f"{name}_tagged_words"] = side.states >= Annotation.MORPHOLOGY_ONLY
    for measure, verdict in verdicts.items():
        counted |= {f"{measure}_{name}": mask for name, mask in verdict._asdict().items()}
    return columns.counts(counted)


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
