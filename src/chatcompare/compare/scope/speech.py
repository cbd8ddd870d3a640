"""Some utterances of one file, with the words and times by which they can be placed."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, Memo, ending_in, ranges, where
from chatcompare.chat.bullets import UNTIMED
from chatcompare.chat.lexemes import MOR_WORD, WOR_WORD
from chatcompare.chat.transcript import Transcript

# From here on lie the scripts that are written without spaces.
_FIRST_UNSPACED = "\u0e00"
_LATIN_AND_GREEK_EXTENSIONS = range(0x1D00, 0x2E80)
_NEVER = np.iinfo(np.int64).max


class Words(NamedTuple):
    """A word of an unspaced script has a form for each character, all at its position."""

    positions: Ints
    forms: Ints

    def between(self, first: int, end: int) -> list[int]:
        forms: list[int] = self.forms[slice(*self.positions.searchsorted((first, end)))].tolist()
        return forms


class Speech:
    def __init__(self, transcript: Transcript, utterances: Ints) -> None:
        self.transcript = transcript
        self.utterances = utterances

    @cached_property
    def positions(self) -> Ints:
        transcript = self.transcript
        starts = transcript.starts.take(self.utterances)
        ends = ending_in(transcript.starts, len(transcript.lexemes)).take(self.utterances + 1)
        return ranges(starts, ends - starts)

    @cached_property
    def said(self) -> Words:
        """With fillers and retraced words, as a verbatim transcript has them."""
        return self._words(WOR_WORD)

    @cached_property
    def meant(self) -> Words:
        """As a tidy transcript has them."""
        return self._words(MOR_WORD)

    def _words(self, role: int) -> Words:
        positions = self.positions[self.transcript.roles.take(self.positions) & role != 0]
        forms = self.transcript.forms_at(positions)
        folded = self.transcript.lexicon.folded

        def split(form: int) -> list[int]:
            text = folded.values[form]
            return folded.numbers(text) if any(map(_is_unspaced, text)) else [form]

        if all(folded.values[form].isascii() for form in np.unique(forms).tolist()):
            return Words(positions, forms)
        pieces = Memo(split).each(forms.tolist())
        return Words(positions.repeat(list(map(len, pieces))), np.concatenate(pieces))

    @cached_property
    def _times_ms(self) -> tuple[Ints, Ints]:
        starts, ends = self.transcript.utterance_times_ms
        return starts.take(self.utterances), ends.take(self.utterances)

    @cached_property
    def extent_ms(self) -> tuple[int, int] | None:
        """From the earliest bullet to the latest."""
        starts, ends = self._times_ms
        is_timed = starts != UNTIMED
        return (int(starts[is_timed].min()), int(ends.max())) if is_timed.any() else None

    @property
    def known_extent_ms(self) -> tuple[int | None, int | None]:
        """The same, but None at an end where words lie beyond the bullets."""
        if self.extent_ms is None:
            return None, None
        timed = self.utterances[self._times_ms[0] != UNTIMED]
        worded = self.transcript.utterance_at.take(self.said.positions)
        return (
            None if (worded[:1] < timed[0]).any() else self.extent_ms[0],
            None if (worded[-1:] > timed[-1]).any() else self.extent_ms[1],
        )

    @cached_property
    def bounds_ms(self) -> tuple[Ints, Ints]:
        """When each utterance can have begun and ended. An untimed one is within its neighbours."""
        starts, ends = self._times_ms
        timed = where(starts != UNTIMED)
        indices = np.arange(len(starts))
        return (
            ending_in(starts.take(timed), -1).take(timed.searchsorted(indices, "right") - 1),
            ending_in(ends.take(timed), _NEVER).take(timed.searchsorted(indices)),
        )

    def during(self, start_ms: int | None, end_ms: int | None) -> Speech:
        """Without the utterances that lie wholly outside these times."""
        starts, ends = self.bounds_ms
        is_kept = np.ones(len(starts), np.bool_)
        if start_ms is not None:
            is_kept &= (ends > start_ms) | (starts >= start_ms)
        if end_ms is not None:
            is_kept &= (starts < end_ms) | (ends <= end_ms)
        return self if is_kept.all() else Speech(self.transcript, self.utterances[is_kept])

    def cut_before(self, word: int) -> int:
        """The position at which to part the `said` words before this one from the rest."""
        positions, transcript = self.said.positions, self.transcript
        if word == len(positions):
            return len(transcript.lexemes)
        if word == 0:
            return 0
        before, utterance = transcript.utterance_at.take(positions[word - 1 : word + 1])
        return int(positions[word] if before == utterance else transcript.starts[utterance])


def _is_unspaced(character: str) -> bool:
    return character >= _FIRST_UNSPACED and ord(character) not in _LATIN_AND_GREEK_EXTENSIONS
