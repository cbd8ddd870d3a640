"""Turns %mor and %gra tiers into flat arrays, parsing each distinct item only once."""

import re
from array import array
from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np

from chatcompare.arrays import Ints, Numbering, look_up
from chatcompare.chat.lexer import TERMINATORS
from chatcompare.chat.lexicon import drop_bullets
from chatcompare.chat.mor import Chunk, MorItem, parse_item
from chatcompare.chat.tier_text import TIER_START
from chatcompare.chat.tokenizer import Tokenizer
from chatcompare.chat.words import has_letter_or_digit, visible

# What a token of %mor is. Only an item or bare punctuation can belong to a word.
START, ITEM, PUNCTUATION, OMITTED_WORD, TERMINATOR, MALFORMED = range(6)
NO_ITEM = 0

# In %gra, an index that marks the start of a tier, and one that fits no place.
TIER_INDEX, BAD_INDEX = -1, 0
ROOT = 0

_ROOT_RELATIONS = ("ROOT", "INCROOT")
_ONLY_UD = frozenset({"noun", "propn", "verb", "pron", "adp", "intj", "cconj", "sconj"})
_ONLY_LEGACY = frozenset({"n", "v", "pro", "prep", "co", "conj", "coord", "cop", "mod", "qn"})
_GRA_ENTRY = re.compile(r"([0-9]{1,9})\|([0-9]{1,9})\|([A-Za-z][A-Za-z0-9:_-]*)")
_ENTRY_FIELDS = np.arange(3)[:, None]
_NO_BREAK_SPACE = "\u00a0".encode()


class Tagset:
    """Every %mor item and %gra relation met so far, numbered."""

    def __init__(self) -> None:
        self.items: list[MorItem] = []
        self.written: list[str] = []
        self.kinds = array("B")
        self.chunk_counts = array("i")
        self.hosts = array("i")
        self.leanings = array("b")  # 1 for a tag that only UD has, -1 for one that only MOR has.
        self.relations: Numbering[str] = Numbering()
        self._entries = array("i")  # Index, head and relation of each %gra entry.
        self._mor = Tokenizer(words=8)
        self._gra = Tokenizer(words=4)
        self._add(START, MorItem("", ()))
        self._entries.extend([TIER_INDEX, ROOT, self.relations.number("")])

    def __len__(self) -> int:
        return len(self._mor) + len(self._gra)

    def encode_mor(self, texts: Iterable[bytes]) -> Ints:
        """Item numbers, with a `START` before each tier."""
        return _encode(texts, self._mor, self._learn_mor)

    def encode_gra(self, texts: Iterable[bytes]) -> Ints:
        """Indices, heads and relations, with a `TIER_INDEX` before each tier."""
        return look_up(
            self._entries, _encode(texts, self._gra, self._learn_gra) * 3 + _ENTRY_FIELDS
        )

    def _learn_mor(self, token: bytes) -> range:
        if token == TIER_START:
            return range(1)
        first = len(self.items)
        text = visible(token.decode())
        for kind, item in _read_token(text) if text else ():
            self._add(kind, item)
        return range(first, len(self.items))

    def _add(self, kind: int, item: MorItem) -> None:
        self.items.append(item)
        self.written.append(item.written)
        self.kinds.append(kind)
        self.chunk_counts.append(len(item.chunks))
        self.hosts.append(item.host)
        self.leanings.append(_leaning(item.chunks[item.host].pos) if item.chunks else 0)

    def _learn_gra(self, token: bytes) -> range:
        if token == TIER_START:
            return range(1)
        fields = [BAD_INDEX, ROOT, 0]
        if entry := _GRA_ENTRY.fullmatch(visible(token.decode())):
            index, head, relation = int(entry[1]), int(entry[2]), entry[3].upper().replace(":", "-")
            is_root = relation in _ROOT_RELATIONS or head == index
            fields = [index, ROOT if is_root else head, self.relations.number(relation)]
        number = len(self._entries) // 3
        self._entries.extend(fields)
        return range(number, number + 1)


def _read_token(text: str) -> list[tuple[int, MorItem]]:
    if text in TERMINATORS:
        return [(TERMINATOR, _bare(text))]
    kind = OMITTED_WORD if text[0] == "0" else ITEM
    for terminator in TERMINATORS if text[-1] in ".?!" else ():
        if text.endswith(terminator) and (item := parse_item(text[: -len(terminator)])):
            return [(kind, item), (TERMINATOR, _bare(terminator))]
    if item := parse_item(text):
        return [(kind, item)]
    is_punctuation = not has_letter_or_digit(text) and "|" not in text[1:]
    return [(PUNCTUATION if is_punctuation else MALFORMED, _bare(text))]


@lru_cache(maxsize=4096)
def _leaning(pos: str) -> int:
    category, colon, _ = pos.lower().partition(":")
    return 1 if category in _ONLY_UD else -(bool(colon) or category in _ONLY_LEGACY)


def _bare(text: str) -> MorItem:
    return MorItem(text, (Chunk("punct", text, ()),))


def _encode(texts: Iterable[bytes], tokenizer: Tokenizer, learn: Callable[[bytes], range]) -> Ints:
    texts = map(drop_bullets, texts)
    spaced = (
        text if b"\xa0" not in text else text.replace(_NO_BREAK_SPACE, b" ") for text in texts
    )
    return np.concatenate([tokenizer.encode(text, learn) for text in spaced])
