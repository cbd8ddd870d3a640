"""Words that are read otherwise because of where they stand."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from chatcompare.arrays import Ints, look_up, where
from chatcompare.chat.languages import resolve_marker, span_markers, utterance_languages
from chatcompare.chat.lexed import LexedTiers
from chatcompare.chat.lexemes import Kind, Lexeme
from chatcompare.chat.scopes import Scopes
from chatcompare.chat.words import unintelligible

_UNINTELLIGIBLE_TAGS = frozenset({"unk", "inaudible", "unintelligible"})
_DOTLESS_I_LANGUAGES = frozenset({"tur", "tr", "aze", "azj", "az"})


def read_tags(tiers: LexedTiers, scopes: Scopes) -> None:
    """A recogniser's `<laugh>` is an event and its `<unk>` is `xxx`.

    Conversation analysts write a slow word in the same way, so in their files it stays a word.
    """
    words = scopes.lone_words_without_code()
    if not len(words):
        return
    marks = where(tiers.kinds == int(Kind.MARK))
    is_fast = [each.written[0] == ">" for each in tiers.lexemes_at(marks)]
    is_ca = np.array([headers.is_ca for headers in tiers.headers])
    is_ca[tiers.files_at(marks[is_fast])] = True
    lexemes = tiers.lexemes_at(words)
    is_tag = np.array([each.written == "<" for each in tiers.lexemes_at(words - 1)])
    is_tag &= [each.kind is Kind.WORD and each.written == each.text for each in lexemes]
    is_unknown = np.array([each.text.lower() in _UNINTELLIGIBLE_TAGS for each in lexemes])
    _read_again(tiers, words[is_tag & is_unknown], _as_unintelligible)
    _read_again(tiers, words[is_tag & ~is_unknown & ~is_ca.take(tiers.files_at(words))], _as_event)


def read_dotless_i(tiers: LexedTiers, scopes: Scopes) -> None:
    """In Turkish and Azeri, `I` is the capital of `ı`."""
    declared = [headers.languages for headers in tiers.headers]
    has_such = np.array([not _DOTLESS_I_LANGUAGES.isdisjoint(each) for each in declared])
    if not has_such.any():
        return
    has_capital = np.array(["I" in text for text in tiers.lexicon.texts], np.bool_)
    words = where(has_capital.take(tiers.lexemes) & (tiers.kinds != int(Kind.SPEAKER)))
    words = words[has_such.take(tiers.files_at(words))]
    languages, spans = utterance_languages(tiers), span_markers(tiers, scopes)

    def language_at(position: int, lexeme: Lexeme, file: int) -> str:
        language = languages[tiers.utterance_at[position]]
        marker = lexeme.language or spans.get(position)
        return resolve_marker(marker, language, declared[file]) if marker else language

    found = map(
        language_at,
        words.tolist(),
        tiers.lexemes_at(words),
        tiers.files_at(words).tolist(),
        strict=True,
    )
    _read_again(tiers, words[[each in _DOTLESS_I_LANGUAGES for each in found]], _with_dotless_i)


def _as_event(word: Lexeme) -> Lexeme:
    return Lexeme(Kind.EVENT, word.written, joined=word.joined)


def _as_unintelligible(word: Lexeme) -> Lexeme:
    return replace(unintelligible(word.written), joined=word.joined)


def _with_dotless_i(word: Lexeme) -> Lexeme:
    return replace(word, dotless_i=True)


def _read_again(tiers: LexedTiers, positions: Ints, change: Callable[[Lexeme], Lexeme]) -> None:
    lexicon = tiers.lexicon
    numbers = np.array(
        [lexicon.variant(each, change) for each in tiers.lexemes.take(positions).tolist()], np.intp
    )
    tiers.lexemes[positions] = numbers
    tiers.kinds[positions] = look_up(lexicon.kinds, numbers)
    tiers.roles[positions] = look_up(lexicon.roles, numbers)
