"""An endless vocabulary: the spelling and analyses of the word at each frequency rank."""

import random
from typing import NamedTuple

from benchmarks.corpus.kinds import Kind


class Entry(NamedTuple):
    word: str
    items: tuple[str, str]  # the usual %mor item, and another tagger's
    relations: tuple[str, str]


class WordClass(NamedTuple):
    weight: int
    ud: str
    legacy: str
    relations: str


_OPEN = (
    WordClass(28, "noun|{}", "n|{}", "OBJ NSUBJ OBL NMOD COMPOUND"),
    WordClass(8, "noun|{}-Plur-Acc", "n|{}-PL", "OBJ OBL CONJ APPOS"),
    WordClass(18, "verb|{}-Fin-Ind-Past-S3", "v|{}-PAST", "CONJ ADVCL CCOMP PARATAXIS"),
    WordClass(8, "verb|{}-Part-Pres-S", "part|{}-PRESP", "XCOMP ACL ACL-RELCL"),
    WordClass(8, "verb|{}-Inf-S", "v|{}", "XCOMP ADVCL"),
    WordClass(10, "adj|{}-S1", "adj|{}", "AMOD XCOMP"),
    WordClass(6, "adv|{}", "adv:tem|{}", "ADVMOD"),
    WordClass(4, "propn|{}", "n:prop|{}", "VOCATIVE FLAT NSUBJ"),
)
_CLOSED = (
    WordClass(4, "det|{}-Def-Art", "det:art|{}", "DET"),
    WordClass(5, "pron|{}-Prs-Nom-S3", "pro:sub|{}", "NSUBJ NMOD-POSS IOBJ EXPL"),
    WordClass(3, "adp|{}", "prep|{}", "CASE COMPOUND-PRT MARK"),
    WordClass(2, "cconj|{}", "coord|{}", "CC"),
    WordClass(2, "aux|{}-Fin-Ind-Pres-S3", "cop|{}&3S", "AUX COP"),
    WordClass(1, "intj|{}", "co|{}", "DISCOURSE"),
)
_CLITIC = WordClass(0, "~aux|be-Fin-Ind-Pres-S3", "~cop|be&3S", "")
_CLOSED_RANKS = 30
_ONSETS = "b c d f g h l m n p r s t v w br ch dr gl sh st th".split()  # noqa: SIM905
_VOWELS = "a e i o u a e i o ea oo ai".split()  # noqa: SIM905


class Vocabulary(dict[int, Entry]):
    def __init__(self, kind: Kind) -> None:
        self.kind = kind

    def __missing__(self, rank: int) -> Entry:
        chance = random.Random(rank)
        stem = _spell(rank, chance)
        classes = _CLOSED if rank < _CLOSED_RANKS else _OPEN
        usual, other = chance.choices(classes, [each.weight for each in classes])[0], _OPEN[0]
        if usual is other:
            other = chance.choice(_OPEN[1:])
        items = [self._item(each, stem, rank) for each in (usual, other)]
        word = _han(rank, chance) if self.kind.han else stem
        if rank % 30 == 17 and not self.kind.han:
            word += "'s"
            items[0] += self._item(_CLITIC, stem, rank)
        elif usual.ud.startswith("propn"):
            word = word.capitalize()
        relations = [chance.choice(each.relations.split()) for each in (usual, other)]
        self[rank] = entry = Entry(word, (items[0], items[1]), (relations[0], relations[1]))
        return entry

    def _item(self, word_class: WordClass, lemma: str, rank: int) -> str:
        if self.kind.tags == "readings":
            return f"{word_class.ud[0]}|{lemma}{rank % 6 + 1}"
        return (word_class.ud if self.kind.tags == "ud" else word_class.legacy).format(lemma)


def _spell(rank: int, chance: random.Random) -> str:
    """Rarer words are longer."""
    syllables = 1 if rank < 60 else chance.choice((1, 2) if rank < 400 else (2, 2, 3))
    stem = "".join(chance.choice(_ONSETS) + chance.choice(_VOWELS) for _ in range(syllables))
    return stem + chance.choice("dgklmnprst") * (syllables == 1 and rank % 3 > 0)


def _han(rank: int, chance: random.Random) -> str:
    length = 1 if rank < 50 else chance.choice((1, 2, 2, 2, 2, 3))
    first = 0x20000 if rank % 97 == 40 else 0x4E00  # a few lie outside the basic plane
    return "".join(chr(first + chance.randrange(3000)) for _ in range(length))
