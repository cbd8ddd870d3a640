"""The named stretches of a file: `@G`, and `@Bg` to `@Eg`."""

from typing import NamedTuple

from chatcompare.arrays import where
from chatcompare.chat.layout import HEADER, Layout, split_entry
from chatcompare.chat.words import fold, visible


class Gem(NamedTuple):
    name: str
    utterances: range


def gem_key(name: str) -> str:
    """Names that differ only in letter case or spacing are one name."""
    return " ".join(fold(visible(name)).split())


def find_gems(layout: Layout, file: int) -> list[Gem]:
    """The file's gems, in the order in which they begin.

    `@G` runs to the next `@G`, or to an `@Eg` that ends no `@Bg` begun since. An `@Eg` with no name
    ends the latest `@Bg`. A gem that nothing ends runs to the end of the file.
    """
    first, end = layout.file_entries[file : file + 2].tolist()
    entries = first + where(layout.kinds[first:end] == HEADER)
    places = layout.utterance_entries.searchsorted(entries).tolist()
    last = int(layout.utterance_entries.searchsorted(end))
    gems: list[Gem] = []
    begun: list[int] = []
    lazy = -1

    def close(index: int, place: int) -> None:
        if index >= 0:
            name, utterances = gems[index]
            gems[index] = Gem(name, range(utterances.start, min(utterances.stop, place)))

    for text, place in zip(layout.texts(entries), places, strict=True):
        label, body = split_entry(text)
        label, name = label.lower(), " ".join(body.split())
        if label == "g":
            close(lazy, place)
            lazy = len(gems)
        elif label == "bg":
            begun.append(len(gems))
        elif label == "eg":
            key = gem_key(name)
            ended = next((i for i in reversed(begun) if key in ("", gem_key(gems[i].name))), -1)
            if ended >= 0:
                begun.remove(ended)
                close(ended, place)
            if ended < lazy:
                close(lazy, place)
        if label in ("g", "bg"):
            gems.append(Gem(name, range(place, last)))
    return gems
