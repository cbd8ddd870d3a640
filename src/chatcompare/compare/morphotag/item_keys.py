"""Each %mor item's lemma, part of speech and features, as labels that cover all its chunks."""

from array import array

from chatcompare.arrays import Numbering
from chatcompare.chat.morphology import Morphology
from chatcompare.chat.words import composed


class ItemKeys:
    """`by_axis` has a table over the items for each axis, of numbers in its `labels`."""

    def __init__(self) -> None:
        self.by_axis = {axis: array("i") for axis in ("lemma", "pos", "feature_set")}
        self.labels = {axis: Numbering[str]() for axis in self.by_axis}

    def __len__(self) -> int:
        return len(self.by_axis["pos"])

    @staticmethod
    def of(morphology: Morphology) -> ItemKeys:
        keys = morphology.transcript.lexicon.table(ItemKeys, ItemKeys)
        for item in morphology.tagset.items[len(keys) :]:
            chunks = item.chunks
            labels = {
                "lemma": composed("~".join([chunk.lemma for chunk in chunks])).replace("’", "'"),
                "pos": "~".join([chunk.pos for chunk in chunks]),
                "feature_set": "~".join(
                    ["-".join(sorted(set(chunk.features))) for chunk in chunks]
                ),
            }
            for axis, label in labels.items():
                keys.by_axis[axis].append(keys.labels[axis].number(label))
        return keys
