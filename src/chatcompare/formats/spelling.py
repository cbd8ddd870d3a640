"""Writes one token of plain text in CHAT, so that none of its characters becomes notation."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from chatcompare.chat.lexemes import MOR_WORD, SLOT, WOR_WORD
from chatcompare.chat.lexer import lex
from chatcompare.chat.literal import write_literal
from chatcompare.formats.recording import OptionalWord, Token

COMMA = ","
BRACKETS = {
    "[": "]", "<": ">", "{": "}", "【": "】", "(": ")", "（": "）", "*": "*",
}  # fmt: skip
# Parentheses and stars are also put around things that are said.
_ALSO_AROUND_SPEECH = "(（*"
MAX_EVENT_WORDS = 12
_MAX_AMBIGUOUS_EVENT_WORDS = 3

_BRACKETED = "|".join(
    rf"{re.escape(opener)}[^{re.escape(opener + closer)}]++{re.escape(closer)}"
    + "(?![A-Za-z0-9])" * (opener in _ALSO_AROUND_SPEECH)
    for opener, closer in BRACKETS.items()
)
_EVENT = re.compile(rf"((?<![A-Za-z0-9])(?:{_BRACKETED})|[♩-♬🎵🎶]++)")
_UNINTELLIGIBLE = re.compile(
    r"\W(?:unk|unknown|inaudible|unintelligible|indistinct|indiscernible)[\s\d:.]*+\W", re.I
)
# Punctuation that parts words although no space follows it.
_BREAK = re.compile(
    r"""([—―…，。？！、；؟،।॥]++|--++|\.\.++|(?<!\d)：|：(?!\d)|(?<=[^\W\d_]{2}),(?=[^\W\d_])
        |(?<=[a-z]{2})[.?!](?=[A-Z][a-z]))""",
    re.VERBOSE,
)
_TERMINATORS = {
    **dict.fromkeys("?？؟", "?"), **dict.fromkeys("!！", "!"), "…": "+...",
    **dict.fromkeys(".。．।॥۔።", "."),
}  # fmt: skip
_COMMAS = frozenset(",;:，、；：،؛")
_SPOKEN_SIGNS = frozenset("%‰٪％&#@§")
_UNSPOKEN_SIGNS = frozenset("<>|~^`")
_JOINERS = "\u200c\u200d"
_APOSTROPHES = str.maketrans("’‘´", "'''")
_ABBREVIATION = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|(?i:mrs?|ms|dr|prof|st|vs|mme)|[A-HJ-Z]")
_WORD_AND_MARK = re.compile(r" ?([A-Za-z]++)([,.?!]?)")  # Nearly every token is one.
_TIME_STAMP = re.compile(r"\d:\d\d")
_PLAIN_ROLES = SLOT | MOR_WORD | WOR_WORD


class Spelling(NamedTuple):
    items: list[str]  # For the main tier. A sentence's end is a comma here.
    words: list[str]  # Those of the items that %wor lists.
    terminator: str  # If the token ends a sentence.


def is_event(bracketed: str) -> bool:
    """Whether text in a pair of `BRACKETS` describes a sound, rather than being speech."""
    inside = bracketed[1:-1]
    if not any(map(str.isalpha, inside)):
        return bracketed[0] == "[" and _TIME_STAMP.search(inside) is not None
    if bracketed[0] not in _ALSO_AROUND_SPEECH or is_unintelligible(bracketed):
        return True
    return len(inside.split()) <= _MAX_AMBIGUOUS_EVENT_WORDS and not any(map(str.isdigit, inside))


def is_unintelligible(bracketed: str) -> bool:
    return _UNINTELLIGIBLE.fullmatch(bracketed) is not None


def spell(token: Token) -> Spelling:
    if isinstance(token, OptionalWord):
        plain = spell(token.text)
        marked = [f"{item} [e]" if item in plain.words else item for item in plain.items]
        return plain._replace(items=marked)
    if not isinstance(token, str):
        return Spelling(["www"], [], "")
    if (usual := _WORD_AND_MARK.fullmatch(token)) and not _ABBREVIATION.fullmatch(usual[1]):
        word = _written(usual[1])
        return Spelling([word, COMMA] if usual[2] else [word], [word], usual[2].strip(COMMA))
    items: list[str] = []
    words: list[str] = []
    terminator = ""
    for role, text in _parts(_visible(token)):
        if role != "punctuation":
            items.append(text)
            words += [text] * (role == "word")
            terminator = ""
        elif (ending := _terminator(text)) or not _COMMAS.isdisjoint(text):
            items += [COMMA] * (items[-1:] != [COMMA])
            terminator = ending or terminator
    return Spelling(items, words, terminator)


def _visible(text: str) -> str:
    if text.isprintable():
        return text
    # Controls and other spaces part words. Direction marks and the like are dropped.
    replacements = {"Cc": " ", "Zs": " ", "Zl": " ", "Zp": " ", "Cf": "", "Cs": "\ufffd"}
    return "".join(
        each if each in _JOINERS else replacements.get(unicodedata.category(each), each)
        for each in text
    )


def _parts(text: str) -> Iterator[tuple[str, str]]:
    """Each `word`, `other` item or stretch of `punctuation`."""
    for index, part in enumerate(_EVENT.split(text)):
        if index % 2 and part[0] not in BRACKETS:
            yield "other", "&=music"
        elif index % 2 and is_event(part):
            name = "_".join(re.findall(r"[^\W_]+", part))
            yield "other", "xxx" if is_unintelligible(part) else f"&={name}"
        else:
            for chunk in _BREAK.sub(r"\1 ", part).split():
                yield from _word_parts(chunk)


def _word_parts(chunk: str) -> Iterator[tuple[str, str]]:
    start, end = _word_span(chunk)
    word, after = chunk[start:end].translate(_APOSTROPHES), chunk[end:]
    if word and after[:1] in ("-", "‐") and after[1:2] != "-":
        yield "other", f"&+{_written(word)}"
    elif word:
        yield "word", _written(word)
        if after.startswith(".") and not after.startswith("..") and _ABBREVIATION.fullmatch(word):
            after = after[1:]
    yield "punctuation", after


def _word_span(chunk: str) -> tuple[int, int]:
    """Where the word lies inside its punctuation."""
    kept = [index for index, each in enumerate(chunk) if not _is_punctuation(each)]
    if not kept:
        return 0, 0
    start, end = kept[0], kept[-1] + 1
    before, word, after = chunk[:start], chunk[start:end], chunk[end:]
    if not (before.endswith(("'", "‘")) and ("'" in after or "’" in after)):  # Else it is quoted.
        start -= before.endswith(("'", "’"))
        end += after.startswith(("'", "’"))
    # The sign of -5, and the dot of .5 or .com.
    start -= before.endswith("-") and not before.endswith("--") and word[0].isdigit()
    start -= before.endswith(".") and not before.endswith("..")
    for opener, closer in ("()", "[]", "<>"):
        unclosed = word.count(opener) - word.count(closer)
        start -= unclosed < 0 and before.endswith(opener)
        end += unclosed > 0 and after.startswith(closer)
    return start, end


def _is_punctuation(character: str) -> bool:
    if character in _UNSPOKEN_SIGNS or character in _JOINERS:
        return True
    return unicodedata.category(character)[0] == "P" and character not in _SPOKEN_SIGNS


def _terminator(punctuation: str) -> str:
    marks = punctuation.replace("...", "…")
    return next((ending for mark, ending in _TERMINATORS.items() if mark in marks), "")


def _written(word: str) -> str:
    """The word as it is, if the reader would give just that back."""
    if len(word) > len("xxx") and word.isascii() and word.isalpha():
        return word
    lexemes = lex(word)
    is_plain = (
        len(lexemes) == 1
        and (lexemes[0].text, lexemes[0].roles) == (word, _PLAIN_ROLES)
        and not lexemes[0].warning
        and "•" not in word
    )
    return word if is_plain else write_literal(word)
