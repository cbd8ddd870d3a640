"""The tiers that can hold a file's tags, and which of them each file has."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from chatcompare.arrays import Ints, ending_in, look_up, where
from chatcompare.chat import tagset as tags
from chatcompare.chat.diagnostics import LINE_BITS
from chatcompare.chat.layout import Layout
from chatcompare.chat.lexed import LexedTiers
from chatcompare.chat.tagset import Tagset

TaggingTier = Literal["mor", "umor", "trn", "xmor"]
TagsetName = Literal["UD", "legacy", ""]


class Labels(NamedTuple):
    """Where an utterance lacks a tier's first label, the next stands in."""

    tags: tuple[str, ...]
    dependencies: tuple[str, ...]


LABELS: dict[TaggingTier, Labels] = {
    "mor": Labels(("mor",), ("gra",)),
    "umor": Labels(("umor",), ("ugra",)),
    "trn": Labels(("trn", "xtrn"), ("grt", "xgrt")),
    "xmor": Labels(("xmor",), ("xgra",)),
}


def tiers_present(layout: Layout) -> list[list[TaggingTier]]:
    """For each file."""
    counts = {
        tier: np.diff(layout.labelled(*labels.tags).searchsorted(layout.file_entries)).tolist()
        for tier, labels in LABELS.items()
    }
    return [[tier for tier in LABELS if counts[tier][file]] for file in range(len(layout.headers))]


def entries_of(layout: Layout, labels: Sequence[tuple[str, ...]]) -> Ints:
    """The tiers of each file that have that file's labels."""
    if len(set(labels)) == 1:
        return layout.labelled(*labels[0])
    found = []
    for names in set(labels):
        entries = layout.labelled(*names)
        is_wanted = np.array([each == names for each in labels])
        found.append(entries[is_wanted.take(layout.lines.take(entries) >> LINE_BITS)])
    return np.sort(np.concatenate(found))


def tagsets_of(tagset: Tagset, items: Ints, bounds: Ints) -> list[TagsetName]:
    """Which tagset most of each file's run of items are of, or "" if they do not tell."""
    sums = np.concatenate(([0], look_up(tagset.leanings, items).cumsum()))
    leanings = np.diff(sums.take(bounds)).tolist()
    return ["UD" if each > 0 else "legacy" if each < 0 else "" for each in leanings]


def tagsets_on(transcript: LexedTiers, tiers: Sequence[TaggingTier]) -> list[TagsetName]:
    """The same for a tier of each file, whether or not it fits the words."""
    layout, tagset = transcript.layout, transcript.lexicon.table(Tagset, Tagset)
    entries = entries_of(layout, [LABELS[tier].tags for tier in tiers])
    items = tagset.encode_mor(layout.bodies(entries))
    starts = ending_in(where(look_up(tagset.kinds, items) == tags.START), len(items))
    return tagsets_of(tagset, items, starts.take(entries.searchsorted(layout.file_entries)))
