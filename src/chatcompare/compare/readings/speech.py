"""Reads one side's words, with their readings and their speakers."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, are_among, byte_table, look_up, ranges, spliced, where
from chatcompare.chat import lexemes
from chatcompare.chat.languages import numbered_languages
from chatcompare.chat.lexemes import Kind
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.readings.choices import OPTIONAL, WILD
from chatcompare.compare.readings.phrases import with_phrases
from chatcompare.compare.readings.scoring import Scoring
from chatcompare.compare.readings.variants import Context
from chatcompare.compare.readings.vocabulary import (
    BY_CONTEXT,
    EXCLUDED,
    EXPANDED,
    NO_TOKEN,
    Vocabulary,
    interposed,
)
from chatcompare.compare.readings.words import Track, Words
from chatcompare.compare.sides import Side, Voices

_MOR = lexemes.MOR_WORD | lexemes.MOR_UNTRANSCRIBED
_REQUIRED = {"either": _MOR, "mor": _MOR, "spoken": lexemes.WOR_WORD | lexemes.WOR_UNTRANSCRIBED}
_SAID = (Kind.WORD, Kind.FILLER, Kind.FRAGMENT, Kind.UNTRANSCRIBED, Kind.EVENT)
_IS_READ = {"either": byte_table(*_SAID, Kind.TARGET), "spoken": byte_table(*_SAID)}


class Speech(NamedTuple):
    words: Words
    side: Side  # The same tokens, grouped by speaker.
    excluded: Ints  # For each speaker, how many tokens are counted apart.
    split_files: set[int]  # Those in which a word became several units.

    def by_speaker(self, tokens: Ints) -> Ints:
        """How many of these tokens each speaker has."""
        return np.bincount(self.words.track.speakers.take(tokens), minlength=len(self.excluded))


def read_speech(transcript: Transcript, scoring: Scoring, *, is_left: bool) -> Speech:
    """Only on the left do `xxx`, `yyy` and `www` stand for words."""
    lexicon = transcript.lexicon
    vocabulary = lexicon.table(scoring, lambda: Vocabulary(lexicon, scoring))
    if scoring.words == "mor":
        positions = transcript.positions(_MOR)
    else:
        positions = where(are_among(transcript.kinds, _IS_READ[scoring.words]))
    words, split = _tokens(transcript, vocabulary, positions)
    voices = _voices(transcript, words)

    positions, forms, flags, speakers = words.track
    is_wild = flags & WILD != 0
    apart = where(is_wild | (forms < 0))
    counted = apart[~words.imposed.take(apart) & (forms.take(apart) != NO_TOKEN)]
    excluded = np.bincount(speakers.take(counted), minlength=len(voices.codes))
    if len(apart):
        words = words.only((forms >= 0) if is_left else (forms >= 0) & ~is_wild)
    if scoring.words != "mor":
        words = with_phrases(words, transcript, vocabulary)
    side = Side(
        transcript,
        words.track.positions,
        words.track.forms,
        voices._replace(of=words.track.speakers),
    )
    return Speech(words, side, excluded, set(transcript.files_at(split).tolist()))


def _tokens(transcript: Transcript, vocabulary: Vocabulary, positions: Ints) -> tuple[Words, Ints]:
    """The tokens of the lexemes at these positions, and where a word became several units."""
    numbers = transcript.lexemes.take(positions)
    forms = vocabulary.entries(numbers)
    if len(local := where(forms == BY_CONTEXT)):
        contexts = _contexts(transcript, positions.take(local))
        forms[local] = vocabulary.entries_in(numbers.take(local), *contexts)

    expanded = where(forms <= EXPANDED)
    entries = EXPANDED - forms.take(expanded)
    split = positions.take(expanded[look_up(vocabulary.is_split, entries) != 0])
    new_sizes = look_up(vocabulary.sizes, entries)
    if len(uneven := where(new_sizes != 1)):
        at, sizes = expanded.take(uneven), new_sizes.take(uneven)
        positions, forms = (
            spliced(each, at, each.take(at).repeat(sizes), sizes) for each in (positions, forms)
        )
        expanded = where(forms <= EXPANDED)
    sources = ranges(look_up(vocabulary.starts, entries), new_sizes)
    forms[expanded] = look_up(vocabulary.forms, sources)

    imposed = transcript.roles.take(positions) & _REQUIRED[vocabulary.scoring.words] == 0
    flags = imposed * np.uint8(OPTIONAL)
    flags[expanded] |= look_up(vocabulary.flags, sources)
    choices = np.zeros(len(forms), np.int32)
    choices[expanded] = look_up(vocabulary.choice_numbers, sources)
    speakers = transcript.speaker_of.astype(np.int32).take(transcript.utterance_at.take(positions))
    track = Track(positions.astype(np.int32), forms, flags, speakers)
    return Words(track, choices, imposed, vocabulary.choices), split


def _contexts(transcript: Transcript, positions: Ints) -> tuple[Ints, list[Context]]:
    """Each position's index among the distinct contexts, and those."""
    languages, of_utterance = numbered_languages(transcript)
    is_ca = np.array([headers.is_ca for headers in transcript.headers])
    return (
        2 * of_utterance.take(transcript.utterance_at.take(positions))
        + is_ca.take(transcript.files_at(positions)),
        [Context(language, is_ca) for language in languages for is_ca in (False, True)],
    )


def _voices(transcript: Transcript, words: Words) -> Voices:
    """Give each interposed word to its own speaker, who may have no utterance in the file."""
    positions, forms, _, speakers = words.track
    codes, bounds = transcript.speakers, transcript.speaker_bounds
    tokens = where(words.imposed)
    tokens = tokens[transcript.kinds.take(positions.take(tokens)) == int(Kind.EVENT)]
    tokens = tokens[~np.isin(forms.take(tokens), (NO_TOKEN, EXCLUDED))]
    if not len(tokens):
        return Voices(codes, bounds, speakers)
    at = positions.take(tokens)
    guests = [
        (file, found[0])
        for file, lexeme in zip(
            transcript.files_at(at).tolist(), transcript.lexemes_at(at), strict=True
        )
        if (found := interposed(lexeme))
    ]
    files = np.arange(len(bounds) - 1).repeat(np.diff(bounds)).tolist()
    hosts = list(zip(files, codes, strict=True))
    everyone = sorted({*hosts, *guests})
    numbers = {each: number for number, each in enumerate(everyone)}
    if len(everyone) > len(hosts):
        speakers[:] = np.array([numbers[each] for each in hosts]).take(speakers)
    speakers[tokens] = [numbers[each] for each in guests]
    bounds = [bisect_left(everyone, (file, "")) for file in range(len(bounds))]
    return Voices([code for _, code in everyone], bounds, speakers)
