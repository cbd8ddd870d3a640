"""Spells out numbers as batchalign3 does, which is not always as people do."""

import re

from chatcompare.chat.numerals import MYRIADS, NUM2WORDS_CODES, chinese_number, spelt
from chatcompare.errors import InputError

DIGITS_ALLOWED = frozenset({"zho", "yue", "nan", "min", "hak", "cym", "vie", "tha"})
# batchalign3 has number words for these, and num2words does not.
WITHOUT_TABLE = frozenset({"ell", "eus", "hrv", "mal"})
PORTUGUESE_ORDINAL = r"([0-9]++)\.?[ºª]s?"

_ROUND_NUMBERS = (10_000, *range(1000, 0, -100))
_CURRENCIES = {
    "$": "dollars",
    "€": "euros",
    "£": "pounds",
    "¥": "yen",
    "₹": "rupees",
    "₩": "won",
    "₽": "rubles",
}
_DASHES = str.maketrans("–—", "--")
_TOO_LARGE = 2**64
_HAS_WORK = re.compile("[0-9–—]")


def expand(word: str, language: str) -> str:
    """The word with any number spelt out. The result may hold spaces."""
    if not _HAS_WORK.search(word):
        return word
    if language == "por" and (ordinal := re.fullmatch(PORTUGUESE_ORDINAL, word)):
        if 1 <= (_value(ordinal[1]) or 0) <= 1000:
            raise InputError(f"missing resource: no Portuguese ordinal is known for {word!r}")
        return word
    if language == "eng" and (suffixed := re.fullmatch("([0-9]+)(st|nd|rd|th|s)", word)):
        if (number := _value(suffixed[1])) is None:
            return word
        return _english_plural(number) if suffixed[2] == "s" else _english_ordinal(number)
    word = word.translate(_DASHES)
    if re.fullmatch("[0-9]+(?:-[0-9]+)*", word):
        return " ".join(cardinal(digits, language) for digits in word.split("-"))
    if compound := re.fullmatch(r"([0-9]+)(-[^\W\d_].*)", word):
        return word if language in DIGITS_ALLOWED else cardinal(compound[1], language) + compound[2]
    if re.fullmatch(f"[{''.join(_CURRENCIES)}][0-9]+", word):
        return f"{cardinal(word[1:], language)} {_CURRENCIES[word[0]]}"
    if re.fullmatch("[0-9]+[€₹]", word):
        return f"{cardinal(word[:-1], language)} {_CURRENCIES[word[-1]]}"
    return word


def cardinal(digits: str, language: str) -> str:
    if (number := _value(digits)) is None:
        return digits
    if language in MYRIADS:
        return chinese_number(number, MYRIADS[language])
    return _by_table(number, NUM2WORDS_CODES[language]) if language in NUM2WORDS_CODES else digits


def _value(digits: str) -> int | None:
    digits = digits.lstrip("0") or "0"
    fits = len(digits) <= len(str(_TOO_LARGE)) and int(digits) < _TOO_LARGE
    return int(digits) if fits else None


def _by_table(number: int, code: str) -> str:
    """Only round numbers and those below 100 have names, so 2024 is `two one thousand ...`."""
    parts = []
    for key in _ROUND_NUMBERS:
        times, number = divmod(number, key)
        if times > 1:
            parts.append(_by_table(times, code))
        if times:
            parts.append(spelt(key, code))
    if number or not parts:
        parts.append(spelt(number, code))
    return " ".join(parts)


def _english_ordinal(number: int) -> str:
    if number >= 10_000:
        return f"{number}th"
    return spelt(number, "en", "ordinal").replace("thousand and", "thousand, and")


def _english_plural(number: int) -> str:
    if number < 100:
        singular = spelt(number, "en")
    elif 1100 <= number <= 2999:
        singular = spelt(number, "en", "year").replace("oh-", "")
    else:
        singular = str(number)
    return f"{singular[:-1]}ies" if singular.endswith("y") else f"{singular}s"
