"""Collects what the comparison of a group of files finds."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, pick, slices, where
from chatcompare.compare.coding.figures import Judgement
from chatcompare.compare.coding.labels import NO_LABEL, Labels
from chatcompare.compare.coding.tokens import Pairs
from chatcompare.compare.coding.words import LinedUp
from chatcompare.compare.mode import SIDES


class Differences(NamedTuple):
    kind: str
    tokens: Pairs  # NO_TOKEN where a side has none. For an utterance, its last token.
    values: Sequence[list[str]] = ()  # Of each side, if it is not the words that differ.
    of_utterances: bool = False


class Findings:
    """`counts` have an entry for each row of speakers, and `tables` one for each pair of files."""

    def __init__(self, words: LinedUp) -> None:
        self.words, self.labels = words, Labels()
        self._rows = rows = len(words.sides[0].speaker_of_row)
        self.counts: dict[str, Ints] = defaultdict(lambda: np.zeros(rows, np.intp))
        self.tables: list[dict[str, dict[str, int]]] = [{} for _ in words.sides[0].edges[1:]]
        self.differences: list[Differences] = []
        self.agreements: list[Differences] = []  # The first item of each agreeing cell of a table.

    def count(self, name: str, rows: Ints, amounts: Ints | Bools | None = None) -> None:
        self.counts[name] += np.bincount(rows, amounts, self._rows).astype(np.intp)

    def judge(
        self, judgement: Judgement, tokens: Pairs, labels: Pairs, *, of_utterances: bool = False
    ) -> None:
        """Count, tabulate and list how the sides label these items."""
        name, left = judgement.name, self.words.sides[0]
        rows = (
            left.slot_rows.take(left.slots.take(tokens[0]))
            if of_utterances
            else left.rows.take(tokens[0])
        )
        is_item = (labels != NO_LABEL).any(0) if judgement.is_sparse else slice(None)
        self.count(f"{name}_items", rows[is_item])
        self.count(f"{name}_agreements", rows[is_item], np.equal(*labels[:, is_item]))
        if judgement.marks:
            for side, own in zip(SIDES, labels, strict=True):
                self.count(f"{side}_{name}_marks", rows[own != NO_LABEL])
        self.tabulate(name, tokens, labels, of_utterances=of_utterances)

    def tabulate(self, name: str, tokens: Pairs, labels: Pairs, *, of_utterances: bool) -> None:
        """`tokens` are in the left's order."""
        texts = self.labels.values

        def listed(items: Ints) -> Differences:
            values = [pick(texts, each.take(items)) for each in labels]
            return Differences(name, tokens[:, items], values, of_utterances)

        size, bounds = len(texts), tokens[0].searchsorted(self.words.sides[0].edges)
        firsts = (np.arange(len(self.tables)) * size).repeat(np.diff(bounds))
        keys, first_items, times = np.unique(
            (firsts + labels[0]) * size + labels[1], return_index=True, return_counts=True
        )
        files, left, right = np.unravel_index(keys, (len(self.tables), size, size))
        self.differences.append(listed(where(labels[0] != labels[1])))
        self.agreements.append(listed(np.sort(first_items[left == right])))
        cells = map("{}\t{}".format, pick(texts, left), pick(texts, right), strict=True)
        of_files = slices(
            list(zip(cells, times.tolist(), strict=True)),
            files.searchsorted(np.arange(len(bounds))),
        )
        for tables, table in zip(self.tables, of_files, strict=True):
            tables[name] = dict(sorted(table))

    def drop_table(self, name: str, of_files: Bools) -> None:
        """The one that was last tabulated, in pairs of files where it has no labels."""
        for tables in pick(self.tables, where(of_files)):
            del tables[name]
        cases = self.agreements.pop()
        kept = where(~of_files.take(self.words.sides[0].files_of(cases.tokens[0])))
        values = [pick(each, kept) for each in cases.values]
        self.agreements.append(cases._replace(tokens=cases.tokens[:, kept], values=values))
