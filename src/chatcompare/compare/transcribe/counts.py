"""Counts what the alignments show, for each pair of speakers and each pair of files."""

from collections.abc import Mapping

import numpy as np

from chatcompare.arrays import Bools, Ints, bounds_of, count_values, ending_in, gaps, where
from chatcompare.chat.lexemes import DIGIT_MARKED, SWITCHED
from chatcompare.compare import edits
from chatcompare.compare.readings.aligner import Alignment
from chatcompare.compare.readings.choices import OPTIONAL
from chatcompare.compare.readings.matching import NOBODY, MatchedWords
from chatcompare.compare.readings.words import NO_WORD
from chatcompare.compare.transcribe.style import Style

_FORM_BITS = 32


def speaker_counts(matched: MatchedWords, style: Style) -> list[dict[str, int]]:
    """For each scored pair of speakers."""
    counts = _edit_counts(matched.by_speaker) | _switch_counts(matched)
    for name, speech, speakers in zip(
        ("left", "right"), matched.speech, matched.pairs, strict=True
    ):
        optional = speech.by_speaker(where(speech.words.track.flags & OPTIONAL != 0))
        counts[f"{name}_words"] = ending_in(gaps(speech.side.bounds) - optional, 0).take(speakers)
        counts[f"excluded_{name}_tokens"] = ending_in(speech.excluded, 0).take(speakers)

    def by_left(speakers: Ints) -> Ints:
        counted = np.bincount(speakers, minlength=len(matched.sides[0].codes))
        of_pairs: Ints = ending_in(counted, 0).take(matched.pairs[0])
        return of_pairs

    left, blind = matched.speech[0].words.track.speakers, matched.blind
    has_both = (blind.left.forms != NO_WORD) & (blind.right.forms != NO_WORD) & ~blind.is_wild
    aligned = by_left(blind.left.speakers[has_both])
    return _rows(
        counts
        | {
            "speaker_blind_wer_numerator": _blind_edits(matched),
            "aligned_words": aligned,
            "aligned_words_of_partners": aligned
            - by_left(blind.left.speakers.take(matched.misattributed(blind))),
            "optional_words": by_left(left.take(style.optional)),
            "optional_words_kept": by_left(left.take(style.kept)),
            "corrected_forms": by_left(matched.best.left.speakers.take(style.corrected)),
            "opposite_unintelligible": by_left(matched.best.left.speakers.take(style.opposite)),
        }
    )


def file_counts(matched: MatchedWords) -> list[dict[str, int]]:
    blind = matched.blind
    columns = gaps(blind.bounds)
    return _rows(
        {
            "speaker_blind_matches": columns - _per_span(blind, ~blind.is_equal),
            "speaker_blind_left_words": columns - _per_span(blind, blind.left.forms == NO_WORD),
            "speaker_blind_right_words": columns - _per_span(blind, blind.right.forms == NO_WORD),
            "swapped_speaker_edits": matched.saved_by_inferring(),
        }
    )


def _rows(columns: Mapping[str, Ints]) -> list[dict[str, int]]:
    rows = np.array(list(columns.values())).T.tolist()
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _per_span(alignment: Alignment, is_counted: Bools) -> Ints:
    return gaps(where(is_counted).searchsorted(alignment.bounds))


def _edit_counts(alignment: Alignment) -> dict[str, Ints]:
    differing = where(alignment.is_edit)
    bounds = differing.searchsorted(alignment.bounds)
    left, right = alignment.left.forms.take(differing), alignment.right.forms.take(differing)
    insertions, deletions = (
        gaps(bounds_of(each == NO_WORD).take(bounds)) for each in (left, right)
    )
    changed = gaps(bounds)
    matches = gaps(alignment.bounds) - changed - _per_span(alignment, alignment.is_wild)
    sizes = matches + changed - insertions, matches + changed - deletions
    shared = matches + _shared_words(left, right, changed)
    common = _common_subsequences(alignment, matches, shared, sizes)
    return {
        "matches": matches,
        "substitutions": changed - insertions - deletions,
        "deletions": deletions,
        "insertions": insertions,
        "wer_numerator": changed,
        "cwer_numerator": np.maximum(*sizes) - shared,
        "indel_numerator": sizes[0] + sizes[1] - 2 * common,
        "bag_indel_numerator": sizes[0] + sizes[1] - 2 * shared,
    }


def _shared_words(left: Ints, right: Ints, sizes: Ints) -> Ints:
    """For each run of columns, the words that both sides have in any order."""
    spans = np.arange(len(sizes)).repeat(sizes) << _FORM_BITS
    (keys, times), (others, other_times) = (
        count_values((spans + forms)[forms != NO_WORD]) for forms in (left, right)
    )
    both, here, there = np.intersect1d(keys, others, assume_unique=True, return_indices=True)
    shared = np.minimum(times.take(here), other_times.take(there))
    return np.bincount(both >> _FORM_BITS, shared, len(sizes)).astype(np.intp)


def _common_subsequences(
    alignment: Alignment, at_least: Ints, at_most: Ints, sizes: tuple[Ints, Ints]
) -> Ints:
    lengths = at_least.copy()
    if len(unknown := where(at_least < at_most)):
        is_tame = ~alignment.is_wild
        sides = alignment.left.forms, alignment.right.forms
        left, right = edits.symbols(*(each[is_tame & (each != NO_WORD)] for each in sides))
        one, other = (bounds_of(each).tolist() for each in sizes)
        for span in unknown.tolist():
            lengths[span] = edits.common_subsequence_length(
                left[one[span] : one[span + 1]],
                right[other[span] : other[span + 1]],
                int(at_least[span]),
            )
    return lengths


def _switch_counts(matched: MatchedWords) -> dict[str, Ints]:
    alignment = matched.by_speaker
    is_marked = np.zeros(alignment.bounds[-1], np.bool_)
    for side, track in zip(matched.sides, (alignment.left, alignment.right), strict=True):
        is_switched = side.transcript.roles & (SWITCHED | DIGIT_MARKED) == SWITCHED
        if is_switched.any():
            is_marked |= np.append(is_switched, False).take(track.positions)
    is_marked &= ~alignment.is_wild
    return {
        "code_switched_words": _per_span(alignment, is_marked),
        "code_switched_numerator": _per_span(alignment, is_marked & ~alignment.is_equal),
    }


def _blind_edits(matched: MatchedWords) -> Ints:
    """Each edit is charged to the speaker of its left word, or else of the left word before it."""
    blind = matched.blind
    columns = where(blind.is_edit)
    files = blind.bounds.searchsorted(columns, "right") - 1
    words = where(blind.left.forms != NO_WORD)
    firsts = words.searchsorted(blind.bounds)
    # An insertion that opens a file goes to its first word.
    nearest = np.maximum(words.searchsorted(columns, "right") - 1, firsts.take(files))
    pair_of = np.zeros(len(matched.sides[0].codes) + 1, np.intp)
    pair_of[matched.pairs[0]] = np.arange(matched.pairs.shape[1])
    speakers = ending_in(blind.left.speakers, NOBODY).take(ending_in(words, NO_WORD).take(nearest))
    has_words = gaps(firsts).take(files) > 0
    pairs = np.where(has_words, pair_of.take(speakers), matched.first_pairs.take(files))
    return np.bincount(pairs, minlength=matched.pairs.shape[1])
