"""What each lexeme becomes: tokens, and the choices among its readings. Each is worked out once."""

import re
import weakref
from array import array

import numpy as np

from chatcompare.arrays import Ints, Memo, look_up
from chatcompare.chat import lexemes
from chatcompare.chat.lexemes import Kind, Lexeme
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.words import read_word
from chatcompare.compare.readings.choices import (
    CHOSEN,
    CONTINUED,
    ENDLESS,
    MOST_WORDS,
    NO_CHOICE,
    OPTIONAL,
    WILD,
    Choices,
    Reading,
    Token,
)
from chatcompare.compare.readings.scoring import Scoring
from chatcompare.compare.readings.units import split_word
from chatcompare.compare.readings.variants import (
    Context,
    Variants,
    Wording,
    depends_on_context,
    is_ordinary,
    is_plain,
)

MOST_WORDS_UNINTELLIGIBLE = 10

# An entry is a word's form, one of these or, from EXPANDED down, an index among the expansions.
NO_TOKEN = -1
EXCLUDED = -2  # Not scored, but counted.
BY_CONTEXT = -3
EXPANDED = -4

_WORD = Kind.WORD
_ANY_WORD = lexemes.MOR_WORD | lexemes.SLOT
# The official parser takes these slips for words.
_LONG_XXX = re.compile("(?i:x{4,}|y{4,})")
_UNTRANSCRIBED = lexemes.MOR_UNTRANSCRIBED
_INTERPOSED = re.compile(r"&\*([^:]+):(.+)")


def _is_unintelligible(lexeme: Lexeme) -> bool:
    return bool(lexeme.roles & _UNTRANSCRIBED or _LONG_XXX.fullmatch(lexeme.text))


def interposed(lexeme: Lexeme) -> tuple[str, Lexeme] | None:
    """The speaker and the word of `&*MOT:mhm`."""
    found = _INTERPOSED.fullmatch(lexeme.written)
    return (found[1], read_word(found[2])) if found else None


