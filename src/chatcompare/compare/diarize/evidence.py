"""The stretches that differ, and the turns that the page draws."""

from itertools import repeat
from typing import Any

import numpy as np

from chatcompare.arrays import Ints, bounds_of, gaps, or_none, pick, slices, where
from chatcompare.chat.diagnostics import line_in_file
from chatcompare.compare.diarize.errors import NOBODY, Errors, kinds_of
from chatcompare.compare.diarize.figures import ERROR_KINDS
from chatcompare.compare.diarize.segments import Segments
from chatcompare.compare.diarize.turns import Spans, Turns
from chatcompare.compare.mode import SIDES
from chatcompare.compare.passages import written_lines
from chatcompare.compare.results import Change, Passage

# A timeline of more turns than this is drawn in coarser steps, which bounds its size.
_FINE_TURNS = 1500
_FINE_STEP_MS = 10
_COARSE_STEPS = 1500


def passages(segments: Segments, errors: Errors, threshold_ms: int) -> list[list[Passage]]:
    """Each pair of files' errors that last longer than the threshold, in order of time."""
    is_bound = np.ones(len(errors.segments) + 1, np.bool_)
    is_bound[1:-1] = (
        (gaps(errors.segments) != 1) | (gaps(errors.left) != 0) | (gaps(errors.right) != 0)
    )
    starts = segments.edges.take(errors.segments[is_bound[:-1]])
    ends = segments.edges.take(errors.segments[is_bound[1:]] + 1)
    long = where(ends - starts > threshold_ms)
    long = long.take(starts.take(long).argsort(kind="stable"))
    shown = Errors(*(each[is_bound[:-1]].take(long) for each in errors))

    files = segments.files.take(shown.segments)
    in_file = ((each.take(long) - segments.offsets.take(files)).tolist() for each in (starts, ends))
    times = list(zip(*in_file, strict=True))
    left_codes, left_lines, left_chat = _utterances(segments.sides[0], shown.left)
    right_codes, right_lines, right_chat = _utterances(segments.sides[1], shown.right)
    kinds, nothing = pick(list(ERROR_KINDS), kinds_of(shown)), repeat(None)
    changes = map(
        Change, kinds, nothing, nothing, nothing, nothing, left_codes, right_codes, strict=False
    )
    found = map(
        Passage,
        *(left_codes, right_codes, left_lines, right_lines, times, times),
        *(repeat(""), repeat(""), left_chat, right_chat, zip(changes)),
        strict=False,
    )
    return slices(list(found), files.searchsorted(np.arange(len(segments.offsets))))


def _utterances(turns: Turns, spans: Ints) -> tuple[list[str | None], list[int | None], list[str]]:
    """The speaker, line and text of the utterance that each span is from."""
    transcript, is_present = turns.transcript, spans != NOBODY
    utterances = turns.utterances.take(spans[is_present])
    speakers, lines = np.zeros((2, len(spans)), np.intp)
    speakers[is_present] = transcript.speaker_of.take(utterances).astype(np.intp) + 1
    lines[is_present] = line_in_file(transcript.lines.take(utterances))
    chat = ["", *written_lines(transcript, utterances)]
    return (
        pick([None, *transcript.speakers], speakers),
        or_none(lines, ~is_present),
        pick(chat, is_present.cumsum() * is_present),
    )


def timelines(left: Turns, right: Turns) -> list[dict[str, Any]]:
    """For each pair of files, each speaker's silences and turns in alternation, in steps."""
    lengths_ms = np.maximum(left.extents_ms()[1], right.extents_ms()[1])
    turns = np.bincount(np.append(left.files, right.files), minlength=len(lengths_ms))
    steps_ms = np.maximum(_FINE_STEP_MS, lengths_ms // _COARSE_STEPS * (turns > _FINE_TURNS))
    lanes = _lanes(left, steps_ms), _lanes(right, steps_ms)
    return [
        {"step_ms": step_ms, "windows_ms": windows, **dict(zip(SIDES, of_sides, strict=True))}
        for step_ms, windows, *of_sides in zip(
            steps_ms.tolist(), left.transcript.windows_ms, *lanes, strict=True
        )
    ]


def _lanes(turns: Turns, steps_ms: Ints) -> list[dict[str, list[int]]]:
    steps = steps_ms.take(turns.files)
    speakers, starts, ends = turns.spans
    rounded = Spans(speakers, (starts + steps // 2) // steps, (ends + steps // 2) // steps)
    speakers, starts, ends = rounded.select(rounded.starts < rounded.ends).joined()
    silences = starts.copy()
    silences[1:] -= ends[:-1] * (gaps(speakers) == 0)
    codes = turns.transcript.speakers
    lanes = slices(
        np.stack((silences, ends - starts), axis=1).ravel().tolist(),
        2 * bounds_of(np.bincount(speakers, minlength=len(codes))),
    )
    return list(map(dict, slices(list(zip(codes, lanes, strict=True)), turns.speaker_bounds)))
