"""When each speaker of one side speaks."""

from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, bounds_of, gaps, where
from chatcompare.chat.transcript import Transcript


class Spans(NamedTuple):
    """Stretches of time, by speaker and then by start. No two of a speaker overlap."""

    speakers: Ints
    starts: Ints
    ends: Ints

    def select(self, chosen: Ints | Bools) -> Spans:
        return Spans(*(each[chosen] for each in self))

    def joined(self) -> Spans:
        """With those that touch made one."""
        is_bound = np.ones(len(self.starts) + 1, np.bool_)
        is_bound[1:-1] = (self.starts[1:] > self.ends[:-1]) | (gaps(self.speakers) != 0)
        firsts, lasts = is_bound[:-1], is_bound[1:]
        return Spans(self.speakers[firsts], self.starts[firsts], self.ends[lasts])


class Turns:
    """`spans` are the bullets, less what an earlier one of the same speaker covers.

    Each is from one of `utterances`, in one of `files`. `untimed` is a count for each speaker.
    """

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.speaker_bounds = np.array(transcript.speaker_bounds)
        file_count = len(transcript.headers)
        self.file_of_speaker = np.arange(file_count).repeat(gaps(self.speaker_bounds))

        bullets, speaker_of = transcript.bullets, transcript.speaker_of.astype(np.intp)
        is_timed = np.zeros(len(transcript), np.bool_)
        is_timed[bullets.utterances[bullets.starts_ms <= bullets.ends_ms]] = True
        in_scope = transcript.utterances_in_scope
        self.untimed = np.bincount(
            speaker_of[in_scope & ~is_timed], minlength=len(transcript.speakers)
        )

        # Where the scope has times, they decide, so that both sides are cut at the same moment.
        has_windows = np.array([each is not None for each in transcript.windows_ms])
        file_of = self.file_of_speaker.take(speaker_of)
        is_used = in_scope | has_windows.take(file_of)
        kept = where(is_used.take(bullets.utterances) & (bullets.starts_ms < bullets.ends_ms))
        utterances = bullets.utterances.take(kept)
        self.spans, order = _without_self_overlap(
            speaker_of.take(utterances), bullets.starts_ms.take(kept), bullets.ends_ms.take(kept)
        )
        self.utterances = utterances.take(order)
        self.files = file_of.take(self.utterances)
        # A file with no utterance says that nobody spoke. One with no bullets says nothing.
        self.lacks_bullets: Bools = (np.bincount(file_of[is_used], minlength=file_count) > 0) & (
            np.bincount(self.files, minlength=file_count) == 0
        )

    def extents_ms(self) -> tuple[Ints, Ints]:
        """When each file's speech begins and ends. Both are 0 if it has none."""
        ends = np.zeros(len(self.lacks_bullets), np.int64)
        np.maximum.at(ends, self.files, self.spans.ends)
        starts = ends.copy()
        np.minimum.at(starts, self.files, self.spans.starts)
        return starts, ends


def _without_self_overlap(speakers: Ints, starts: Ints, ends: Ints) -> tuple[Spans, Ints]:
    """The spans, and the index of the bullet that each is from."""
    # Laying the speakers end to end lets one sort and one running maximum serve them all.
    lengths = np.zeros(speakers.max(initial=0) + 1, np.int64)
    np.maximum.at(lengths, speakers, ends)
    offsets = bounds_of(lengths).take(speakers)
    order = (starts + offsets).argsort(kind="stable")
    starts, ends, offsets = starts.take(order), ends.take(order), offsets.take(order)
    reached = np.maximum.accumulate(ends + offsets)
    starts[1:] = np.maximum(starts[1:], reached[:-1] - offsets[1:])
    is_new = starts < ends
    return Spans(speakers.take(order), starts, ends).select(is_new), order[is_new]
