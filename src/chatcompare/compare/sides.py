"""One side's tokens, grouped by speaker."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, bounds_of, ending_in, gaps, places_in_runs, run_bounds
from chatcompare.chat.diagnostics import line_in_file
from chatcompare.chat.headers import Headers
from chatcompare.chat.transcript import Transcript


class FileSide(NamedTuple):
    """Where one file is in a `Side`."""

    headers: Headers
    tokens: slice
    first_speaker: int
    spans: dict[str, slice]  # Each speaker's tokens, in the order of their codes.


class Voices(NamedTuple):
    """Who says each token. Each file has its own run of `codes`, from its `bounds`."""

    codes: list[str]
    bounds: list[int]
    of: Ints


class Tokens:
    """For each token: `forms`, `positions` and `utterances`."""

    def __init__(self, transcript: Transcript, positions: Ints, forms: Ints) -> None:
        self.transcript, self.positions, self.forms = transcript, positions, forms

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def utterances(self) -> Ints:
        return self.transcript.utterance_at.take(self.positions)

    @cached_property
    def utterance_bounds(self) -> Ints:
        """The first token of each utterance that has any, and then the number of tokens."""
        return run_bounds(self.utterances)

    @cached_property
    def places(self) -> Ints:
        """Each token's index within its utterance."""
        return places_in_runs(self.utterances)

    @cached_property
    def utterance_lines(self) -> Ints:
        return line_in_file(self.transcript.lines)


class Side(Tokens):
    """Tokens in file order within each speaker, speaker after speaker, file after file.

    `order` is each token's index as it was given. Speaker i has the code `codes[i]`, and the tokens
    from `bounds[i]` to `bounds[i + 1]`.
    """

    def __init__(
        self,
        transcript: Transcript,
        positions: Ints,
        forms: Ints | None = None,
        voices: Voices | None = None,
    ) -> None:
        """By default a token is the whole word at its position, said by its utterance's speaker."""
        forms = transcript.forms_at(positions) if forms is None else forms
        if voices is None:
            speakers = transcript.speaker_of.take(transcript.utterance_at.take(positions))
            voices = Voices(transcript.speakers, transcript.speaker_bounds, speakers)
        self.codes = voices.codes
        # The narrowest type that holds them is the quickest to sort.
        speakers = voices.of.astype(np.min_scalar_type(len(self.codes)), copy=False)
        self.order = speakers.argsort(kind="stable")
        super().__init__(transcript, positions.take(self.order), forms.take(self.order))
        self.bounds = bounds_of(np.bincount(speakers, minlength=len(self.codes)))
        self.files = list(self._files(voices.bounds))

    def _files(self, firsts: list[int]) -> Iterator[FileSide]:
        bounds = self.bounds.tolist()
        for headers, (first, end) in zip(self.transcript.headers, pairwise(firsts), strict=True):
            spans = {
                self.codes[each]: slice(bounds[each], bounds[each + 1])
                for each in range(first, end)
            }
            yield FileSide(headers, slice(bounds[first], bounds[end]), first, spans)

    @cached_property
    def in_file_order(self) -> Ints:
        """The tokens, as they were given. Each file's are at its own `tokens`."""
        return self.order.argsort()

    @cached_property
    def first_speech(self) -> list[int]:
        """For each speaker, a number that is lower the earlier they begin."""
        firsts = ending_in(self.order, len(self)).take(self.bounds[:-1])
        numbers: list[int] = np.where(gaps(self.bounds), firsts, len(self)).tolist()
        return numbers

    @cached_property
    def turns(self) -> Ints:
        """For each token, its utterance's index among those of its speaker."""
        speakers = self.transcript.speaker_of
        order = speakers.argsort(kind="stable")
        turns = np.empty(len(order), np.intp)
        turns[order] = places_in_runs(speakers.take(order))
        return turns.take(self.utterances)

    @cached_property
    def lines(self) -> Ints:
        return self.utterance_lines.take(self.utterances)
