"""The grammar of one written word: prefix, body, marks and suffixes."""

import re
import unicodedata
from functools import lru_cache

from chatcompare.chat.lexemes import (
    CA_OMISSION,
    DIGIT_MARKED,
    MOR_IF_ITEM,
    MOR_UNTRANSCRIBED,
    MOR_WORD,
    OTHER_LANGUAGE,
    SLOT,
    SWITCHED,
    UNKNOWN_LANGUAGE,
    WOR_UNTRANSCRIBED,
    WOR_WORD,
    Kind,
    Lexeme,
)

_CA_MARKS = "⁑↑↓↻≠∙∾⤆⤇Ἡ⁇§⁎°∆∇∬∮▁▔◉☺♋Ϋ\u0332\x01\x02<>"
_MARK = rf"[⌈⌉⌊⌋][1-9]?|[{_CA_MARKS}]"
_MARKS = re.compile(_MARK)
# A colon lengthens a sound, except in a number such as 1:30.
_NOT_TEXT = re.compile(rf"↫[^↫]*↫|{_MARK}|[↫()^+~ˈˌ]|(?<!\d):|:(?!\d)")
_PARTS = re.compile(
    rf"(?:{_MARK})*+(?P<prefix>&[-+~=*{{}}]?|0(?![.,:]?\d|%))?(?P<body>[^@]*)(?P<suffix>.*)"
)
_PART_OF_SPEECH = re.compile(r"(?<=.)\$[A-Za-z:]++$")
_LANGUAGE_MARKER = re.compile(r"@(?:s(?::(?P<codes>[a-z+&]+)|(?![a-z]))|(?P<digit>\d))", re.I)
_PHONETIC = re.compile(r"@u(?![a-z])")
_WHOLLY_PARENTHESISED = re.compile(r"\([^()]+\)")
_LOST_BULLET = re.compile(r"[0-9]+_[0-9]+")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_STRAIGHT_APOSTROPHES = str.maketrans("’‘´", "'''")
_JOINERS = "\u200c\u200d"
# Punctuation that belongs to a word even at its edge: `'em`, `th-`, `40%`, `C#`, `צ׳`.
_OF_THE_WORD = frozenset("'’‘-_%‰٪％#&@()׳§⁇⁎⁑⌈⌉⌊⌋")

_TWO_LETTER_CODES = {
    "de": "deu", "en": "eng", "es": "spa", "fr": "fra", "it": "ita", "nl": "nld", "pt": "por",
}  # fmt: skip
_LONGEST_WORD = 500
_UNTRANSCRIBED = frozenset({"xxx", "yyy", "www", "xx", "yy"})
_KIND_OF_PREFIX = {None: Kind.WORD, "&-": Kind.FILLER} | dict.fromkeys(
    ("&", "&+", "&~"), Kind.FRAGMENT
)
_ROLES = {
    Kind.WORD: SLOT | MOR_WORD | WOR_WORD,
    Kind.FILLER: SLOT | WOR_WORD,
    Kind.FRAGMENT: SLOT,
    Kind.OMITTED: SLOT,
    Kind.UNTRANSCRIBED: SLOT | MOR_UNTRANSCRIBED | WOR_UNTRANSCRIBED,
}


def fold(text: str, dotless_i: bool = False) -> str:
    """The form in which words are compared: lower case, NFC."""
    if text.isascii() and not dotless_i:
        return text.lower()
    text = composed(text).replace("İ", "i")
    return composed((text.replace("I", "ı") if dotless_i else text).lower())


def visible(text: str) -> str:
    """Without direction marks and other format characters. Joiners are part of a spelling."""
    if text.isascii() or text.isprintable():
        return text
    return "".join(each for each in text if each in _JOINERS or unicodedata.category(each) != "Cf")


def composed(text: str) -> str:
    return (
        text
        if text.isascii()
        else "".join([unicodedata.normalize("NFC", part) for part in stretches(text)])
    )


def stretches(text: str) -> list[str]:
    """Unicode's algorithms can take quadratic time, so a text longer than any word is cut up."""
    return [text[start : start + _LONGEST_WORD] for start in range(0, len(text), _LONGEST_WORD)]


