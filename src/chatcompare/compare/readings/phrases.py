"""Readings that cover several words: replacements, repetitions, sums of money, unspaced phrases."""

import re
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise

import numpy as np

from chatcompare.arrays import Bools, Ints, bounds_of, ranges, where
from chatcompare.chat.lexemes import Kind
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.readings.choices import (
    CHOSEN,
    CONTINUED,
    MOST_WORDS,
    NO_CHOICE,
    OPTIONAL,
    TARGET,
    Reading,
    Token,
    flagged,
    joined,
)
from chatcompare.compare.readings.numbers import SCALES, ways_to_say_scaled
from chatcompare.compare.readings.vocabulary import Vocabulary
from chatcompare.compare.readings.words import Words

_REPETITION = re.compile(r"\[\s*[xX]\s*(\d{1,9})\s*\]")
_MOST_REPEATS, _MOST_GROUP_REPEATS = 100, 12

# Given the readings of each word of a phrase, those of the phrase.
Builder = Callable[[list[list[Reading]]], list[Reading]]


def with_phrases(words: Words, transcript: Transcript, vocabulary: Vocabulary) -> Words:
    phrases = _Phrases(words, transcript, vocabulary)
    if vocabulary.scoring.words == "either":
        phrases.add_replacements()
    phrases.add_sums_of_money()
    phrases.add_equivalences()
    phrases.add_repetitions()
    return phrases.words


