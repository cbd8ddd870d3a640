"""Numbers that are equal where two %mor items agree on an axis, in every chunk."""

from array import array
from collections.abc import Hashable

from chatcompare.arrays import Numbering
from chatcompare.chat.morphology import Morphology
from chatcompare.chat.words import composed


class ItemKeys:
    """`by_axis` has a table over the items for each axis. That of `pos` indexes `pos_labels`."""

    def __init__(self) -> None:
        self.by_axis = {axis: array("i") for axis in ("lemma", "pos", "feature_set")}
        self.pos_labels: Numbering[str] = Numbering()
        self._keys: Numbering[Hashable] = Numbering()

    def __len__(self) -> int:
        return len(self.by_axis["pos"])

    @staticmethod
    def of(morphology: Morphology) -> "ItemKeys":
        keys = morphology.transcript.lexicon.table(ItemKeys, ItemKeys)
        lemmas, parts_of_speech, feature_sets = keys.by_axis.values()
        for item in morphology.tagset.items[len(keys) :]:
            lemma = composed(" ".join([chunk.lemma for chunk in item.chunks])).replace("’", "'")
            features = tuple([frozenset(chunk.features) for chunk in item.chunks])
            lemmas.append(keys._keys.number(lemma))
            parts_of_speech.append(keys.pos_labels.number("~".join([c.pos for c in item.chunks])))
            feature_sets.append(keys._keys.number(features))
        return keys
