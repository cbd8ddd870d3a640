"""Compares who spoke when, as md-eval and pyannote.metrics count it."""

from typing import Any

import numpy as np

from chatcompare.arrays import Ints, as_rows, bounds_of, ending_in, gaps, slices
from chatcompare.chat.lexemes import MOR_UNTRANSCRIBED, MOR_WORD
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.assignment import best_assignment
from chatcompare.compare.diarize import evidence, figures
from chatcompare.compare.diarize.errors import NOBODY, Errors, Meetings, kinds_of
from chatcompare.compare.diarize.options import DiarizeOptions
from chatcompare.compare.diarize.segments import MAX_MEETINGS_PER_TURN, Segments
from chatcompare.compare.diarize.turns import Turns
from chatcompare.compare.mode import SIDES, UNDEFINED
from chatcompare.compare.pool import Pool
from chatcompare.compare.results import Comparison, UnpairableError, add_up
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import Speakers, speakers_by_gain


def compare(
    left: Transcript, right: Transcript, options: DiarizeOptions
) -> list[Comparison | UnpairableError]:
    turns = Turns(left), Turns(right)
    segments = Segments(*turns, options)
    meetings = Meetings(segments)
    on_left, on_right = (
        Side(each, each.positions(MOR_WORD | MOR_UNTRANSCRIBED)) for each in (left, right)
    )
    matches = speakers_by_gain(on_left, on_right, options, meetings.shared_ms)

    # Each scored pair of speakers is a row.
    pairs = [each.numbers() if isinstance(each, Speakers) else [] for each in matches]
    row_bounds = bounds_of(np.array(list(map(len, pairs))))
    speakers = np.array([pair for of_file in pairs for pair in of_file], np.intp).reshape(-1, 2).T
    rows = _rows(speakers[0], left), _rows(speakers[1], right)
    errors = meetings.errors(*rows)
    counts = slices(as_rows(_count(meetings, errors, speakers, rows)), row_bounds)
    pair_counts = as_rows(_count_pairs(meetings, rows))
    passages = evidence.passages(segments, errors, options.review_threshold_ms)
    timelines = evidence.timelines(*turns)

    def comparison(file: int, matched: Speakers) -> Comparison | UnpairableError:
        if segments.is_crowded[file]:
            return UnpairableError(
                "too_much_overlap",
                "so many people speak at once that a turn overlaps more than the limit of "
                f"{MAX_MEETINGS_PER_TURN} others, on average",
            )
        speaker_rows = matched.rows(counts[file])
        totals = add_up(speaker_rows) | pair_counts[file]
        if matched.is_paired_by_code(options) and totals["confusion_ms"]:
            lost = _most_shared_ms(meetings.shared_ms(file)) - totals["shared_ms"]
            pair_counts[file]["confusion_from_codes_ms"] = lost
        return Comparison(
            speaker_rows,
            _describe(matched) | {"notes": figures.notes(totals)},
            passages[file],
            pair_counts[file],
            for_view=timelines[file],
        )

    return [
        comparison(file, each) if isinstance(each, Speakers) else each
        for file, each in enumerate(matches)
    ]


def describe_pool(pool: Pool) -> dict[str, Any]:
    return {"notes": figures.notes(pool.figures)}


def _describe(speakers: Speakers) -> dict[str, object]:
    """Without numbers of words, which say nothing of a speaker here."""
    alone = speakers.unmatched
    return speakers.describe() | {
        "unmatched_left_speakers": [{"speaker": each.left} for each in alone if each.left],
        "unmatched_right_speakers": [{"speaker": each.right} for each in alone if each.right],
    }


def _rows(speakers: Ints, transcript: Transcript) -> Ints:
    """Each speaker's row, from each row's speaker."""
    rows = np.full(len(transcript.speakers) + 1, NOBODY)
    rows[speakers] = np.arange(len(speakers))
    return rows[:-1]


def _count(
    meetings: Meetings, errors: Errors, speakers: Ints, rows: tuple[Ints, Ints]
) -> dict[str, Ints]:
    """For each row. A false alarm is the right speaker's, and any other error the left's."""
    segments, count = meetings.segments, speakers.shape[1]
    counts, owners = {}, []
    for at, (side, turns) in enumerate(zip(SIDES, segments.sides, strict=True)):
        voices = meetings.voices[at]
        speech_ms = segments.time_by(voices.speakers, voices.segments, len(rows[at]))
        untimed = turns.untimed * ~segments.lacks_bullets.take(turns.file_of_speaker)
        counts[f"{side}_speech_ms"] = ending_in(speech_ms, 0).take(speakers[at])
        counts[f"{side}_speakers"] = np.sign(counts[f"{side}_speech_ms"])
        counts[f"{side}_untimed_utterances"] = ending_in(untimed, 0).take(speakers[at])
        owners.append(ending_in(rows[at].take(turns.spans.speakers), NOBODY).take(errors[1 + at]))

    cells = kinds_of(errors) * count + np.where(errors.left == NOBODY, owners[1], owners[0])
    by_kind = segments.time_by(cells, errors.segments, 3 * count).reshape(3, count)
    counts |= {f"{kind}_ms": ms for kind, ms in zip(figures.ERROR_KINDS, by_kind, strict=True)}
    shared = counts["left_speech_ms"] - counts["missed_ms"] - counts["confusion_ms"]
    either = counts["left_speech_ms"] + counts["right_speech_ms"] - shared
    jaccard_error = (1 - shared / np.maximum(either, 1)) * counts["left_speakers"]
    return counts | {
        "shared_ms": shared,
        "error_ms": by_kind.sum(0),
        "jaccard_error_billionths": np.rint(jaccard_error * figures.BILLION).astype(np.int64),
    }


def _count_pairs(meetings: Meetings, rows: tuple[Ints, Ints]) -> dict[str, Ints]:
    segments = meetings.segments
    files = np.arange(len(gaps(segments.offsets)))
    counts: dict[str, Ints] = {UNDEFINED: segments.lacks_bullets.astype(np.intp)}
    for at, (side, other) in enumerate((SIDES, SIDES[::-1])):
        counts[f"{side}_files_without_bullets"] = segments.sides[at].lacks_bullets.astype(np.intp)
        counts[f"{side}_speech_out_of_scope_ms"] = segments.out_of_scope_ms[at]
        begins, ends = segments.on_clock(files, *segments.sides[1 - at].extents_ms())
        starts = segments.edges[:-1]
        is_beyond = (starts < begins.take(segments.files)) | (starts >= ends.take(segments.files))
        # Where the other side found nobody, no scope would help.
        is_beyond &= (begins < ends).take(segments.files)
        voices = meetings.voices[at]
        is_scored = rows[at].take(voices.speakers) != NOBODY
        beyond = voices.segments[is_beyond.take(voices.segments) & is_scored]
        counts[f"{side}_speech_beyond_{other}_ms"] = segments.time_by(
            segments.files.take(beyond), beyond, len(files)
        )
    return counts


def _most_shared_ms(shared_ms: Ints) -> int:
    return int(shared_ms[best_assignment(shared_ms, np.zeros(shared_ms.shape, np.bool_))].sum())
