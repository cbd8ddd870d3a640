"""How far two transcripts agree on the words."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from chatcompare.arrays import Ints, pick, where
from chatcompare.chat.lexemes import DIGIT_MARKED, SWITCHED
from chatcompare.chat.transcript import Transcript
from chatcompare.compare import edits
from chatcompare.compare.columns import NO_TOKEN, Block, Columns, of_tokens
from chatcompare.compare.modes import PAIR_COLUMNS, TRANSCRIBE, Figures
from chatcompare.compare.options import Options
from chatcompare.compare.passages import Places, gather_passages
from chatcompare.compare.results import STATUS_MARK, Comparison, Passage, Tally
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair, Speakers
from chatcompare.compare.units import scored_units
from chatcompare.csv_text import cells

_METRICS = TRANSCRIBE.columns[len(PAIR_COLUMNS) : -1]
_BLIND = TRANSCRIBE.counts.index("speaker_blind_wer_numerator")


class WordChange(Struct, gc=False):
    kind: str
    left_at: int | None
    right_at: int | None
    left_text: str | None
    right_text: str | None


class _Edits(NamedTuple):
    blocks: list[Block]
    counts: list[int]  # The first of `TRANSCRIBE.counts`, up to the excluded tokens.


def compare(left_file: Transcript, right_file: Transcript, options: Options) -> Comparison:
    units = [scored_units(each, options.scoring) for each in (left_file, right_file)]
    left = Side(left_file, units[0].positions, units[0].forms)
    right = Side(right_file, units[1].positions, units[1].forms)
    speakers = Speakers(left, right, options)
    pairs = speakers.scored
    left_excluded = dict(zip(left_file.speakers, units[0].excluded, strict=True))
    right_excluded = dict(zip(right_file.speakers, units[1].excluded, strict=True))

    def excluded(pair: SpeakerPair) -> list[int]:
        return [left_excluded.get(pair.left or "", 0), right_excluded.get(pair.right or "", 0)]

    words = edits.symbols(left.forms, right.forms)
    found = [
        _edit(words, left.span(p.left), right.span(p.right), speakers.shared_words(p))
        for p in pairs
    ]
    switched, passages, labels = _evidence(left, right, pairs, found)
    rows = [
        [*each.counts, *excluded(pair), *of_switched, 0]
        for pair, each, of_switched in zip(pairs, found, switched, strict=True)
    ]
    totals, by_role = speakers.add_up(pairs, rows, len(TRANSCRIBE.counts))
    totals[_BLIND] = _speaker_blind_distance(left, right, speakers, sum(totals[3:6]))

    unit: str = options.scoring.unit
    if unit == "auto":
        unit = "mixed" if units[0].any_split or units[1].any_split else "word"
    metrics = {pair: _metrics([*row, 0, 0], unit) for pair, row in zip(pairs, rows, strict=True)}
    agreements = [
        {"left_speaker": pair.left, "right_speaker": pair.right, "metrics": metrics[pair]}
        for pair in pairs
    ]
    for pair in speakers.unmatched if speakers.is_explicit else ():
        side, name = (left, "left") if pair.left else (right, "right")
        metrics[pair] = dict.fromkeys(_METRICS) | {
            f"{name}_words": side.count(pair.left or pair.right),
            f"excluded_{name}_tokens": sum(excluded(pair)),
            "unit": unit,
        }

    def csv_rows(start: str) -> list[str]:
        return [
            f"{start},{cells((*pair, *figures.values()))},{STATUS_MARK}\n"
            for pair, figures in metrics.items()
        ]

    result = speakers.describe() | {
        "speaker_agreements": agreements,
        "totals": TRANSCRIBE.figures(totals) | {"unit": unit},
    }
    return Comparison(result, Tally(totals, by_role, labels, unit=unit), passages, csv_rows)


def _metrics(counts: list[int], unit: str) -> Figures:
    figures = TRANSCRIBE.figures(counts)
    figures["unit"] = unit
    return {name: figures[name] for name in _METRICS}


def _edit(
    words: tuple[edits.Symbols, edits.Symbols], on_left: slice, on_right: slice, shared: int
) -> _Edits:
    left, right = words[0][on_left], words[1][on_right]
    unshared = max(len(left), len(right)) - shared
    sizes = {"equal": 0, "replace": 0, "delete": 0, "insert": 0}
    blocks = []
    for tag, left_start, left_end, right_start, right_end in edits.opcodes(left, right, unshared):
        size = left_end - left_start or right_end - right_start
        sizes[tag] += size
        blocks.append(
            (
                NO_TOKEN if tag == "insert" else on_left.start + left_start,
                NO_TOKEN if tag == "delete" else on_right.start + right_start,
                size,
            )
        )
    matches, *changed = sizes.values()
    common = matches if matches == shared else edits.common_subsequence_length(left, right, matches)
    both = len(left) + len(right)
    distances = [sum(changed), unshared, both - 2 * common, both - 2 * shared]
    return _Edits(blocks, [len(left), len(right), matches, *changed, *distances])


def _speaker_blind_distance(left: Side, right: Side, speakers: Speakers, about: int) -> int:
    sequences = []
    for side, codes in ((left, speakers.map.keys()), (right, speakers.map.values())):
        forms = side.forms_in_file_order
        if speakers.is_explicit and speakers.unmatched:
            is_scored = np.array([code in codes for code in side.transcript.speakers], np.bool_)
            forms = forms[is_scored.take(side.speakers_in_file_order)]
        sequences.append(forms)
    return edits.distance(*edits.symbols(*sequences), about)


def _marked_at_s(side: Side) -> Ints:
    markers = side.transcript.roles.take(side.positions) & (SWITCHED | DIGIT_MARKED)
    marked: Ints = (markers == SWITCHED).view(np.uint8)
    return marked


def _evidence(
    left: Side, right: Side, pairs: list[SpeakerPair], found: list[_Edits]
) -> tuple[list[list[int]], list[Passage], dict[str, dict[str, int]]]:
    """For each speaker pair its counts of `@s` words; then the passages, and the words changed."""
    marks = [_marked_at_s(side) for side in (left, right)]
    is_same = all(each.counts[:2] == each.counts[2:3] * 2 for each in found)
    if is_same and not (marks[0].any() or marks[1].any()):
        return [[0, 0]] * len(pairs), [], {}

    columns = Columns((left, right), pairs, [each.blocks for each in found])
    left_forms = of_tokens(left.forms, columns.left, NO_TOKEN)
    right_forms = of_tokens(right.forms, columns.right, NO_TOKEN)
    differs = left_forms != right_forms
    marked = (of_tokens(marks[0], columns.left) | of_tokens(marks[1], columns.right)) != 0
    switched = [
        np.bincount(columns.pair_at[mask], minlength=len(pairs)).tolist()
        for mask in (marked, marked & differs)
    ]

    chosen = where(differs)
    vocabulary = left.transcript.lexicon.folded.values
    left_texts, right_texts = (
        [None if form == NO_TOKEN else vocabulary[form] for form in forms.take(chosen).tolist()]
        for forms in (left_forms, right_forms)
    )
    changed = list(zip(left_texts, right_texts, strict=True))
    kinds = [
        ("substitution" if new else "deletion") if old else "insertion" for old, new in changed
    ]

    def changes(left_at: Places, right_at: Places) -> list[Struct]:
        return list(map(WordChange, kinds, left_at, right_at, left_texts, right_texts))

    def texts(side: Side, tokens: Ints) -> list[str]:
        return pick(vocabulary, side.forms.take(tokens))

    labels = {"changes": dict(Counter([f"{old or ''}\t{new or ''}" for old, new in changed]))}
    passages = gather_passages(columns, chosen, texts, changes)
    return list(map(list, zip(*switched, strict=True))), passages, labels
