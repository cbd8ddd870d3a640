"""Puts Cantonese into Hong Kong characters, one character to a word."""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise

from chatcompare.errors import InputError
from chatcompare.evaluate.utseg.asr.timed import Word

IDEOGRAPH = re.compile(
    "[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
    "\U00020000-\U0002a6df\U0002a700-\U0002ceaf\U0002f800-\U0002fa1f]"
)
_ASCII_LETTER_OR_DIGIT = re.compile("[A-Za-z0-9]")


def normalise(words: list[Word], corrections: dict[str, str]) -> list[Word]:
    """Convert a monologue as one text, since a character's form can depend on its neighbours."""
    original = "".join(word.text for word in words)
    text = original if original.isascii() else _converter()(original)
    if corrections:
        longest_first = sorted(corrections, key=len, reverse=True)
        pattern = "|".join(map(re.escape, longest_first))
        text = re.sub(pattern, lambda match: corrections[match[0]], text)
    if len(text) != len(original):
        raise InputError(
            f"Cantonese normalisation turns the {len(original)} characters of the monologue "
            f"that starts {original[:20]!r} into {len(text)}, so its words cannot be timed"
        )
    spans = pairwise(accumulate((len(word.text) for word in words), initial=0))
    return [word.spelt(text[start:end]) for word, (start, end) in zip(words, spans, strict=True)]


def characters(text: str) -> list[str]:
    """The text cut into characters if it is Chinese, and otherwise whole."""
    if IDEOGRAPH.search(text) and not _ASCII_LETTER_OR_DIGIT.search(text):
        kept = [character for character in text if character not in "「」：；"]
        if len(kept) > 1:
            return kept
    return [text]


@cache
def _converter() -> Callable[[str], str]:
    try:
        from opencc import OpenCC
    except ImportError:
        raise InputError(
            "missing resource: Cantonese needs OpenCC; install chatcompare[cantonese]"
        ) from None
    convert: Callable[[str], str] = OpenCC("s2hk").convert
    return convert
