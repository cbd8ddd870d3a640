"""Compares the words of each pair of speakers."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from chatcompare.chat.transcript import Transcript
from chatcompare.chat.words import fold, read_word
from chatcompare.compare import edits
from chatcompare.compare.columns import NO_TOKEN, Block, Columns
from chatcompare.compare.options import Scoring
from chatcompare.compare.pool import Pool, commonest
from chatcompare.compare.results import Comparison, UnpairableError, add_up
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair, Speakers, match_speakers
from chatcompare.compare.transcribe.options import TranscribeOptions
from chatcompare.compare.transcribe.word_changes import word_evidence
from chatcompare.compare.units import scored_units

Words = tuple[edits.Symbols, edits.Symbols]


class _Edits(NamedTuple):
    blocks: list[Block]
    counts: dict[str, int]


def compare(
    left_files: Transcript, right_files: Transcript, options: TranscribeOptions
) -> list[Comparison | UnpairableError]:
    scoring = scoring_of(options)
    units = scored_units(left_files, scoring), scored_units(right_files, scoring)
    left = Side(left_files, units[0].positions, units[0].forms)
    right = Side(right_files, units[1].positions, units[1].forms)
    matches = match_speakers(left, right, options)
    pairs = [each.scored if isinstance(each, Speakers) else [] for each in matches]
    words = edits.symbols(left.forms, right.forms)
    found = [[_edit(words, pair) for pair in of_file] for of_file in pairs]
    evidence = word_evidence(Columns((left, right), pairs, [each.blocks for each in chain(*found)]))
    in_file_order = edits.symbols(left.forms_in_file_order, right.forms_in_file_order)

    def comparison(index: int, speakers: Speakers) -> Comparison:
        unit: str = options.unit
        if unit == "auto":
            unit = "mixed" if any(index in each.split_files for each in units) else "word"
        both = zip(found[index], evidence[index].switched, strict=True)
        rows = speakers.rows([each.counts | switched for each, switched in both])
        for row in rows:
            excluded = {
                "excluded_left_tokens": units[0].excluded[index].get(row.left or "", 0),
                "excluded_right_tokens": units[1].excluded[index].get(row.right or "", 0),
            }
            row.cells = {"unit": unit}
            if row.is_scored:
                row.counts |= excluded
            else:
                side = "left" if row.left else "right"
                row.cells[f"{side}_words"] = row.counts[f"unscored_{side}_words"]
                row.cells[f"excluded_{side}_tokens"] = excluded[f"excluded_{side}_tokens"]
        blind = _without_speakers(in_file_order, (left, right), speakers)
        distance = edits.distance(*blind, about=add_up(rows).get("wer_numerator", 0))
        return Comparison(
            rows,
            speakers.describe() | {"totals": {"unit": unit}},
            evidence[index].passages,
            counts={"speaker_blind_wer_numerator": distance},
            labels={"changes": evidence[index].changes, "unit": {unit: 1}},
        )

    return [
        comparison(index, each) if isinstance(each, Speakers) else each
        for index, each in enumerate(matches)
    ]


def describe_pool(pool: Pool) -> dict[str, Any]:
    changes, units = pool.labels["changes"], pool.labels["unit"]
    deletions = {key: count for key, count in changes.items() if key[-1] == "\t"}
    insertions = {key: count for key, count in changes.items() if key[0] == "\t"}
    substitutions = {key: count for key, count in changes.items() if key[0] != "\t" != key[-1]}
    return {
        "unit": "mixed" if "mixed" in units else next(iter(units), None),
        "top_substitutions": commonest(substitutions),
        "top_deletions": commonest(deletions),
        "top_insertions": commonest(insertions),
    }


def scoring_of(options: TranscribeOptions) -> Scoring:
    equivalences = {
        _as_compared(word): tuple(map(_as_compared, words))
        for word, words in sorted(options.equivalences.items())
    }
    return Scoring(
        options.words,
        options.unit,
        tuple(options.normalize),
        tuple(equivalences.items()),
        tuple(map(_as_compared, options.exclusion_tokens)),
    )


def _as_compared(word: str) -> str:
    """A word from a plan may be typed as in a transcript: `&-Um` means `um`."""
    return fold(read_word(word).text or word)


def _edit(words: Words, pair: SpeakerPair) -> _Edits:
    left, right, shared = words[0][pair.on_left], words[1][pair.on_right], pair.shared_words
    left_first, right_first = pair.on_left.start, pair.on_right.start
    unshared = max(len(left), len(right)) - shared
    sizes = {"equal": 0, "replace": 0, "delete": 0, "insert": 0}
    blocks = []
    for tag, left_start, left_end, right_start, right_end in edits.opcodes(left, right, unshared):
        size = left_end - left_start or right_end - right_start
        sizes[tag] += size
        on_left = NO_TOKEN if tag == "insert" else left_first + left_start
        blocks.append((on_left, NO_TOKEN if tag == "delete" else right_first + right_start, size))
    matches = sizes["equal"]
    common = matches if matches == shared else edits.common_subsequence_length(left, right, matches)
    both = len(left) + len(right)
    counts = {
        "left_words": len(left),
        "right_words": len(right),
        "matches": matches,
        "substitutions": sizes["replace"],
        "deletions": sizes["delete"],
        "insertions": sizes["insert"],
        "wer_numerator": sum(sizes.values()) - matches,
        "cwer_numerator": unshared,
        "indel_numerator": both - 2 * common,
        "bag_indel_numerator": both - 2 * shared,
    }
    return _Edits(blocks, counts)


def _without_speakers(in_file_order: Words, sides: tuple[Side, Side], speakers: Speakers) -> Words:
    """The scored words of two files, each as one sequence."""
    left_file, right_file = speakers.files
    if not (speakers.is_explicit and speakers.unmatched):
        return in_file_order[0][left_file.tokens], in_file_order[1][right_file.tokens]
    sequences = []
    for side, file, codes in zip(
        sides, speakers.files, (speakers.map, speakers.map.values()), strict=True
    ):
        is_scored = np.array([code in codes for code in file.spans], np.bool_)
        said_by = side.speakers_in_file_order[file.tokens] - file.first_speaker
        sequences.append(side.forms_in_file_order[file.tokens][is_scored.take(said_by)])
    return edits.symbols(*sequences)