class _Phrases:
    def __init__(self, words: Words, transcript: Transcript, vocabulary: Vocabulary) -> None:
        self.words, self._transcript, self._vocabulary = words, transcript, vocabulary
        self._folded = transcript.lexicon.folded

    def add_replacements(self) -> None:
        """The target is the usual reading, and the words as said are another."""
        transcript, (positions, _, flags, _) = self._transcript, self.words.track
        items, codes = transcript.scopes.items_with(Kind.REPLACEMENT)
        if not len(codes):
            return
        targets = where(transcript.kinds == int(Kind.TARGET))
        firsts, ends = self._first_tokens(np.array([targets, targets + 1]))
        flags[ranges(firsts, ends - firsts)] |= TARGET
        # Along a run of targets, position minus index stays the same.
        offsets, before = targets - np.arange(len(targets)), targets.searchsorted(codes)
        after = codes + 1 + offsets.searchsorted(codes + 1 - before, "right") - before
        starts, heads, ends = self._first_tokens(np.array([items, codes, after]))
        chosen = self._usable(starts, ends, (starts < heads) & (heads < ends))
        starts, heads, ends = (each.take(chosen) for each in (starts, heads, ends))

        # A word as said is outside the Mor domain, yet as much required as its target.
        said = ranges(starts, heads - starts)
        is_word = transcript.kinds.take(positions.take(said)) == Kind.WORD
        self.words.imposed[said[is_word]] = self.words.imposed.take(heads).repeat(heads - starts)[
            is_word
        ]
        self._choose(starts, ends, "replacement", _target_or_said, heads)
        is_kept = np.ones(len(positions), np.bool_)
        is_kept[said] = False
        self.words = self.words.only(is_kept)

    def add_sums_of_money(self) -> None:
        forms, texts = self.words.track.forms, self._folded.values
        amounts = where(self.words.choices[:-1] > CONTINUED)
        amounts = amounts[
            np.isin(forms.take(amounts + 1), self._folded.numbers(SCALES), kind="sort")
        ]
        amounts = amounts[[not texts[form][0].isalnum() for form in forms.take(amounts).tolist()]]
        reading = self._vocabulary.reading

        def build(parts: list[list[Reading]]) -> list[Reading]:
            amount, scale = parts[0][0][0], parts[-1][0][0]
            ways = ways_to_say_scaled(texts[amount.form], texts[scale.form])
            said = [
                reading(tuple(number.split())) + reading(tuple(rest.split()), scale.offset)
                for number, rest in ways
            ]
            usual = joined(parts)
            if not said:
                return usual
            return [usual[0], *(flagged(each, amount.flags & OPTIONAL) for each in said)]

        self._choose_usable(amounts, amounts + 2, "money", build)

    def add_equivalences(self) -> None:
        """A key in a script without spaces is found however its characters are spaced."""
        forms, reading = self.words.track.forms, self._vocabulary.reading
        if self._vocabulary.scoring.unit != "auto":
            return
        for key, replacement in self._vocabulary.scoring.equivalences:
            if len(units := reading((key,))) < 2:
                continue
            starts = where(forms[: max(len(forms) - len(units) + 1, 0)] == units[0].form)
            for place, unit in enumerate(units[1:], 1):
                starts = starts[forms.take(starts + place) == unit.form]

            build = _or_else(reading(replacement))
            self._choose_usable(starts, starts + len(units), ("equivalence", key), build)

    def add_repetitions(self) -> None:
        transcript = self._transcript
        codes = where(transcript.kinds == int(Kind.ANNOTATION))
        numbers = transcript.lexemes.take(codes)
        for number in set(numbers.tolist()):
            found = _REPETITION.fullmatch(transcript.lexicon.lexemes[number].written)
            if not found or (times := int(found[1])) < 2:
                continue
            item_start = transcript.scopes.item_start
            spans = [
                (item_start.get(code, code), code) for code in codes[numbers == number].tolist()
            ]
            starts, ends = self._first_tokens(np.array(spans).T)
            self._choose_usable(starts, ends, times, _repeated(times))

    def _first_tokens(self, positions: Ints) -> Ints:
        """The first token at or after each position."""
        known = self.words.track.positions
        return known.searchsorted(positions.astype(known.dtype))

    def _choose_usable(self, starts: Ints, ends: Ints, kind: Hashable, build: Builder) -> None:
        if len(starts):
            chosen = self._usable(starts, ends, starts < ends)
            self._choose(starts.take(chosen), ends.take(chosen), kind, build)

    def _usable(self, starts: Ints, ends: Ints, is_wanted: Bools) -> Ints:
        """The runs of tokens that are one speaker's, in one utterance, and cut no other choice."""
        track, wanted = self.words.track, where(is_wanted & (ends - starts <= MOST_WORDS))
        starts, ends = starts.take(wanted), ends.take(wanted)
        is_continued = np.append(self.words.choices == CONTINUED, False)
        utterances = self._transcript.utterance_at.take(track.positions.take([starts, ends - 1]))
        is_usable = (utterances[0] == utterances[1]) & ~is_continued.take([starts, ends]).any(0)
        turns = where(track.speakers[1:] != track.speakers[:-1])
        is_usable &= turns.searchsorted(starts) == turns.searchsorted(ends - 1)
        # Of runs that overlap, the first and longest is used.
        order = np.lexsort((-ends, starts))
        order = order[is_usable.take(order)]
        reach = np.maximum.accumulate(ends.take(order))
        usable: Ints = wanted.take(order[starts.take(order) >= np.append(0, reach)[:-1]])
        return usable

    def _choose(
        self, starts: Ints, ends: Ints, kind: Hashable, build: Builder, heads: Ints | None = None
    ) -> None:
        """Make each run of tokens one choice, which begins at its head."""
        words, known = self.words, self._vocabulary.phrases
        heads = starts if heads is None else heads
        positions, forms, flags, _ = words.track
        tokens = ranges(starts, ends - starts)
        offsets = positions.take(tokens) - positions.take(heads).repeat(ends - starts)
        facts = (each.take(tokens) for each in (forms, flags, words.choices, words.imposed))
        rows = np.stack((*facts, offsets), 1).astype(np.int32)
        packed, width = rows.tobytes(), rows.shape[1] * rows.itemsize
        numbers = []
        for first, end in pairwise(bounds_of(ends - starts).tolist()):
            key = kind, packed[first * width : end * width]
            if key not in known:
                known[key] = words.table.number(build(list(self._parts(rows[first:end].tolist()))))
            numbers.append(known[key])
        flags[tokens] |= CHOSEN
        words.choices[tokens] = CONTINUED
        words.choices[heads] = numbers
        words.imposed[tokens] = False

    def _parts(self, rows: list[list[int]]) -> Iterator[list[Reading]]:
        for form, flags, choice, is_imposed, offset in rows:
            if choice != CONTINUED:
                own = [(Token(form),)] if choice == NO_CHOICE else self.words.table.readings[choice]
                added = flags & TARGET | OPTIONAL * is_imposed
                yield [flagged(reading, added, offset) for reading in own]


def _target_or_said(parts: list[list[Reading]]) -> list[Reading]:
    target = joined([part for part in parts if part[0][0].offset >= 0])
    said = [part for part in parts if part[0][0].offset < 0 and not part[0][0].flags & TARGET]
    return target + joined(said)


def _or_else(other: Reading) -> Builder:
    def build(parts: list[list[Reading]]) -> list[Reading]:
        usual = joined(parts)
        return [*usual, flagged(other, usual[0][0].flags & OPTIONAL)]

    return build


def _repeated(times: int) -> Builder:
    def build(parts: list[list[Reading]]) -> list[Reading]:
        readings = joined(parts)
        if all(len(reading) == 1 for reading in readings):
            more = min(times, _MOST_REPEATS) - 1
            return [reading + flagged(reading, OPTIONAL) * more for reading in readings]
        counts = range(1, min(times, _MOST_GROUP_REPEATS) + 1)
        return [reading * count for count in counts for reading in readings]

    return build