class Vocabulary:
    def __init__(self, lexicon: Lexicon, scoring: Scoring) -> None:
        self._lexicon = weakref.proxy(lexicon)  # It holds this table, and is large.
        self._folded = lexicon.folded
        self.scoring = scoring
        self._variants = Variants(scoring)
        self._exclusions = frozenset(scoring.exclusion_tokens)
        self._is_default = scoring == Scoring(words=scoring.words)
        self._entries = array("i")
        self._in_context: dict[tuple[int, Context], int] = {}
        self.choices = Choices(nothing=lexicon.folded.number(""))
        self.phrases: dict[tuple[object, bytes], int] = {}
        # For each expansion, and then for each of their tokens.
        self.starts, self.sizes, self.is_split = array("i"), array("i"), array("B")
        self.forms, self.flags, self.choice_numbers = array("i"), array("B"), array("i")
        self._expansions = Memo(self._expansion)

    def __len__(self) -> int:
        return len(self.forms) + len(self.choices) + len(self._in_context) + len(self.phrases)

    def entries(self, numbers: Ints) -> Ints:
        known, forms = len(self._entries), self._lexicon.forms
        for number, lexeme in enumerate(self._lexicon.lexemes[known:], known):
            if self._is_default and lexeme.kind is _WORD and is_ordinary(lexeme.written):
                self._entries.append(forms[number])
            else:
                self._entries.append(self._entry_anywhere(number))
        return look_up(self._entries, numbers)

    def _entry_anywhere(self, number: int) -> int:
        lexeme = self._lexicon.lexemes[number]
        is_word = lexeme.roles & _ANY_WORD and lexeme.kind is not Kind.OMITTED
        if not (is_word or lexeme.kind is Kind.EVENT or lexeme.roles & _UNTRANSCRIBED):
            return NO_TOKEN
        if self.scoring.normalize or depends_on_context(lexeme.text or lexeme.written):
            return BY_CONTEXT
        if self._is_default and is_word and is_plain(lexeme) and not _is_unintelligible(lexeme):
            return int(self._lexicon.forms[number])
        return self._entry(number, Context())

    def entries_in(self, numbers: Ints, contexts: Ints, distinct: list[Context]) -> Ints:
        """For lexemes whose entry is BY_CONTEXT, given their utterances' contexts."""
        keys, places = np.unique(numbers * len(distinct) + contexts, return_inverse=True)
        entries = []
        for key in keys.tolist():
            known = key // len(distinct), distinct[key % len(distinct)]
            if known not in self._in_context:
                self._in_context[known] = self._entry(*known)
            entries.append(self._in_context[known])
        return np.array(entries).take(places)

    def reading(self, wording: Wording, offset: int = 0) -> Reading:
        return tuple(Token(form, 0, offset) for form in self._units(wording) if form != EXCLUDED)

    def _entry(self, number: int, context: Context) -> int:
        lexeme = self._lexicon.lexemes[number]
        if lexeme.kind is Kind.EVENT and (inside := interposed(lexeme)):
            lexeme = inside[1]
        is_mor = self.scoring.words == "mor"
        if lexeme.roles & _UNTRANSCRIBED or (not is_mor and _is_unintelligible(lexeme)):
            return self._untranscribed(lexeme.text[:3].lower())
        if lexeme.kind is Kind.OMITTED or not lexeme.roles & _ANY_WORD:
            return NO_TOKEN
        wordings = self._variants.of_lexeme(lexeme, context)
        units = self._units(wordings[0])
        if len(wordings) == len(units) == len(wordings[0]) == 1:
            return units[0]
        is_split = len(units) > len(wordings[0])
        tokens = self._tokens(units, wordings[1:])
        if (
            is_split
            and self.scoring.unit == "auto"
            and all(each[2] == NO_CHOICE for each in tokens)
        ):
            # Unspaced text has its readings unit by unit.
            tokens = [
                token for unit in units for token in self._unit_tokens(unit, context.language)
            ]
        return self._expansions[tuple(tokens), is_split]

    def _unit_tokens(self, unit: int, language: str) -> list[tuple[int, int, int]]:
        if unit == EXCLUDED or self.scoring.words == "mor":
            return [(unit, 0, NO_CHOICE)]
        return self._tokens([unit], self._variants.of_word(self._folded.values[unit], language)[1:])

    def _tokens(self, units: list[int], others: list[Wording]) -> list[tuple[int, int, int]]:
        """The form, flags and choice of each of a word's usual units."""
        usual = tuple(Token(unit) for unit in units if unit != EXCLUDED)
        readings = dict.fromkeys([usual, *map(self.reading, others)])
        if len(readings) == 1 or not 0 < len(usual) <= MOST_WORDS:
            return [(unit, 0, NO_CHOICE) for unit in units]
        choices = [self.choices.number(readings), *[CONTINUED] * (len(usual) - 1)]
        return [
            *((token.form, CHOSEN, choice) for token, choice in zip(usual, choices, strict=True)),
            *[(EXCLUDED, 0, NO_CHOICE)] * units.count(EXCLUDED),
        ]

    def _untranscribed(self, text: str) -> int:
        if self.scoring.words == "mor":
            return EXCLUDED
        wild = Token(self._folded.number(text), OPTIONAL | WILD | ENDLESS * (text == "www"))
        choice = self.choices.number(
            [(wild,) * (1 if text == "www" else MOST_WORDS_UNINTELLIGIBLE)]
        )
        return self._expansions[((wild.form, wild.flags | CHOSEN, choice),), False]

    def _units(self, words: Wording) -> list[int]:
        unit = self.scoring.unit
        # An unspaced word is excluded however it was segmented; a letter of a spaced one is not.
        excluded = self._exclusions if unit == "auto" else self._exclusions & set(words)
        return [
            EXCLUDED if piece in excluded else self._folded.number(piece)
            for word in words
            for piece in ([word] if word in self._exclusions else split_word(word, unit))
        ]

    def _expansion(self, key: tuple[tuple[tuple[int, int, int], ...], bool]) -> int:
        tokens, is_split = key
        self.starts.append(len(self.forms))
        self.sizes.append(len(tokens))
        self.is_split.append(is_split)
        for form, flags, choice in tokens:
            self.forms.append(form)
            self.flags.append(flags)
            self.choice_numbers.append(choice)
        return EXPANDED - (len(self.sizes) - 1)
