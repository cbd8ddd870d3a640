"""Turns %mor and %gra tiers into flat arrays, parsing each distinct item only once."""

import re
import unicodedata
from array import array
from collections.abc import Hashable

import numpy as np

from chatcompare.arrays import Ints, Memo, Numbering, pack, unpack
from chatcompare.chat.lexer import TERMINATORS
from chatcompare.chat.lexicon import TIER_START, drop_bullets, joined_tiers
from chatcompare.chat.mor import Chunk, MorItem, parse_item
from chatcompare.chat.words import has_letter_or_digit

# What a token of %mor is. Only an item or bare punctuation can belong to a word.
START, ITEM, PUNCTUATION, OMITTED_WORD, TERMINATOR, MALFORMED = range(6)
NO_ITEM = 0

# In %gra, an index that marks the start of a tier, and one that fits no place.
TIER_INDEX, BAD_INDEX = -1, 0
ROOT = 0

_ROOT_RELATIONS = ("ROOT", "INCROOT")
_GRA_ENTRY = re.compile(r"([0-9]{1,9})\|([0-9]{1,9})\|([A-Za-z][A-Za-z0-9:_-]*)")
_NO_BREAK_SPACE = "\u00a0".encode()


class Tagset:
    """Every %mor item and %gra relation met so far, numbered."""

    def __init__(self) -> None:
        self.items: list[MorItem] = []
        self.written: list[str] = []
        self.kinds = array("B")
        self.chunk_counts = array("i")
        self.hosts = array("i")
        # Numbers that are equal where two items agree on that axis, in every chunk.
        self.lemmas = array("i")
        self.parts_of_speech = array("i")
        self.feature_sets = array("i")
        self.pos_labels: Numbering[str] = Numbering()
        self.relations: Numbering[str] = Numbering()
        self._keys: Numbering[Hashable] = Numbering()
        self._mor: Memo[bytes, bytes] = Memo(self._learn_mor)
        self._gra: Memo[bytes, bytes] = Memo(self._learn_gra)
        self._mor[TIER_START] = pack([self._add(START, MorItem("", ()))])
        self._gra[TIER_START] = pack([TIER_INDEX, ROOT, self.relations.number("")])

    def __len__(self) -> int:
        return len(self._mor) + len(self._gra)

    def encode_mor(self, bodies: list[bytes]) -> Ints:
        """Item numbers, with a `START` before each tier."""
        return _encode(bodies, self._mor)

    def encode_gra(self, bodies: list[bytes]) -> Ints:
        """Rows of index, head and relation, with a `TIER_INDEX` row before each tier."""
        return _encode(bodies, self._gra).reshape(-1, 3)

    def _learn_mor(self, token: bytes) -> bytes:
        text = token.decode()
        if text in TERMINATORS:
            return pack([self._add(TERMINATOR, _bare(text))])
        for terminator in TERMINATORS if text[-1] in ".?!" else ():
            if text.endswith(terminator) and (item := parse_item(text[: -len(terminator)])):
                return pack([self._add_item(item)]) + self._mor[terminator.encode()]
        if item := parse_item(text):
            return pack([self._add_item(item)])
        is_punctuation = not has_letter_or_digit(text) and "|" not in text[1:]
        return pack([self._add(PUNCTUATION if is_punctuation else MALFORMED, _bare(text))])

    def _add_item(self, item: MorItem) -> int:
        return self._add(OMITTED_WORD if item.written[0] == "0" else ITEM, item)

    def _add(self, kind: int, item: MorItem) -> int:
        chunks = item.chunks
        lemmas = unicodedata.normalize("NFC", " ".join([chunk.lemma for chunk in chunks]))
        self.items.append(item)
        self.written.append(item.written)
        self.kinds.append(kind)
        self.chunk_counts.append(len(chunks))
        self.hosts.append(item.host)
        self.lemmas.append(self._keys.number(lemmas.replace("’", "'")))
        self.parts_of_speech.append(self.pos_labels.number("~".join([c.pos for c in chunks])))
        self.feature_sets.append(self._keys.number(tuple([frozenset(c.features) for c in chunks])))
        return len(self.items) - 1

    def _learn_gra(self, token: bytes) -> bytes:
        entry = _GRA_ENTRY.fullmatch(token.decode())
        if entry is None:
            return pack([BAD_INDEX, ROOT, 0])
        index, head, relation = int(entry[1]), int(entry[2]), entry[3].upper().replace(":", "-")
        is_root = relation in _ROOT_RELATIONS or head == index
        return pack([index, ROOT if is_root else head, self.relations.number(relation)])


def _bare(text: str) -> MorItem:
    return MorItem(text, (Chunk("punct", text, ()),))


def _encode(bodies: list[bytes], numbers: Memo[bytes, bytes]) -> Ints:
    parts = []
    for text in joined_tiers(bodies, b" "):
        tokens = drop_bullets(text).replace(_NO_BREAK_SPACE, b" ").split()
        parts.append(unpack(map(numbers.__getitem__, tokens)))
    return np.concatenate(parts)
