"""One side's tokens, grouped by speaker."""

from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from chatcompare.arrays import Ints, places_in_runs, run_bounds
from chatcompare.chat.transcript import Transcript


class Side:
    """Tokens in file order within each speaker, speaker after speaker.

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
        sizes = np.bincount(speakers, minlength=len(transcript.speakers)).tolist()
        spans = (slice(*ends) for ends in pairwise(accumulate(sizes, initial=0)))
        self._spans = dict(zip(transcript.speakers, spans, strict=True))

    def __len__(self) -> int:
        return len(self.forms)

    def span(self, speaker: str | None) -> slice:
        return self._spans.get(speaker or "", slice(0, 0))

    def count(self, speaker: str | None) -> int:
        span = self.span(speaker)
        return int(span.stop - span.start)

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
    def lines(self) -> Ints:
        return self.transcript.lines.take(self.utterances)
