"""Cuts a word into the units that are counted."""

from functools import cache
from typing import TYPE_CHECKING

from chatcompare.chat.words import has_letter_or_digit, stretches
from chatcompare.compare.readings.scoring import Unit

if TYPE_CHECKING:
    import regex

_SCRIPTS_WITHOUT_SPACES = "Han Hiragana Katakana Bopomofo Yi Thai Lao Khmer Myanmar Tibetan"
FIRST_UNSPACED_CHARACTER = "\u0e00"


def split_word(word: str, unit: Unit) -> list[str]:
    if unit == "word" or (unit == "auto" and max(word) < FIRST_UNSPACED_CHARACTER):
        return [word]
    pieces: list[str] = [
        piece for part in stretches(word) for piece in _pattern(unit).findall(part)
    ]
    if unit == "character" or len(pieces) == 1:
        return pieces
    return [piece.strip("_-") for piece in pieces if has_letter_or_digit(piece)]


def is_unspaced(character: str) -> bool:
    return len(split_word(character * 2, "auto")) == 2


@cache
def _pattern(unit: Unit) -> regex.Pattern[str]:
    import regex

    scripts = "".join(rf"\p{{Script={name}}}" for name in _SCRIPTS_WITHOUT_SPACES.split())
    unspaced = f"[{scripts}ーｰ]"
    # Digits that end a word tell homographs apart, as in 嘅3, and stay with their character.
    mixed = rf"(?={unspaced})\X(?:\d++$)?|(?:(?!{unspaced})\X)++"
    return regex.compile(r"\X" if unit == "character" else mixed)