def has_letter_or_digit(text: str) -> bool:
    return _LETTER_OR_DIGIT.search(text) is not None


def stray(written: str) -> Lexeme:
    return Lexeme(Kind.STRAY, written, written, MOR_IF_ITEM, warning="stray_punctuation")


def unintelligible(written: str) -> Lexeme:
    """Another notation's `xxx`."""
    return _word(Kind.WORD, written, "xxx")


def read_word(written: str) -> Lexeme:
    """Classify and clean a run of characters that holds no space, bracket or terminator."""
    if written.isascii() and written.isalpha():
        return _word(Kind.WORD, written, written)
    parts = _PARTS.match(_without_edge_punctuation(visible(written)))
    assert parts is not None
    prefix, body, suffix = parts.groups()
    if prefix in ("&{", "&}"):
        return Lexeme(Kind.MARK, written)
    if prefix in ("&=", "&*"):
        return Lexeme(Kind.EVENT, written)

    if "$" in body:
        body = _PART_OF_SPEECH.sub("", body)
    text = body if suffix and _PHONETIC.match(suffix) else _cleaned(body)
    if not (text.isalpha() or has_letter_or_digit(text)):
        return _wordless(written, prefix, text, suffix)

    word = _word(_KIND_OF_PREFIX.get(prefix, Kind.OMITTED), written, text)
    if "_" in text and _LOST_BULLET.fullmatch(written):
        word.roles &= ~WOR_WORD
    if body.count("(") != body.count(")"):
        word.warning = "unmatched_mark"
    elif "(" in body and not prefix and _WHOLLY_PARENTHESISED.fullmatch(_MARKS.sub("", body)):
        word.roles |= CA_OMISSION
    if suffix and (language := marked_language(suffix)):
        word.language = language
        word.roles |= SWITCHED | (DIGIT_MARKED if language == UNKNOWN_LANGUAGE else 0)
    return word


@lru_cache(maxsize=1024)
def marked_language(suffix: str) -> str:
    """The language that an `@s` or digit marker names, or "" if there is no such marker."""
    marker = _LANGUAGE_MARKER.search(suffix)
    if marker is None:
        return ""
    return UNKNOWN_LANGUAGE if marker["digit"] else (marker["codes"] or OTHER_LANGUAGE).lower()


def three_letter_code(language: str) -> str:
    """Older corpora write two letters. Only languages that have word lists here are known."""
    return _TWO_LETTER_CODES.get(language, language)


def _cleaned(body: str) -> str:
    if body.isascii() and body.isalpha():
        return body
    text = _NOT_TEXT.sub("", body)
    if not text.isalpha():
        text = _without_edge_punctuation(text)
    return text if text.isascii() else text.translate(_STRAIGHT_APOSTROPHES)


def _without_edge_punctuation(text: str) -> str:
    """Text that is nothing but punctuation stays as it is."""
    first, last = text[:1], text[-1:]
    if (first.isalnum() or first in "(&") and (last.isalnum() or last == ")"):
        return text
    marks = "".join(each for each in set(text) - _OF_THE_WORD if _is_punctuation(each))
    word = text.strip(marks)
    is_quoted = len(word) > len("‘n’") and word[0] == "‘" and word[-1] == "’"
    return (word[1:-1].strip(marks) if is_quoted else word) or text


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] == "P"


def _word(kind: Kind, written: str, text: str) -> Lexeme:
    if len(text) <= 3 and text.lower() in _UNTRANSCRIBED:
        kind = Kind.UNTRANSCRIBED if kind is Kind.WORD else Kind.FRAGMENT
    return Lexeme(kind, written, text, _ROLES[kind])


def _wordless(written: str, prefix: str | None, text: str, suffix: str) -> Lexeme:
    if prefix == "0":
        return Lexeme(Kind.EVENT, written)
    if marked_language(suffix):
        return Lexeme(Kind.MARK, written, warning="stranded_code")
    if not prefix and has_letter_or_digit(suffix):
        return _word(Kind.WORD, written, written)
    if text or prefix or suffix or written == "+":
        return stray(written)
    unmatched = written.count("(") != written.count(")")
    return Lexeme(Kind.MARK, written, warning="unmatched_mark" if unmatched else "")
