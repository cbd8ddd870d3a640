"""Fits one %wor tier to its utterance, where it shows the words otherwise than as written."""

import unicodedata
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools
from chatcompare.chat.lexemes import SLOT, WOR_WORD, Kind, Lexeme
from chatcompare.chat.scopes import targets_of
from chatcompare.chat.transcript import Transcript
from chatcompare.chat.words import fold, has_letter_or_digit, read_word

_TAGS = [bytes((Kind.OPEN, kind, Kind.CLOSE)) for kind in (Kind.EVENT, Kind.UNTRANSCRIBED)]
_NO_JOINTS = str.maketrans("", "", "-_")
_NO_MACRON_VOWELS = str.maketrans("", "", "āēīōū")
_MACRON = "\u0304"
# Keeps the search linear on an utterance made of little but optional words.
_MAX_OPEN_FITS = 64


class Spoken(NamedTuple):
    """Something said, and each run of words by which %wor may show it."""

    is_word: bool  # It is in the Wor domain, and so is given a time.
    shown_as: list[list[Lexeme]]


class WorFitter:
    """Allows for letter case, and for what batchalign2 writes."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript

    @cached_property
    def _is_retraced(self) -> Bools:
        mask = np.zeros(len(self._transcript.lexemes), np.bool_)
        mask[self._transcript.scopes.outside_mor] = True
        return mask

    def spoken(self, utterance: int) -> list[Spoken]:
        transcript = self._transcript
        span = transcript.span(utterance)
        lexemes = transcript.lexemes_at(np.arange(span.start, span.stop))
        kinds = transcript.kinds[span].tobytes()
        found = []
        for index, roles in enumerate(transcript.roles[span].tolist()):
            is_word = bool(roles & WOR_WORD)
            if _is_tag(kinds, index) and lexemes[index].written.isalpha():
                found.append(Spoken(False, [[read_word(lexemes[index].written)], []]))
            elif is_word or (roles & SLOT and self._is_retraced[span.start + index]):
                shown_as = [[lexemes[index]]]
                if index + 1 < len(kinds) and kinds[index + 1] == Kind.REPLACEMENT:
                    targets = [lexemes[each] for each in targets_of(kinds, index + 1)]
                    if targets := [each for each in targets if has_letter_or_digit(each.text)]:
                        shown_as.append(targets)
                if not is_word or "" in _spellings(lexemes[index].text, False):
                    shown_as.append([])
                found.append(Spoken(is_word, shown_as))
        return found


def _is_tag(kinds: bytes, index: int) -> bool:
    """Whether this is a recogniser's `<laugh>` or `<unk>`, which an aligner may time too."""
    return kinds[index - 1 : index + 2] in _TAGS


def fit(spoken: list[Spoken], slots: list[str]) -> list[range] | None:
    """The slots of each word, or None if the tier shows other words."""
    # After each thing said: how many slots may be used up, and how many were before it.
    steps: list[dict[int, int]] = [{0: 0}]
    for each in spoken:
        reached: dict[int, int] = {}
        for used in list(steps[-1])[:_MAX_OPEN_FITS]:
            for words in each.shown_as:
                if _shows(slots[used : used + len(words)], words):
                    reached.setdefault(used + len(words), used)
        if not reached:
            return None
        steps.append(reached)
    end = len(slots)
    if end not in steps[-1]:
        return None
    taken = []
    for each, step in zip(reversed(spoken), reversed(steps[1:]), strict=True):
        if each.is_word:
            taken.append(range(step[end], end))
        end = step[end]
    return taken[::-1]


def count_mismatches(spoken: list[Spoken], slots: list[str]) -> int:
    """For a tier with one slot for each word."""
    words = (each for each in spoken if each.is_word)
    return sum(
        not any(_shows([slot], run) for run in word.shown_as)
        for word, slot in zip(words, slots, strict=True)
    )


def _shows(slots: list[str], words: list[Lexeme]) -> bool:
    return len(slots) == len(words) and all(
        slot == word.text
        or fold(slot, word.dotless_i).translate(_NO_JOINTS) in _spellings(word.text, word.dotless_i)
        for slot, word in zip(slots, words, strict=True)
    )


@lru_cache(maxsize=1 << 12)
def _spellings(text: str, dotless_i: bool) -> tuple[str, ...]:
    plain = fold(text, dotless_i).translate(_NO_JOINTS)
    without_macrons = "".join(
        unicodedata.normalize("NFD", letter).replace(_MACRON, "") for letter in plain
    )
    return plain, plain.translate(_NO_MACRON_VOWELS), fold(without_macrons)
