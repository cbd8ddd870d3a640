"""The usual ways to say what is written with digits. Each is words with spaces between them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product

from chatcompare.chat.numerals import (
    CHINESE_DIGITS,
    MYRIADS,
    NUM2WORDS_CODES,
    chinese_number,
    spelt,
)
from chatcompare.chat.words import fold

SCALES = ("thousand", "million", "billion", "trillion")

_LONGEST = 24  # Characters. Anything longer is a code rather than a number.
_MOST_WAYS = 64
_CODES = NUM2WORDS_CODES | {"jpn": "ja", "tgk": "tg", "tet": "tet", "che": "ce"}
# The singular and plural of each currency, and of its hundredth.
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "€": ("euro", "euros", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "¥": ("yen", "yen"),
    "₹": ("rupee", "rupees"),
}
_SHORT_SCALES = {"k": "thousand", "m": "million", "b": "billion"}
_ENGLISH_SIGNS = {"%": ("percent", "per cent"), "°": ("degrees", "degree")}
_SIGN_WORDS = {
    "spa": {"%": "por ciento", "$": "dólares|dólar|pesos", "€": "euros|euro"},
    "por": {"%": "por cento", "$": "dólares|dólar", "€": "euros|euro"},
    "fra": {"%": "pour cent|pourcent", "$": "dollars|dollar", "€": "euros|euro"},
    "ita": {"%": "per cento|percento", "$": "dollari|dollaro", "€": "euro"},
    "deu": {"%": "prozent", "$": "dollar", "€": "euro"},
    "nld": {"%": "procent", "$": "dollar", "€": "euro"},
}
# Forms of a number's last word that depend on the noun after it.
_AGREEING = {
    "spa": {"uno": "un|una", "veintiuno": "veintiún|veintiuna"},
    "por": {"um": "uma", "dois": "duas"},
    "fra": {"un": "une"},
    "ita": {"uno": "un|una"},
    "deu": {"eins": "ein|eine"},
    "nld": {"één": "een"},
}
# Other usual forms of a whole number than num2words's, as a pattern and its replacement.
_RESPELT = {
    "spa": (r"ientos\b", "ientas"),
    "por": (r"entos\b", "entas"),
    "fra": (" ", "-"),
    "deu": ("^ein(?=hundert|tausend)", ""),
}
_ORDINAL_ENDING = r"º|ª|°|e|er|re|ème|eme|de|ste"
_ASCII_SIGNS = str.maketrans("％٪．٫，٬", "%%..,,")
_FRACTIONS = {2: "half", 4: "quarter"}

_AMOUNT = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+"
_MONEY = re.compile(rf"([{''.join(_CURRENCIES)}])({_AMOUNT})")
_PIECE = re.compile(rf"[$€£]?(?:{_AMOUNT})(?:%|(?:st|nd|rd|th|'?s)\b)?|[^\W\d_]+(?:'s)?")


@lru_cache(maxsize=1 << 14)
def ways_to_say(word: str, language: str) -> list[str]:
    if len(word) > _LONGEST or not re.search(r"\d", word):
        return []
    if not word.isascii():  # Such as Arabic and full-width digits.
        word = re.sub(r"\d", lambda digit: str(int(digit[0])), word.translate(_ASCII_SIGNS))
    if language == "eng":
        ways = _english(word)
    elif language in MYRIADS:
        ways = _unspaced(word, language) + _other(word, language)
    else:
        ways = _other(word, language)
    # A number's own hyphens are a matter of spelling.
    ways = [each for way in ways for each in (way.replace("-", " "), way)]
    return list(islice(dict.fromkeys(ways), _MOST_WAYS))


def ways_to_say_scaled(amount: str, scale: str) -> list[tuple[str, str]]:
    """For `$5 million`, whose currency is said last: the words before the scale, and from it."""
    if not (len(amount) <= _LONGEST and (money := _MONEY.fullmatch(amount))):
        return []
    numbers = [money[2], *ways_to_say(money[2], "eng")]
    return list(product(numbers, [f"{scale} {name}" for name in _CURRENCIES[money[1]][1::-1]]))


def ways_to_say_code(word: str) -> list[str]:
    """For English letters and digits together, as in `q3` or `10-k`."""
    if len(word) > _LONGEST or ways_to_say(word, "eng") or not re.search("[0-9]", word):
        return []
    pieces = _PIECE.findall(word)
    return _then(*([*_letters(each), *ways_to_say(each, "eng")] for each in pieces))


def _then(*parts: Iterable[str]) -> list[str]:
    return [" ".join(filter(None, each)) for each in islice(product(*parts), _MOST_WAYS)]


def _spelt(number: int | str, language: str, form: str = "cardinal") -> list[str]:
    # num2words has no error of its own for a form or a size that a language lacks.
    with suppress(Exception):
        return [fold(spelt(number, _CODES[language], form)).replace(",", "")]
    return []


def _english(word: str) -> list[str]:
    if re.fullmatch(_AMOUNT, word):
        return _amount(word)
    if money := _MONEY.fullmatch(word):
        return _money(money[2], _CURRENCIES[money[1]])
    if (found := re.fullmatch(r"(.+?)(k|mm?|bn?)", word)) and _MONEY.fullmatch(found[1]):
        return list(map(" ".join, ways_to_say_scaled(found[1], _SHORT_SCALES[found[2][0]])))
    if found := re.fullmatch(rf"({_AMOUNT})([%°])", word):
        return _then([*_amount(found[1]), found[1]], _ENGLISH_SIGNS[found[2]])
    if found := re.fullmatch(r"#(\d+)", word):
        return _then(["number"], [*_whole(found[1]), found[1]])
    if found := re.fullmatch(r"(\d+)((?:-[a-z]{3,})+)", word):  # As in `5-year-old`.
        return [way + found[2] for way in (*_whole(found[1]), found[1])]
    if found := re.fullmatch(r"(\d+)(?:st|nd|rd|th)", word):
        return _with_or_without_and(_spelt(int(found[1]), "eng", "ordinal"))
    if found := re.fullmatch(r"'?(\d+)'?s", word):
        return [re.sub("y$", "ie", way) + "s" for way in _whole(found[1])]
    if found := re.fullmatch(r"(\d\d?):([0-5]\d)", word):
        minutes = ["", "o'clock"] if found[2] == "00" else _two_digits(found[2])
        return _then([*_cardinal(int(found[1])), *[found[1]] * (found[2] == "00")], minutes)
    if found := re.fullmatch(r"(\d+)/(\d+)", word):
        return _fraction(int(found[1]), int(found[2])) + _then(*map(_whole, found.groups()))
    if found := re.fullmatch(rf"-({_AMOUNT}%?)", word):
        return _then(["minus", "negative"], _english(found[1]))
    if found := re.fullmatch(r"([^a-z–-]+)[–-]([^a-z–-]+)", word):
        first, last = ([*_english(each), each] for each in found.groups())
        return _then(first, ["to", ""], last)
    return []


def _letters(letters: str) -> list[str]:
    """Beside digits, a few letters may be said one by one, as in `fy21`."""
    return (
        [letters, " ".join(letters)] if 1 < len(letters) <= 3 and letters.isalpha() else [letters]
    )


def _with_or_without_and(ways: list[str]) -> list[str]:
    return [each for way in ways for each in dict.fromkeys((way.replace(" and ", " "), way))]


def _cardinal(number: int) -> list[str]:
    ways = _with_or_without_and(_spelt(number, "eng"))
    if number >= 100:
        ways += [a + way[4:] for way in ways if way.startswith("one ") for a in ("a ", "")]
    return ways


def _digits(digits: str) -> list[str]:
    said = " ".join(_cardinal(int(digit))[0] for digit in digits)
    return list(dict.fromkeys((said, said.replace("zero", "oh"))))


def _two_digits(digits: str) -> list[str]:
    return _digits(digits) if digits[0] == "0" else _cardinal(int(digits))


def _whole(digits: str) -> list[str]:
    if "," in digits:
        plain = digits.replace(",", "")
        return [*_cardinal(int(plain)), *_hundreds(plain), plain]
    if digits[0] == "0":
        return _digits(digits)
    ways = _cardinal(int(digits)) + _hundreds(digits)
    if len(digits) in (3, 4) and digits[-2:] != "00":
        ways += _then(_cardinal(int(digits[:-2])), _two_digits(digits[-2:]))
    return ways + _digits(digits) if len(digits) > 2 else ways


def _hundreds(digits: str) -> list[str]:
    if len(digits) != 4 or digits[1] == "0":
        return []
    hundreds, rest = divmod(int(digits), 100)
    return _then(
        _cardinal(hundreds), ["hundred"], _then(["", "and"], _cardinal(rest)) if rest else [""]
    )


def _amount(text: str) -> list[str]:
    whole, _, decimals = text.partition(".")
    if not decimals:
        return _whole(whole)
    number = int(whole.replace(",", "") or 0)
    wholes = _cardinal(number) if number else ["zero", "", "oh"]
    after = _digits(decimals) + (_two_digits(decimals) if len(decimals) == 2 else [])
    half = _then(wholes, ["and a half"]) if number else ["half", "a half"]
    ways = _then(wholes, ["point"], after) + (half if decimals == "5" else [])
    if decimals.endswith("0"):  # Closing zeros may go unsaid.
        ways += _amount(f"{whole or 0}.{decimals.rstrip('0')}")
    return ways


def _money(amount: str, names: tuple[str, ...]) -> list[str]:
    units = names[1::-1]
    ways = _then([*_amount(amount), amount], units)
    whole, _, hundredths = amount.replace(",", "").partition(".")
    if int(whole or 0) == 1 and not hundredths:
        ways.append(f"a {names[0]}")
    if len(hundredths) != 2 or len(names) == 2:
        return ways
    number, small = int(whole or 0), int(hundredths)
    wholes = [*_cardinal(number), *["a"] * (number == 1)]
    large = _then(wholes, [names[number != 1]])
    cents = _then([*_cardinal(small), str(small)], names[:1:-1])
    if not (number and small):
        return (large if number else cents) + ways
    return [
        *_then(large, ["and", ""], cents),
        *_then([*large, *_cardinal(number)], _two_digits(hundredths)),
        *ways,
    ]


def _fraction(above: int, below: int) -> list[str]:
    if not 0 < above < below <= 100:
        return []
    names = [*_spelt(below, "eng", "ordinal"), *filter(None, [_FRACTIONS.get(below)])][below == 2 :]
    if above == 1:
        return _then(["one", "a", *[""] * (below == 2)], names)
    return _then(_cardinal(above), [f"{name}s" for name in names])


def _other(word: str, language: str) -> list[str]:
    if found := re.fullmatch(r"([$€])(.+)|(.+)([%$€])", word):
        amount, sign = found[2] or found[3], found[1] or found[4]
        names = _SIGN_WORDS.get(language, {}).get(sign)
        return _then([*_other(amount, language), amount], names.split("|")) if names else []
    if found := re.fullmatch(rf"([0-9]+)\.?(?:{_ORDINAL_ENDING})", word):
        return _spelt(int(found[1]), language, "ordinal")
    ways = []
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:[.,][0-9]{3})+|0|[1-9][0-9]*", word):
        number = int(re.sub("[.,]", "", word))
        ways = _spelt(number, language)
        if len(word) == 4:
            ways += _spelt(number, language, "year")
        for first, _, last in [way.rpartition(" ") for way in ways]:
            ways += _then(
                [first], filter(None, _AGREEING.get(language, {}).get(last, "").split("|"))
            )
        if language in _RESPELT:
            ways += [re.sub(*_RESPELT[language], way) for way in ways]
    elif re.fullmatch("[0-9]+", word):
        ways = _then(*(_spelt(int(digit), language) for digit in word))
    if found := re.fullmatch(r"([0-9]+)[.,]([0-9]+)", word):
        decimal = _spelt(f"{found[1]}.{found[2]}", language)
        ways += decimal + [way.replace(" punto ", " coma ") for way in decimal if language == "spa"]
    return ways


def _unspaced(word: str, language: str) -> list[str]:
    """Chinese numerals, which num2words lacks."""
    if not (found := re.fullmatch(r"([0-9]{1,16})(?:\.([0-9]+))?(%?)", word.replace(",", ""))):
        return []
    whole, decimals, percent = found.groups()
    in_digits = str.maketrans("0123456789", CHINESE_DIGITS)
    ways = [] if re.match("0.", whole) else [chinese_number(int(whole), MYRIADS[language])]
    ways += [two + way[1:] for way in ways if re.match("二(?!十)", way) for two in "两兩"]
    if decimals:
        ways = [way + point + decimals.translate(in_digits) for way in ways for point in "点點"]
    elif len(whole) > 2 or not ways:
        ways.append(whole.translate(in_digits))
    return [f"百分之{way}" for way in ways] if percent else ways
