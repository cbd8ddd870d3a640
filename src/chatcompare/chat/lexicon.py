"""Turns tiers into flat arrays of lexeme numbers, lexing each distinct token only once."""

import re
from array import array
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np

from chatcompare.arrays import Ints, Numbering, look_up
from chatcompare.chat.bullets import (
    ANY_BULLET,
    SET_ASIDE,
    Bullet,
    with_lost_delimiters,
    with_real_delimiters,
)
from chatcompare.chat.lexemes import NOTICE, Kind, Lexeme
from chatcompare.chat.lexer import lex, lex_label
from chatcompare.chat.tier_text import TIER_START
from chatcompare.chat.tokenizer import WordTokenizer
from chatcompare.chat.words import fold, read_word, visible

PLACEHOLDER = str(Bullet(0, 0))  # What a bullet whose times were set aside is lexed as.

_HELD_SPACE = b"\xfe"  # UTF-8 never uses it. It stands for a space that must not split a token.
_HOLD_SPACES = bytes.maketrans(b" \t\n\v\f", _HELD_SPACE * 5)
_SPACED_CODE = re.compile(rb"(\[[^\[\]\s]*+\s[^\]\xff]*+)")
_COMMENT_OR_BLANK = re.compile(rb"(\((?:\([^()\xff]*+\)| ++)\))")
# On its own, `so<we` looks like a change of tempo. The `> [` further on shows that it is a group.
_TOUCHING_GROUP = re.compile(
    rb"<(?<=[^\s<+]<)(?=[^\s<](?:[^<>\[\]\xff]++|\[[^\[\]\xff]*+\])*+>\s*+\[)"
)
_SPACED_EVENT = re.compile(rb"&=\s++(?=[A-Za-z\xc3-\xf4])")
# A token that one of those three patterns, or a bullet without its marks, may be part of.
_DEPENDS_ON_NEIGHBOURS = re.compile(rb"[^<+\[\xfe]<|&=\Z|_[0-9]++\Z|\((?:\(|\Z)")

_SPEAKER = Kind.SPEAKER

type OnBullets = Callable[[bytes], bytes]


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
        self._tokens = WordTokenizer()
        self._last: dict[OnBullets | None, list[tuple[bytes, Ints]]] = {}
        self._depends_on_neighbours, self._any_depends = array("B"), False
        self._variants: dict[tuple[int, Hashable], int] = {}
        self._tables: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.lexemes) + sum(map(len, self._tables.values()))

    def table[Table](self, key: Hashable, make: Callable[[], Table]) -> Table:
        """A sized cache that lives as long as the numbers that it is keyed by."""
        if key not in self._tables:
            self._tables[key] = make()
        table: Table = self._tables[key]
        return table

    def encode(self, texts: Iterable[bytes], on_bullets: OnBullets | None) -> Ints:
        """The lexemes of joined tiers. Each starts with a speaker.

        Without `on_bullets`, the caller has dealt with the bullets.
        """
        # The right side of a pair often has the left's very text, so the last texts are kept.
        earlier, parts = iter(self._last.pop(on_bullets, ())), []
        for text in texts:
            known = next(earlier, None)
            if known is None or known[0] != text:
                known = text, self._encode(text, on_bullets)
            parts.append(known)
        self._last[on_bullets] = parts
        return np.concatenate([numbers for _, numbers in parts])

    def _encode(self, text: bytes, on_bullets: OnBullets | None) -> Ints:
        spaced = on_bullets(with_real_delimiters(text)) if on_bullets else text
        numbers = self._tokens.encode(_held(_SPACED_CODE, spaced), self._learn)
        # Few texts have such a token, so the others are spared four more searches.
        if not (self._any_depends and look_up(self._depends_on_neighbours, numbers).any()):
            return numbers
        if on_bullets:
            spaced = on_bullets(with_lost_delimiters(with_real_delimiters(text)))
        spaced = _held(_COMMENT_OR_BLANK, _held(_SPACED_CODE, _respaced(spaced)))
        return self._tokens.encode(spaced, self._learn)

    def variant(self, number: int, change: Callable[[Lexeme], Lexeme]) -> int:
        """The number of a lexeme as `change` makes it."""
        if (number, change) not in self._variants:
            self._variants[number, change] = len(self.lexemes)
            self._add(change(self.lexemes[number]))
        return self._variants[number, change]

    def _learn(self, token: bytes) -> range:
        first = len(self.lexemes)
        if token.isalpha():
            self._add(read_word(token.decode()))
        else:
            written = token.replace(_HELD_SPACE, b" ").replace(SET_ASIDE, PLACEHOLDER.encode())
            text = visible(written.removeprefix(TIER_START).decode())
            depends = _DEPENDS_ON_NEIGHBOURS.search(token) is not None
            self._any_depends |= depends
            for lexeme in lex_label(text) if token[0] == TIER_START[0] else lex(text):
                self._add(lexeme, depends)
        return range(first, len(self.lexemes))

    def _add(self, lexeme: Lexeme, depends_on_neighbours: bool = False) -> None:
        self._depends_on_neighbours.append(depends_on_neighbours)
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


def _respaced(text: bytes) -> bytes:
    return _SPACED_EVENT.sub(b"&=", _TOUCHING_GROUP.sub(b" <", text))


def _held(spanning: re.Pattern[bytes], text: bytes) -> bytes:
    """With each match as one token."""
    if len(parts := spanning.split(text)) == 1:
        return text
    parts[1::2] = b"\0".join(parts[1::2]).translate(_HOLD_SPACES).split(b"\0")
    return b"".join(parts)
