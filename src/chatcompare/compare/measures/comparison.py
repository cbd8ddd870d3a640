"""Compares the measures of each speaker's language sample."""

from math import isnan
from typing import Any

import numpy as np

from chatcompare.arrays import Bools, Floats, Ints, as_rows, bounds_of, gaps, slices
from chatcompare.chat.headers import Headers
from chatcompare.chat.lexemes import MOR_WORD
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.assignment import Cell, Costs, edits_if_under
from chatcompare.compare.measures import evidence, figures
from chatcompare.compare.measures.samples import Samples, count_samples
from chatcompare.compare.mode import SIDES
from chatcompare.compare.options import Options
from chatcompare.compare.pool import Pool
from chatcompare.compare.results import Comparison, UnpairableError
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import NO_PARTNER, Speakers, candidates, match_speakers
from chatcompare.compare.suspects import MIN_WORDS

_UNSPACED_LANGUAGES = frozenset(
    ("zho", "cmn", "yue", "wuu", "nan", "hak", "jpn", "tha", "lao", "khm", "mya", "bod")
)

Values = dict[str, Floats]  # By the name of a measure. NaN where a speaker lacks it.


def compare(
    left: Transcript, right: Transcript, options: Options
) -> list[Comparison | UnpairableError]:
    sides = Side(left, left.positions(MOR_WORD)), Side(right, right.positions(MOR_WORD))
    costs = Costs(*sides)
    matches = match_speakers(*sides, options, costs)

    # Each scored pair of speakers is a row.
    pairs = [each.numbers() if isinstance(each, Speakers) else [] for each in matches]
    row_bounds = bounds_of(np.array(list(map(len, pairs))))
    speakers = np.array([pair for of_file in pairs for pair in of_file], np.intp).reshape(-1, 2).T
    samples = count_samples(left).of(speakers[0]), count_samples(right).of(speakers[1])
    is_wordless = np.array([[f.tokens.start == f.tokens.stop for f in s.files] for s in sides])
    # Someone who is silent on both sides, as outside the scope, gave no sample.
    has_sample = (speakers != NO_PARTNER) & ~is_wordless.repeat(gaps(row_bounds), axis=1)
    has_sample &= samples[0].has_speech() | samples[1].has_speech()
    values = samples[0].measures(has_sample[0]), samples[1].measures(has_sample[1])
    counts = slices(as_rows(_count(samples, values, has_sample)), row_bounds)
    cells = slices(_cells(values), row_bounds)
    lacking = np.array([*is_wordless, is_wordless.any(0)], np.intp)
    wordless = as_rows(dict(zip(figures.WITHOUT_WORDS, lacking, strict=True)))
    by_code = {
        file: pairs[file]
        for file, each in enumerate(matches)
        if isinstance(each, Speakers) and each.is_paired_by_code(options)
    }
    swapped = _edits_saved_by_inferring(costs, by_code)

    def comparison(file: int, matched: Speakers) -> Comparison:
        rows = matched.rows(counts[file])
        scored = rows[: len(matched.scored)]
        for row, own in zip(scored, cells[file], strict=True):
            row.cells = own | {"role": row.role}
        pair_counts = wordless[file] | {
            "pairs_of_unknown_segmentation": int(
                any(_may_be_unsegmented(each.headers[file]) for each in (left, right))
            ),
            "swapped_speaker_edits": swapped.get(file, 0),
        }
        alone = {name: sum(each[name] for each in counts[file]) for name in figures.ALONE}
        return Comparison(
            rows,
            matched.describe() | {"notes": figures.notes(alone | pair_counts)},
            evidence.passages(scored),
            pair_counts,
            labels={"samples": evidence.sample_table(scored)},
        )

    return [
        comparison(file, each) if isinstance(each, Speakers) else each
        for file, each in enumerate(matches)
    ]


def describe_pool(pool: Pool) -> dict[str, Any]:
    return {
        "notes": [*figures.notes(pool.figures), *figures.role_notes(pool.by_role)],
        "sample_points": evidence.plotted(pool.labels["samples"]),
    }


def _may_be_unsegmented(headers: Headers) -> bool:
    return not _UNSPACED_LANGUAGES.isdisjoint(headers.languages) and headers.is_converted


def _count(
    samples: tuple[Samples, Samples], values: tuple[Values, Values], has_sample: Bools
) -> dict[str, Ints]:
    counts = {}
    is_alone = has_sample & ~has_sample[::-1]
    for side, sample, alone in zip(SIDES, samples, is_alone, strict=True):
        counts[f"{side}_words"] = sample.words
        counts[f"{side}_utterances"] = sample.utterances
        counts[f"{side}_unintelligible_utterances"] = sample.unintelligible_utterances
        counts[f"{side}_speakers_without_partner"] = alone.astype(np.intp)
    counts["words_of_both_sides"] = samples[0].words + samples[1].words
    counts["words_without_partner"] = counts["words_of_both_sides"] * is_alone.any(0)
    for measure in figures.MEASURES:
        terms = np.array(measure.count(values[0][measure.name], values[1][measure.name]))
        terms[np.isnan(terms)] = 0
        counts.update(zip(measure.counts, terms.astype(np.int64), strict=True))
    return counts


def _cells(values: tuple[Values, Values]) -> list[dict[str, Any]]:
    """Of summary.csv."""
    columns = {}
    for measure in figures.MEASURES:
        kind = int if measure.is_whole else float
        for side, of_side in zip(SIDES, values, strict=True):
            listed = of_side[measure.name].tolist()
            columns[f"{side}_{measure.key}"] = [None if isnan(x) else kind(x) for x in listed]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _edits_saved_by_inferring(costs: Costs, files: dict[int, list[Cell]]) -> dict[int, int]:
    """For those of these files in which ignoring the speakers' codes more than halves the edits."""
    sizes = [[*gaps(side.bounds).tolist(), 0] for side in costs.sides]
    partners = [cell for cells in files.values() for cell in cells if NO_PARTNER not in cell]
    exact = dict(zip(partners, costs.exact(partners), strict=True))
    doubtful = {}
    for file, cells in files.items():
        longer = [max(sizes[0][one], sizes[1][other]) for one, other in cells]
        edits = [exact.get(cell, size) for cell, size in zip(cells, longer, strict=True)]
        # Only speakers who have little in common with their partners can have been swapped.
        if any(2 * count > size >= MIN_WORDS for count, size in zip(edits, longer, strict=True)):
            doubtful[file] = sum(edits)
    found = edits_if_under(
        costs,
        [candidates(*costs.sides, file) for file in doubtful],
        [(total + 1) // 2 for total in doubtful.values()],
    )
    return {
        file: total - fewest
        for (file, total), fewest in zip(doubtful.items(), found, strict=True)
        if fewest is not None
    }
