"""One side's tokens, grouped by speaker."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, places_in_runs, run_bounds
from chatcompare.chat.diagnostics import line_in_file
from chatcompare.chat.headers import Headers
from chatcompare.chat.transcript import Transcript


class FileSide(NamedTuple):
    """Where one file is in a `Side`."""

    headers: Headers
    tokens: slice
    first_speaker: int
    spans: dict[str, slice]  # Each speaker's tokens, in the order of their codes.


class Side:
    """Tokens in file order within each speaker, speaker after speaker, file after file.

    For each token: `forms`, `positions`, `utterances`, and `order`, its index as it was given.
    """

    def __init__(self, transcript: Transcript, positions: Ints, forms: Ints | None = None) -> None:
        """Without `forms`, a token is the whole word at its position."""
        forms = transcript.forms_at(positions) if forms is None else forms
        self.transcript = transcript
        utterances = transcript.utterance_at.take(positions)
        self.forms_in_file_order = forms
        self.speakers_in_file_order = speakers = transcript.speaker_of.take(utterances)
        self.order = speakers.argsort(kind="stable")
        self.forms = forms.take(self.order)
        self.positions = positions.take(self.order)
        self.utterances = utterances.take(self.order)
        self.files = list(self._files())

    def _files(self) -> Iterator[FileSide]:
        transcript = self.transcript
        sizes = np.bincount(self.speakers_in_file_order, minlength=len(transcript.speakers))
        bounds = list(accumulate(sizes.tolist(), initial=0))
        for headers, (first, end) in zip(
            transcript.headers, pairwise(transcript.speaker_bounds), strict=True
        ):
            spans = {
                transcript.speakers[each]: slice(bounds[each], bounds[each + 1])
                for each in range(first, end)
            }
            yield FileSide(headers, slice(bounds[first], bounds[end]), first, spans)

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def utterance_bounds(self) -> Ints:
        """The first token of each utterance that has any, and then the number of tokens."""
        return run_bounds(self.utterances)

    @cached_property
    def places(self) -> Ints:
        """Each token's index within its utterance."""
        return places_in_runs(self.utterances)

    @cached_property
    def turns(self) -> Ints:
        """For each token, its utterance's index among those of its speaker."""
        speakers = self.transcript.speaker_of
        order = speakers.argsort(kind="stable")
        turns = np.empty(len(order), np.intp)
        turns[order] = places_in_runs(speakers.take(order))
        return turns.take(self.utterances)

    @cached_property
    def utterance_lines(self) -> Ints:
        return line_in_file(self.transcript.lines)

    @cached_property
    def lines(self) -> Ints:
        return self.utterance_lines.take(self.utterances)
