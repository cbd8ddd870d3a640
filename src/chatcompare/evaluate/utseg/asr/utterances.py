"""Cuts chunks into utterances at their recorded boundaries, and tidies the words."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from chatcompare.chat.lexer import TAG_MARKERS, TERMINATORS
from chatcompare.chat.words import read_word
from chatcompare.evaluate.utseg.asr.legality import is_unconfirmed, legalised
from chatcompare.evaluate.utseg.asr.numbers import DIGITS_ALLOWED
from chatcompare.evaluate.utseg.asr.preparation import ascii_lower
from chatcompare.evaluate.utseg.asr.requests import Chunk
from chatcompare.evaluate.utseg.asr.timed import Word
from chatcompare.evaluate.utseg.words import UNTRANSCRIBED

_TAGS = frozenset(TAG_MARKERS)
_ENDERS = (*TERMINATORS, "...", "(.)")
_PUNCTUATION = _TAGS.union(_ENDERS)
_ANY_PUNCTUATION = re.compile(
    "|".join(map(re.escape, sorted(_PUNCTUATION, key=lambda mark: (-len(mark), mark))))
)
_CLOSING_MARKS = {ender: ender for ender in _ENDERS} | {"؟": "?", "۔": ".", "،": ",", "؛": ";"}
_BEFORE_CUTTING = str.maketrans("。¿¡", ".  ")
_ENGLISH_FORMS = {
    "um": "&-um",
    "uh": "&-uh",
    "ur": "&-ur",
    "mm-hmm": "mhm",
    "mm-hum": "mhm",
    "'em": "(th)em",
    "cuz": "(be)cause",
    "'cause": "(be)cause",
}
_REPEATS_SINGLE_WORDS = frozenset({"yue", "zho"})
_MISSPELT_UNTRANSCRIBED = re.compile("x{2,3}|y{2,3}|w{2,3}", re.IGNORECASE)


class Draft(NamedTuple):
    """An utterance's words, punctuation included. All of them may have been dropped."""

    speaker: int
    words: list[Word]
    unconfirmed_word: str = ""


def draft_utterances(chunks: list[Chunk], language: str) -> list[Draft]:
    return [
        _draft(chunk.speaker, words, language)
        for chunk in chunks
        for _, piece in groupby(zip(chunk.assignments, chunk.words, strict=True), lambda p: p[0])
        for words in _sentences([word for _, word in piece])
    ]


def count_language_invalid(drafts: list[Draft], language: str) -> int:
    """Words that are legal CHAT but would not pass validation in this language."""
    texts = [read_word(word.text).text for draft in drafts for word in draft.words]
    return sum(
        (language not in DIGITS_ALLOWED and re.search("[0-9]", text) is not None)
        or (text not in UNTRANSCRIBED and _MISSPELT_UNTRANSCRIBED.fullmatch(text) is not None)
        for text in texts
    )


def _sentences(piece: list[Word]) -> Iterator[list[Word]]:
    words: list[Word] = []
    for word in piece:
        text = word.text.translate(_BEFORE_CUTTING)
        if text in _CLOSING_MARKS:
            yield [*words, word.spelt(_CLOSING_MARKS[text])]
            words = []
        elif text[-1] in _CLOSING_MARKS:
            yield [*words, word.spelt(text[:-1]), word.untimed(_CLOSING_MARKS[text[-1]])]
            words = []
        else:
            words.append(word.spelt(text))
    while words and words[-1].text in _TAGS:
        words.pop()
    if words:
        yield [*words, Word(".")]


def _draft(speaker: int, words: list[Word], language: str) -> Draft:
    unconfirmed = next((word.text for word in words if is_unconfirmed(word.text)), "")
    if language == "eng":
        words = [word.spelt(_ENGLISH_FORMS.get(word.text.lower(), word.text)) for word in words]
    words = _retraces_marked(words, shortest=2 if language in _REPEATS_SINGLE_WORDS else 1)
    if language == "eng":
        words = _capitalised(words)
    legal = [word.spelt(text) for word in words if (text := legalised(word.text))]
    return Draft(speaker, legal, unconfirmed)


def _retraces_marked(words: list[Word], shortest: int) -> list[Word]:
    """Mark each run of words that is said again at once."""
    places = [at for at, word in enumerate(words) if word.text not in _PUNCTUATION]
    keys = [ascii_lower(words[at].text) for at in places]
    repeated: set[int] = set()
    for first, key in enumerate(keys):
        # The longest repeat from here covers every shorter one.
        for again in range((len(keys) + first) // 2, first + shortest - 1, -1):
            if keys[again] == key and keys[first:again] == keys[again : 2 * again - first]:
                repeated.update(places[first:again])
                break
    return [
        word._replace(text=_ANY_PUNCTUATION.sub("", word.text), is_retraced=True)
        if at in repeated and not word.text.startswith("&-")
        else word
        for at, word in enumerate(words)
    ]


def _capitalised(words: list[Word]) -> list[Word]:
    for at, word in enumerate(words):
        text = word.text
        if word.is_retraced or text in _PUNCTUATION or text in UNTRANSCRIBED or text[0] == "&":
            continue
        if text[0].islower():
            return [*words[:at], word.spelt(text[0].upper() + text[1:]), *words[at + 1 :]]
        break
    return words
