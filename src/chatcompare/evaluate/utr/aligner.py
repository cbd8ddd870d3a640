"""Pairs CHAT words with ASR words, in order."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from operator import eq
from string import ascii_lowercase, ascii_uppercase
from typing import Literal, NamedTuple

from chatcompare.evaluate.utr.jaro_winkler import similarity
from chatcompare.evaluate.utr.paths import Pair, best_pairs, most_matches
from chatcompare.evaluate.utr.similarity import similar_rows

Strategy = Literal["unique_exact_subsequence", "global_dp"]
Words = Sequence[str]

_ASCII_FOLD = str.maketrans(ascii_uppercase, ascii_lowercase)


class Alignment(NamedTuple):
    strategy: Strategy
    pairs: list[Pair]


def fold_ascii(word: str) -> str:
    return word.lower() if word.isascii() else word.translate(_ASCII_FOLD)


def align(chat: Words, asr: Words, fuzzy_threshold: float | None = None) -> Alignment:
    fold = fold_ascii if fuzzy_threshold is None else str.lower
    chat, asr = list(map(fold, chat)), list(map(fold, asr))
    if fuzzy_threshold is None and (places := _only_embedding(chat, asr)) is not None:
        return Alignment("unique_exact_subsequence", list(enumerate(places)))
    return Alignment("global_dp", _general_pairs(chat, asr, fuzzy_threshold))


def _only_embedding(chat: Words, asr: Words) -> list[int] | None:
    """The place of each CHAT word, if there is exactly one way to place them all."""
    forwards = _earliest_places(chat, asr)
    backwards = [len(asr) - 1 - place for place in _earliest_places(chat[::-1], asr[::-1])]
    return forwards if len(forwards) == len(chat) and forwards == backwards[::-1] else None


def _earliest_places(chat: Words, asr: Words) -> list[int]:
    places: list[int] = []
    for place, word in enumerate(asr):
        if len(places) < len(chat) and word == chat[len(places)]:
            places.append(place)
    return places


def _general_pairs(chat: Words, asr: Words, threshold: float | None) -> list[Pair]:
    match = eq if threshold is None else lambda a, b: a == b or similarity(a, b) >= threshold
    front = _leading_matches(chat, asr, match)
    back = _leading_matches(reversed(chat[front:]), reversed(asr[front:]), match)
    chat_end, asr_end = len(chat) - back, len(asr) - back
    middle = _middle_pairs(chat[front:chat_end], asr[front:asr_end], threshold)
    return [
        *((place, place) for place in range(front)),
        *((front + chat_place, front + asr_place) for chat_place, asr_place in middle),
        *((chat_end + place, asr_end + place) for place in range(back)),
    ]


def _leading_matches(
    chat: Iterable[str], asr: Iterable[str], match: Callable[[str, str], bool]
) -> int:
    return sum(1 for _ in takewhile(bool, map(match, chat, asr, strict=False)))


def _middle_pairs(chat: Words, asr: Words, threshold: float | None) -> list[Pair]:
    if not chat or not asr:
        return []
    if threshold is None:
        return best_pairs(_equal_rows(chat, asr), len(chat))
    # Equal words are similar too, so the best fuzzy alignment has at least this many matches.
    assured = most_matches(_equal_rows(chat, asr), len(chat))
    return best_pairs(similar_rows(chat, asr, threshold, assured), len(chat))


def _equal_rows(chat: Words, asr: Words) -> list[int]:
    rows = dict.fromkeys(asr, 0)
    for place, word in enumerate(chat):
        if word in rows:
            rows[word] |= 1 << place
    return [rows[word] for word in asr]
