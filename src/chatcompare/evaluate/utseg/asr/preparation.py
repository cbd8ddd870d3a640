"""Turns a monologue's raw elements into the chunks of words that the boundary model is shown."""

import re
import string
from collections.abc import Iterable, Iterator

from chatcompare.chat.lexer import TAG_MARKERS
from chatcompare.evaluate.utseg.asr import cantonese
from chatcompare.evaluate.utseg.asr.numbers import PORTUGUESE_ORDINAL, expand
from chatcompare.evaluate.utseg.asr.response import Element
from chatcompare.evaluate.utseg.asr.timed import Word, milliseconds, share

_BLOCK_WORDS = 300
_PAUSE_MS = 800

_SEPARATORS = f"{TAG_MARKERS}،؛"
_QUOTES = '"“”„‘’«»'
_PUNCTUATION = {mark: marks[0] for marks in (".。", "?？؟", "!！", ",，、،") for mark in marks}
_MARKS = "".join(_PUNCTUATION)
_IN_PART = rf"[^\s¿¡{_MARKS}]"
_PART = re.compile(rf"[{_MARKS}]|{_IN_PART}+")
_PORTUGUESE_PART = re.compile(rf"{PORTUGUESE_ORDINAL}(?!{_IN_PART})|{_PART.pattern}")
_PERCENT = dict.fromkeys(("zho", "cmn", "yue"), "百分") | {
    "eng": "percent",
    "fra": "pour_cent",
    "spa": "por_ciento",
    "ita": "per_cento",
    "por": "por_cento",
    "deu": "Prozent",
    "nld": "procent",
    "jpn": "パーセント",
}
_TITLES = {
    *("dr.", "mr.", "mrs.", "prof.", "st.", "mt.", "ave.", "a.m.", "p.m.", "u.s.", "j.f.k."),
    *("ph.d.", "m.d.", "etc.", "e.g.", "i.e."),
}
_FIRST_PERSON = {form.lower(): form for form in ("I", "I'll", "I'm", "I've", "I'd")}
_STARTERS = {
    *("and", "but", "so", "then", "now", "well", "okay", "yes", "no", "go"),
    *("i", "you", "he", "it", "we", "they"),
    *("do", "does", "did", "have", "has", "had", "is"),
    *("who", "what", "when", "where", "why", "how"),
}
_ALPHANUMERIC_CORE = re.compile(r"[^\W_](?:.*[^\W_])?")
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def ascii_lower(text: str) -> str:
    return text.translate(_ASCII_LOWER)


def prepare_words(
    elements: list[Element], language: str, corrections: dict[str, str]
) -> list[Word]:
    words = _stripped(_stripped(_words(elements, language), _SEPARATORS), _QUOTES)
    if language == "yue":
        words = cantonese.normalise(words, corrections)
    words = _stripped(_joined_and_cut(words, language), _QUOTES)
    words = [part for word in words for part in _percent_spelt(word, language)]
    words = [part for word in words for part in share(word, expand(word.text, language).split())]
    return list(map(_english_spelling, words)) if language == "eng" else words


def cut_into_chunks(words: list[Word]) -> Iterator[list[Word]]:
    """Cut long turns into blocks, and blocks where a likely first word follows a pause."""
    for first in range(0, len(words), _BLOCK_WORDS):
        chunk: list[Word] = []
        latest_end = None
        for word in words[first : first + _BLOCK_WORDS]:
            if len(chunk) > 1 and _starts_after_pause(word, latest_end):
                yield chunk
                chunk = []
            chunk.append(word)
            if word.bullet:
                latest_end = word.end_ms
        yield chunk


def _words(elements: list[Element], language: str) -> Iterator[Word]:
    for index, element in enumerate(elements):
        text = (_title_undotted(element.value) if language == "eng" else element.value).strip()
        if not (text.startswith("<") and text.endswith(">")):
            yield Word(text, *milliseconds(element.ts, element.end_ts), element=index)


def _title_undotted(text: str) -> str:
    return text.replace(".", "") if text.lower() in _TITLES else text


def _stripped(words: Iterable[Word], marks: str) -> list[Word]:
    return [word.spelt(text) for word in words if (text := word.text.strip(marks))]


def _joined_and_cut(words: list[Word], language: str) -> list[Word]:
    done: list[Word] = []
    for word in words:
        if done and word.text.startswith("-"):
            done[-1] = done[-1]._replace(text=done[-1].text + word.text, end_ms=word.end_ms)
        else:
            done += _cut(word, language)
    return done


def _cut(word: Word, language: str) -> list[Word]:
    """Cut at spaces and punctuation. Each mark becomes a word with no time."""
    pattern = _PORTUGUESE_PART if language == "por" else _PART
    parts = [match[0] for match in pattern.finditer(word.text)]
    if language == "yue":
        parts = [character for part in parts for character in cantonese.characters(part)]
    spoken = iter(share(word, [part for part in parts if part not in _PUNCTUATION]))
    return [
        word.untimed(_PUNCTUATION[part]) if part in _PUNCTUATION else next(spoken) for part in parts
    ]


def _percent_spelt(word: Word, language: str) -> list[Word]:
    if not re.fullmatch("[0-9]+%", word.text):
        return [word]
    digits = word.text[:-1]
    parts = share(word, [digits, _PERCENT.get(language, "")], weights=[len(digits), 1])
    return [part for part in parts if part.text]


def _english_spelling(word: Word) -> Word:
    return word.spelt(_title_undotted(_FIRST_PERSON.get(word.text.lower(), word.text)))


def _starts_after_pause(word: Word, latest_end: int | None) -> bool:
    if word.start_ms is None or latest_end is None or word.start_ms - latest_end < _PAUSE_MS:
        return False
    core = _ALPHANUMERIC_CORE.search(word.text)
    return core is not None and ascii_lower(core[0]) in _STARTERS
