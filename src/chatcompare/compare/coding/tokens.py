"""All that one side's scored speakers say, as one row of tokens over a group of files."""

from functools import cached_property

import numpy as np

from chatcompare.arrays import (
    Bools,
    Ints,
    bounds_of,
    byte_table,
    ending_in,
    gaps,
    run_bounds,
    where,
)
from chatcompare.chat.lexemes import WORD_KINDS, Kind
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.readings.choices import OPTIONAL
from chatcompare.compare.readings.speech import Speech
from chatcompare.compare.readings.words import NO_WORD, Track

# The types of token. An edge stands before each file and after the last. An utterance that has no
# other token has a blank.
FLUENT, DISFLUENT, UNINTELLIGIBLE, UNTRANSCRIBED, BLANK, EDGE = range(6)
UNSCORED = -1

Pairs = Ints  # Two rows: numbers on the left, and the numbers that go with them on the right.

_IS_SAID = byte_table(*WORD_KINDS)


class SideTokens:
    """For each token: `positions`, `forms`, `types`, `rows` and `slots`.

    A *row* numbers a scored pair of speakers, so partners have the same. A *slot* numbers an
    utterance or an edge. `of_columns` has the token of each column of the alignment, or NO_WORD.
    """

    def __init__(self, speech: Speech, aligned: Track, scored: Ints) -> None:
        """`scored` has this side's speaker of each row."""
        self.transcript = transcript = speech.side.transcript
        self.codes = speech.side.codes
        self.speaker_of_row = scored
        row_of = np.full(len(self.codes) + 1, UNSCORED, np.int32)
        row_of[scored] = np.arange(len(scored))
        row_of[-1] = UNSCORED
        self._utterance_rows = row_of.take(_utterance_speakers(speech))

        columns = where(aligned.forms != NO_WORD)
        words = self._of_words(aligned.take(columns), row_of)
        parts = [words, self._dropped(speech.words.track, row_of, words[0]), self._unheard()]
        parts = [self._edges(), *parts, self._blanks(np.concatenate([each[0] for each in parts]))]
        positions, forms, types, rows = map(np.concatenate, zip(*parts, strict=True))

        # The words of `<a b> [x 2]` repeat their positions, and must stay in their order.
        keys, in_columns = positions.copy(), np.arange(len(columns)) + len(parts[0][0])
        keys[in_columns] = np.maximum.accumulate(words[0])
        order = keys.argsort(kind="stable")
        self.positions, self.forms = positions.take(order), forms.take(order)
        self.types, self.rows = types.astype(np.uint8).take(order), rows.take(order)
        places = np.empty(len(order), np.intp)
        places[order] = np.arange(len(order))
        self.of_columns = np.full(len(aligned.forms), NO_WORD)
        self.of_columns[columns] = places.take(in_columns)

        self.edges = where(self.types == EDGE)
        utterances = ending_in(transcript.utterance_at, 0).take(self.positions)
        utterances[self.edges] = -1 - np.arange(len(self.edges))
        self._slot_bounds = run_bounds(utterances)
        self.slots = np.arange(len(self._slot_bounds) - 1).repeat(gaps(self._slot_bounds))
        self.slot_utterances = utterances.take(self._slot_bounds[:-1])  # Negative for an edge.

    def __len__(self) -> int:
        return len(self.types)

    @cached_property
    def slot_rows(self) -> Ints:
        """The row of an utterance's speaker or, if they are unscored, of the word interposed."""
        rows = ending_in(self._utterance_rows, UNSCORED).take(self.slot_utterances.clip(-1))
        filled: Ints = np.where(rows == UNSCORED, self.rows.take(self._slot_bounds[:-1]), rows)
        return filled

    @cached_property
    def terminators(self) -> Ints:
        """For each token, the lexeme that ends its utterance, or NO_WORD."""
        transcript = self.transcript
        positions = where(transcript.whole.kinds == Kind.TERMINATOR)
        lexemes = np.full(len(transcript) + 1, NO_WORD)
        lexemes[transcript.utterance_at.take(positions)] = transcript.lexemes.take(positions)
        of_slots: Ints = lexemes.take(self.slot_utterances.clip(-1))
        return of_slots.take(self.slots)

    @cached_property
    def _fluent_before(self) -> Ints:
        return bounds_of(self.types == FLUENT)

    def fluent_between(self, tokens: Ints, following: Ints) -> Ints:
        return self._fluent_before.take(following) - self._fluent_before.take(tokens + 1)

    def slots_of_utterances(self, utterances: Ints) -> Ints:
        """UNSCORED for one that has no slot."""
        slots, own = np.full(len(self.transcript), UNSCORED), where(self.slot_utterances >= 0)
        slots[self.slot_utterances.take(own)] = own
        chosen: Ints = slots.take(utterances)
        return chosen

    def last_tokens(self, slots: Ints) -> Ints:
        return self._slot_bounds.take(slots + 1) - 1

    def per_slot(self, tokens: Ints | Bools) -> Ints:
        return np.bincount(self.slots[tokens], minlength=len(self.slot_utterances))

    def files_of(self, tokens: Ints) -> Ints:
        return self.edges.searchsorted(tokens, "right") - 1

    def _of_words(self, track: Track, row_of: Ints) -> tuple[Ints, ...]:
        types = np.where(track.flags & OPTIONAL, DISFLUENT, FLUENT)
        positions = _as_said(self.transcript, track.positions)
        return positions, track.forms, types, row_of.take(track.speakers)

    def _dropped(self, track: Track, row_of: Ints, aligned: Ints) -> tuple[Ints, ...]:
        """The optional words that the alignment has no use for."""
        optional = self._of_words(track.take(where(track.flags & OPTIONAL)), row_of)
        is_aligned = np.zeros(len(self.transcript.kinds), np.bool_)
        is_aligned[aligned] = True
        positions, _, _, rows = optional
        kept = ~is_aligned.take(positions) & (rows != UNSCORED)
        return tuple(each[kept] for each in optional)

    def _unheard(self) -> tuple[Ints, ...]:
        transcript = self.transcript
        positions = where(transcript.kinds == Kind.UNTRANSCRIBED)
        rows = self._utterance_rows.take(transcript.utterance_at.take(positions))
        positions, rows = positions[rows != UNSCORED], rows[rows != UNSCORED]
        forms = transcript.forms_at(positions)
        is_www = forms == transcript.lexicon.folded.number("www")
        return positions, forms, np.where(is_www, UNTRANSCRIBED, UNINTELLIGIBLE), rows

    def _blanks(self, others: Ints) -> tuple[Ints, ...]:
        transcript = self.transcript
        is_blank = transcript.utterances_in_scope & (self._utterance_rows != UNSCORED)
        is_blank[transcript.utterance_at.take(others)] = False
        positions = transcript.starts[is_blank]
        forms = np.full(len(positions), transcript.lexicon.folded.number("0"))
        return positions, forms, np.full(len(positions), BLANK), self._utterance_rows[is_blank]

    def _edges(self) -> tuple[Ints, ...]:
        transcript = self.transcript
        starts = ending_in(transcript.starts, len(transcript.kinds))
        positions = starts.take(transcript.file_utterances)
        return positions, *(np.full(len(positions), each) for each in (NO_WORD, EDGE, UNSCORED))


def _utterance_speakers(speech: Speech) -> Ints:
    """By the numbers of its `Side`, which also has those who only interpose a word."""
    transcript = speech.side.transcript
    bounds, numbers = transcript.speaker_bounds, []
    for index, file in enumerate(speech.side.files):
        own = {code: number for number, code in enumerate(file.spans, file.first_speaker)}
        numbers += [own[code] for code in transcript.speakers[bounds[index] : bounds[index + 1]]]
    return np.array(numbers, np.intp).take(transcript.speaker_of)


def _as_said(transcript: Transcript, positions: Ints) -> Ints:
    """A word of a `[: target]` takes the position of the word as said, which has the codes."""
    targets = where(transcript.kinds.take(positions) == Kind.TARGET)
    if not len(targets):
        return positions
    said = np.append(0, where(_IS_SAID.take(transcript.kinds)))
    own, positions = positions.take(targets), positions.copy()
    starts = transcript.starts.take(transcript.utterance_at.take(own))
    positions[targets] = np.maximum(said.take(said.searchsorted(own) - 1), starts)
    return positions
