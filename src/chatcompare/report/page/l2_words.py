"""The words that an L2 page shows. Each language pair, and each set of flags, gets a share."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, compress, islice, zip_longest
from operator import not_

from chatcompare.evaluate.l2.results import SwitchedWord
from chatcompare.report.l2_tables import FileWords

_MOST_OF_A_KIND = 16_000  # More than a page has room for.
_MOST_KEPT = 200_000

Flags = tuple[str, ...]
Row = tuple[str, str, Flags, SwitchedWord]  # In the order that `wordOf` in l2.js reads.


class WordSample:
    """Takes the files in order, and keeps the first words of each kind."""

    def __init__(self) -> None:
        self._kinds: dict[tuple[str, Flags], list[Row]] = defaultdict(list)
        self._most, self._kept = _MOST_OF_A_KIND, 0

    def add(self, file: FileWords) -> None:
        name, pair_key, words, flags = file
        room = max(self._most // 4 - len(self._kinds[pair_key, ()]), 0)
        clean = ((word, ()) for word in islice(compress(words, map(not_, flags)), room))
        for word, of_word in chain(clean, compress(zip(words, flags, strict=True), flags)):
            if len(kept := self._kinds[pair_key, of_word]) < self._most:
                kept.append((name, pair_key, of_word, word))
                self._kept += 1
        if self._kept > _MOST_KEPT and self._most > 4:
            self._most //= 2
            for kept in self._kinds.values():
                del kept[self._most :]
            self._kept = sum(map(len, self._kinds.values()))

    def in_turns(self, *, flagged: bool) -> Iterator[Row]:
        """The first word of every kind, then the second, and so on."""
        kinds = [rows for (_, flags), rows in sorted(self._kinds.items()) if bool(flags) == flagged]
        return filter(None, chain.from_iterable(zip_longest(*kinds)))
