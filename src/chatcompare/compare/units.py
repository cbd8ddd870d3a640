"""Turns a transcript's words into the units that transcription counts."""

import weakref
from array import array
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from chatcompare.arrays import Ints, look_up, ranges, where
from chatcompare.chat import lexemes
from chatcompare.chat.languages import utterance_languages
from chatcompare.chat.lexemes import Kind, Lexeme
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.chat.words import fold, has_letter_or_digit, read_word, stretches
from chatcompare.compare.normalization import normalized, rule_language
from chatcompare.compare.options import Scoring, Unit

if TYPE_CHECKING:
    import regex

_DOMAIN_ROLES = {
    "mor": lexemes.MOR_WORD | lexemes.MOR_UNTRANSCRIBED,
    "spoken": lexemes.WOR_WORD | lexemes.WOR_UNTRANSCRIBED,
}
_SCRIPTS_WITHOUT_SPACES = "Han Hiragana Katakana Bopomofo Yi Thai Lao Khmer Myanmar Tibetan"
_FIRST_SUCH_CHARACTER = "\u0e00"

# In a table of units: not scored but counted; and, from here down, an index among the rewrites.
_EXCLUDED = -1
_REWRITTEN = -2


class Units(NamedTuple):
    positions: Ints
    forms: Ints
    excluded: list[dict[str, int]]  # In each file, how many of each speaker's tokens were left out.
    split_files: set[int]  # Those in which a word became several units.


class _UnitTable:
    """For each lexeme, its unit's number or, if it is not one unit, where its rewrite is."""

    def __init__(self, lexicon: Lexicon, scoring: Scoring) -> None:
        self._lexicon = weakref.proxy(lexicon)  # It holds this table, and is large.
        self._scoring = scoring
        self._exclusions = frozenset(scoring.exclusion_tokens)
        self._equivalences = dict(scoring.equivalences)
        self._is_default = scoring == Scoring(words=scoring.words)
        self._by_language: dict[str, array[int]] = {}
        self.rewrites = array("i")
        self.rewrite_starts = array("i")
        self.rewrite_sizes = array("i")
        self.rewrite_splits = array("B")

    def __len__(self) -> int:
        return len(self.rewrites)

    def look_up(self, numbers: Ints, language: str) -> Ints:
        table = self._by_language.setdefault(language, array("i"))
        for index in range(len(table), len(self._lexicon.lexemes)):
            table.append(self._entry(self._lexicon.lexemes[index], index, language))
        return look_up(table, numbers)

    def _entry(self, lexeme: Lexeme, index: int, language: str) -> int:
        if not lexeme.roles & (lexemes.MOR_WORD | lexemes.WOR_WORD):
            return _EXCLUDED
        form: int = self._lexicon.forms[index]
        if self._is_default and lexeme.text.isascii():
            return form
        words = self._words(lexeme, self._lexicon.folded.values[form], language)
        pieces = [
            [word] if word in self._exclusions else _split(word, self._scoring.unit)
            for word in words
        ]
        # An unspaced word is excluded however it was segmented; a letter of a spaced one is not.
        excluded = (
            self._exclusions if self._scoring.unit == "auto" else self._exclusions & set(words)
        )
        units = [
            _EXCLUDED if unit in excluded else self._lexicon.folded.number(unit)
            for of_word in pieces
            for unit in of_word
        ]
        if len(units) == len(words) == 1:
            return units[0]
        self.rewrite_starts.append(len(self.rewrites))
        self.rewrite_sizes.append(len(units))
        self.rewrite_splits.append(len(units) > len(words))
        self.rewrites.extend(units)
        return _REWRITTEN - (len(self.rewrite_sizes) - 1)

    def _words(self, lexeme: Lexeme, word: str, language: str) -> list[str]:
        rules = self._scoring.normalize
        if lexeme.language not in ("", lexemes.UNKNOWN_LANGUAGE):
            language = ""  # It is marked as not of its utterance's language.
        if word in self._exclusions:
            return [word]
        if word in self._equivalences:
            return normalized(list(self._equivalences[word]), rules, language)
        if "fillers" in rules and lexeme.kind is Kind.FILLER:
            return []
        if "compounds" in rules and "+" in lexeme.written:  # Cleaning closed that joint up.
            word = fold(read_word(lexeme.written.replace("+", "_")).text)
        return normalized([word], rules, language)


def scored_units(transcript: Transcript, scoring: Scoring) -> Units:
    lexicon = transcript.lexicon
    table = lexicon.table(scoring, lambda: _UnitTable(lexicon, scoring))
    positions = transcript.positions(_DOMAIN_ROLES[scoring.words])
    numbers = transcript.lexemes.take(positions)
    forms = table.look_up(numbers, "")
    if scoring.normalize:
        languages = list(map(rule_language, utterance_languages(transcript)))
        for language in set(languages) - {""}:
            is_in = np.array([each == language for each in languages])
            words = where(is_in.take(transcript.utterance_at.take(positions)))
            forms[words] = table.look_up(numbers.take(words), language)

    split_files = set()
    if len(rewritten := where(forms <= _REWRITTEN)):
        entries = _REWRITTEN - forms.take(rewritten)
        split = rewritten[look_up(table.rewrite_splits, entries) != 0]
        split_files = set(transcript.files_at(positions.take(split)).tolist())
        sizes = np.ones(len(forms), np.intp)
        sizes[rewritten] = new_sizes = look_up(table.rewrite_sizes, entries)
        positions, forms = positions.repeat(sizes), forms.repeat(sizes)
        sources = ranges(look_up(table.rewrite_starts, entries), new_sizes)
        forms[forms <= _REWRITTEN] = look_up(table.rewrites, sources)

    is_excluded = forms == _EXCLUDED
    speakers = transcript.speaker_of.take(transcript.utterance_at.take(positions[is_excluded]))
    counts = np.bincount(speakers, minlength=len(transcript.speakers)).tolist()
    by_speaker = list(zip(transcript.speakers, counts, strict=True))
    excluded = [dict(by_speaker[first:end]) for first, end in pairwise(transcript.speaker_bounds)]
    if len(speakers):
        positions, forms = positions[~is_excluded], forms[~is_excluded]
    return Units(positions, forms, excluded, split_files)


def _split(word: str, unit: Unit) -> list[str]:
    if unit == "word" or (unit == "auto" and max(word) < _FIRST_SUCH_CHARACTER):
        return [word]
    pieces: list[str] = [
        piece for part in stretches(word) for piece in _pattern(unit).findall(part)
    ]
    if unit == "character" or len(pieces) == 1:
        return pieces
    return [piece.strip("_-") for piece in pieces if has_letter_or_digit(piece)]


@cache
def _pattern(unit: Unit) -> "regex.Pattern[str]":
    import regex

    scripts = "".join(rf"\p{{Script={name}}}" for name in _SCRIPTS_WITHOUT_SPACES.split())
    unspaced = f"[{scripts}ーｰ]"
    mixed = rf"(?={unspaced})\X\d*+|(?:(?!{unspaced})\X)++"
    return regex.compile(r"\X" if unit == "character" else mixed)
