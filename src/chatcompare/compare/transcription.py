"""How far transcripts agree on the words."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from chatcompare.chat.transcript import Transcript
from chatcompare.compare import edits
from chatcompare.compare.columns import NO_TOKEN, Block, Columns
from chatcompare.compare.modes import PAIR_COLUMNS, TRANSCRIBE, Figures
from chatcompare.compare.options import Options
from chatcompare.compare.results import STATUS_MARK, Comparison, Tally, UnpairableError
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair, Speakers, match_speakers
from chatcompare.compare.units import scored_units
from chatcompare.compare.word_changes import WordEvidence, word_evidence
from chatcompare.csv_text import cells

_METRICS = TRANSCRIBE.columns[len(PAIR_COLUMNS) : -1]
_DISTANCE = TRANSCRIBE.counts.index("wer_numerator")
_BLIND_DISTANCE = TRANSCRIBE.counts.index("speaker_blind_wer_numerator")

Words = tuple[edits.Symbols, edits.Symbols]


class _Edits(NamedTuple):
    blocks: list[Block]
    counts: list[int]  # The first of `TRANSCRIBE.counts`, up to the excluded tokens.


def compare(
    left_files: Transcript, right_files: Transcript, options: Options
) -> list[Comparison | UnpairableError]:
    units = scored_units(left_files, options.scoring), scored_units(right_files, options.scoring)
    left = Side(left_files, units[0].positions, units[0].forms)
    right = Side(right_files, units[1].positions, units[1].forms)
    matches = match_speakers(left, right, options)
    pairs = [each.scored if isinstance(each, Speakers) else [] for each in matches]
    words = edits.symbols(left.forms, right.forms)
    found = [[_edit(words, pair) for pair in of_file] for of_file in pairs]
    evidence = word_evidence(Columns((left, right), pairs, [each.blocks for each in chain(*found)]))
    in_file_order = edits.symbols(left.forms_in_file_order, right.forms_in_file_order)

    def comparison(index: int, speakers: Speakers) -> Comparison:
        unit: str = options.scoring.unit
        if unit == "auto":
            unit = (
                "mixed"
                if index in units[0].split_files or index in units[1].split_files
                else "word"
            )
        excluded = _Exclusions(units[0].excluded[index], units[1].excluded[index])
        rows = [
            [*each.counts, *excluded.of(pair), *switched, 0]
            for pair, each, switched in zip(
                pairs[index], found[index], evidence[index].switched, strict=True
            )
        ]
        totals, by_role = speakers.add_up(rows, len(TRANSCRIBE.counts))
        blind = _without_speakers(in_file_order, (left, right), speakers)
        totals[_BLIND_DISTANCE] = edits.distance(*blind, about=totals[_DISTANCE])
        tally = Tally(totals, by_role, {"changes": evidence[index].changes}, unit=unit)
        return _described(speakers, rows, excluded, tally, evidence[index])

    return [
        comparison(index, each) if isinstance(each, Speakers) else each
        for index, each in enumerate(matches)
    ]


class _Exclusions(NamedTuple):
    left: dict[str, int]
    right: dict[str, int]

    def of(self, pair: SpeakerPair) -> tuple[int, int]:
        return self.left.get(pair.left or "", 0), self.right.get(pair.right or "", 0)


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
    matches, *changed = sizes.values()
    common = matches if matches == shared else edits.common_subsequence_length(left, right, matches)
    both = len(left) + len(right)
    distances = [sum(changed), unshared, both - 2 * common, both - 2 * shared]
    return _Edits(blocks, [len(left), len(right), matches, *changed, *distances])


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


def _described(
    speakers: Speakers,
    rows: list[list[int]],
    excluded: _Exclusions,
    tally: Tally,
    evidence: WordEvidence,
) -> Comparison:
    metrics = [
        (pair, _metrics(row, tally.unit)) for pair, row in zip(speakers.scored, rows, strict=True)
    ]
    result = speakers.describe() | {
        "speaker_agreements": [
            {"left_speaker": pair.left, "right_speaker": pair.right, "metrics": figures}
            for pair, figures in metrics
        ],
        "totals": TRANSCRIBE.figures(tally.counts) | {"unit": tally.unit},
    }
    for pair in speakers.unmatched if speakers.is_explicit else ():
        name = "left" if pair.left else "right"
        known = {
            f"{name}_words": sum(pair.sizes),
            f"excluded_{name}_tokens": sum(excluded.of(pair)),
        }
        metrics.append((pair, dict.fromkeys(_METRICS) | known | {"unit": tally.unit}))

    def csv_rows(start: str) -> list[str]:
        return [
            f"{start},{cells((pair.left, pair.right, *figures.values()))},{STATUS_MARK}\n"
            for pair, figures in metrics
        ]

    return Comparison(result, tally, evidence.passages, csv_rows)


def _metrics(counts: list[int], unit: str) -> Figures:
    figures = TRANSCRIBE.figures([*counts, 0, 0])
    figures["unit"] = unit
    return {name: figures[name] for name in _METRICS}
