"""The language of utterances and of words."""

from collections.abc import Sequence

import numpy as np

from chatcompare.arrays import Ints, Numbering, gaps, pick, run_bounds, where
from chatcompare.chat.lexed import LexedTiers
from chatcompare.chat.lexemes import OTHER_LANGUAGE, UNKNOWN_LANGUAGE, Kind
from chatcompare.chat.scopes import Scopes


def utterance_languages(transcript: LexedTiers) -> list[str]:
    """Each utterance's precode, or else the file's first language, or else ""."""
    return pick(*numbered_languages(transcript))


def numbered_languages(transcript: LexedTiers) -> tuple[list[str], Ints]:
    """The same as distinct languages, and each utterance's index among them."""
    languages: Numbering[str] = Numbering()
    firsts = languages.numbers(next(iter(each.languages), "") for each in transcript.headers)
    numbers = np.repeat(firsts, gaps(transcript.file_utterances))
    precodes = where(transcript.kinds == int(Kind.PRECODE))
    utterances = transcript.utterance_at.take(precodes)
    leading = run_bounds(utterances)[:-1]
    numbers[utterances.take(leading)] = languages.numbers(
        each.language for each in transcript.lexemes_at(precodes.take(leading))
    )
    return languages.values, numbers


def span_markers(transcript: LexedTiers, scopes: Scopes) -> dict[int, str]:
    """The marker of the innermost `[@s]` span around each position that is in one."""
    markers: dict[int, str] = {}
    covered: dict[int, int] = {}
    for start, code in scopes.switches():
        marker = transcript.lexicon.lexemes[transcript.lexemes[code]].language
        for position in range(covered.get(start, start), code):
            markers.setdefault(position, marker)
        covered[start] = code
    return markers


def resolve_marker(marker: str, utterance_language: str, declared: Sequence[str]) -> str:
    """The language that a marker means, or "" if that cannot be known.

    A mixed or ambiguous word (`eng+spa`, `eng&spa`) counts as its first language.
    """
    if marker == OTHER_LANGUAGE:
        main_two = declared[:2]
        if len(main_two) == 2 and utterance_language in main_two:
            return main_two[1 - main_two.index(utterance_language)]
        return ""
    return "" if marker == UNKNOWN_LANGUAGE else marker.replace("&", "+").partition("+")[0]
