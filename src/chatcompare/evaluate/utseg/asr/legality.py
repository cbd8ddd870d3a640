"""Which of a recogniser's words batchalign3's parser would take as one CHAT token."""

import re

from chatcompare.chat.lexer import TAG_MARKERS, TERMINATORS
from chatcompare.errors import InputError

MAX_REBUILT_CHARACTERS = 1000

_PUNCTUATION = frozenset({*TERMINATORS, *TAG_MARKERS})
_CA_IN_WORD = "⁑↑↓↻≠∙∾⤆⤇Ἡ⁇§⁎°∆∇∬∮▁▔◉☺♋Ϋ↫⌈⌉⌊⌋ˈˌ"
_CA_BETWEEN_WORDS = "⇗↗→↘⇘∞≡≈≋‹›〔〕"
_PLAIN = rf'[^\s\x00-\x1f;!?.\[\]{{}}<>"“”‘’%*=&@$():+~^{TAG_MARKERS}{_CA_BETWEEN_WORDS}]++'
_PIECE = rf"(?:{_PLAIN}|\({_PLAIN}\))"
_WORD = re.compile(
    rf"(?:&[-+~])?{_PIECE}(?:[+~]?{_PIECE}|[:^])*+(?:@[a-z]++(?::[a-z]++)?)?(?:\$[A-Za-z:]++)?"
)
_UNCONFIRMED = re.compile(rf"^0|[:+~^@$(){_CA_IN_WORD}{_CA_BETWEEN_WORDS}]")


def legalised(text: str) -> str:
    """The text, or else as many of its characters as can be added one by one. May be empty."""
    if _is_legal(text):
        return text
    if len(text) > MAX_REBUILT_CHARACTERS:
        raise InputError(
            f"the word that starts {text[:20]!r} is not legal CHAT, and is longer than "
            f"the limit of {MAX_REBUILT_CHARACTERS} characters"
        )
    kept = ""
    for character in text:
        if _is_legal(kept + character):
            kept += character
    return kept


def is_unconfirmed(text: str) -> bool:
    """Whether the word's fate rests on details of that parser's grammar that we only guess."""
    return _UNCONFIRMED.search(text) is not None


def _is_legal(text: str) -> bool:
    return text in _PUNCTUATION or _WORD.fullmatch(text) is not None
