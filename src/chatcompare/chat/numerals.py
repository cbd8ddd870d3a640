"""Numbers in words."""

import re
from functools import cache

NUM2WORDS_CODES = dict(
    pair.split(":")
    for pair in """
        amh:am ara:ar aze:az bel:be ben:bn cat:ca ces:cs cym:cy dan:da deu:de eng:en epo:eo fas:fa
        fin:fi fra:fr heb:he hun:hu ind:id isl:is ita:it kan:kn kaz:kz kor:ko lav:lv lit:lt nld:nl
        nor:no pol:pl por:pt ron:ro rus:ru slk:sk slv:sl spa:es srp:sr swe:sv tel:te tha:th tur:tr
        ukr:uk vie:vi
    """.split()  # noqa: SIM905
)
MYRIADS = dict.fromkeys(("zho", "cmn"), "万亿兆京") | dict.fromkeys(("yue", "jpn"), "萬億兆京")
CHINESE_DIGITS = "零一二三四五六七八九"


@cache
def spelt(number: int | str, code: str, form: str = "cardinal") -> str:
    from num2words import num2words

    return str(num2words(number, lang=code, to=form))


def chinese_number(number: int, myriads: str) -> str:
    text = ""
    skipped_group = False
    for power, myriad in reversed(list(enumerate(["", *myriads]))):
        group = number // 10_000**power % 10_000
        if group:
            text += "零" * skipped_group + _chinese_group(group, is_first=not text) + myriad
        skipped_group = bool(text) and not group
    return text[1:] if text.startswith("一十") else text or "零"


def _chinese_group(group: int, *, is_first: bool) -> str:
    places = zip(f"{group:04}", ("千", "百", "十", ""), strict=True)
    text = "".join(CHINESE_DIGITS[int(digit)] + unit * (digit != "0") for digit, unit in places)
    return re.sub("零+", "零", text.strip("零") if is_first else text.rstrip("零"))
