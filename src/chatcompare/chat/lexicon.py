"""Turns tiers into flat arrays of lexeme numbers, lexing each distinct token only once."""

import re
from array import array
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

import numpy as np

from chatcompare.arrays import Ints, Numbering
from chatcompare.chat.bullets import ANY_BULLET, with_lost_delimiters, with_real_delimiters
from chatcompare.chat.lexemes import NOTICE, Kind, Lexeme
from chatcompare.chat.lexer import lex, lex_label
from chatcompare.chat.tier_text import TIER_START
from chatcompare.chat.tokenizer import Tokenizer
from chatcompare.chat.words import fold, visible

_HELD_SPACE = b"\xfe"  # UTF-8 never uses it. It stands for a space that must not split a token.
_HOLD_SPACES = bytes.maketrans(b" \t\n\v\f", _HELD_SPACE * 5)
_SPACED_CODE = re.compile(rb"(\[[^\[\]\s]*+\s[^\]\xff]*+)")
_COMMENT = re.compile(rb"(\(\([^()\xff]*+\)\))")
# On its own, `so<we` looks like a change of tempo. The `> [` further on shows that it is a group.
_TOUCHING_GROUP = re.compile(
    rb"<(?<=[^\s<+]<)(?=[^\s<](?:[^<>\[\]\xff]++|\[[^\[\]\xff]*+\])*+>\s*+\[)"
)
_SPACED_EVENT = re.compile(rb"&=\s++(?=[A-Za-z\xc3-\xf4])")

_SPEAKER = Kind.SPEAKER

Table = TypeVar("Table")


class Lexicon:
    """Every lexeme met so far, numbered. Transcripts that are compared must share one."""

    def __init__(self) -> None:
        self.lexemes: list[Lexeme] = []
        self.texts: list[str] = []
        self.kinds = array("B")
        self.roles = array("H")
        self.forms = array("i")  # In `speakers` for a speaker, and otherwise in `folded`.
        self.folded: Numbering[str] = Numbering()
        self.speakers: Numbering[str] = Numbering()
        self._tokens = Tokenizer(words=4)
        self._variants: dict[tuple[int, Hashable], int] = {}
        self._tables: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.lexemes) + sum(map(len, self._tables.values()))

    def table(self, key: Hashable, make: Callable[[], Table]) -> Table:
        """A sized cache that lives as long as the numbers that it is keyed by."""
        if key not in self._tables:
            self._tables[key] = make()
        table: Table = self._tables[key]
        return table

    def encode(self, texts: Iterable[bytes], on_bullets: Callable[[bytes], bytes]) -> Ints:
        """The lexemes of joined tiers. Each starts with a speaker."""
        texts = (on_bullets(with_lost_delimiters(with_real_delimiters(text))) for text in texts)
        parts = [self._tokens.encode(_spaced_for_splitting(text), self._learn) for text in texts]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def variant(self, number: int, change: Callable[[Lexeme], Lexeme]) -> int:
        """The number of a lexeme as `change` makes it."""
        if (number, change) not in self._variants:
            self._variants[number, change] = len(self.lexemes)
            self._add(change(self.lexemes[number]))
        return self._variants[number, change]

    def _learn(self, token: bytes) -> range:
        text = visible(token.replace(_HELD_SPACE, b" ").removeprefix(TIER_START).decode())
        first = len(self.lexemes)
        for lexeme in lex_label(text) if token[0] == TIER_START[0] else lex(text):
            self._add(lexeme)
        return range(first, len(self.lexemes))

    def _add(self, lexeme: Lexeme) -> None:
        self.lexemes.append(lexeme)
        self.texts.append(lexeme.text)
        self.kinds.append(lexeme.kind)
        self.roles.append(lexeme.roles | (NOTICE if lexeme.warning or lexeme.fault else 0))
        if lexeme.kind is _SPEAKER:
            self.forms.append(self.speakers.number(lexeme.text))
        else:
            self.forms.append(self.folded.number(fold(lexeme.text, lexeme.dotless_i)))


def drop_bullets(text: bytes) -> bytes:
    """Nearly every bullet is unique, so lexing them would swamp the lexicon."""
    return ANY_BULLET.sub(b" ", text) if b"\x15" in text else text


def keep_bullets(text: bytes) -> bytes:
    return ANY_BULLET.sub(lambda bullet: b" %b " % bullet[0].translate(_HOLD_SPACES), text)


def _spaced_for_splitting(text: bytes) -> bytes:
    text = _SPACED_EVENT.sub(b"&=", _TOUCHING_GROUP.sub(b" <", text))
    for opener, spanning in ((b"[", _SPACED_CODE), (b"(", _COMMENT)):
        if opener in text and len(parts := spanning.split(text)) > 1:
            parts[1::2] = b"\0".join(parts[1::2]).translate(_HOLD_SPACES).split(b"\0")
            text = b"".join(parts)
    return text
