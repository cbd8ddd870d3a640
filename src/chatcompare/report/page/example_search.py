"""Finds examples of each listed topic, without reading all of a large run's evidence.

A sample of review files has the common topics. For the rest, the pairs' counts, label tables and
roles, or else their tokens, say where to look.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from chatcompare.compare.figures import Figures
from chatcompare.compare.mode import Mode
from chatcompare.compare.topics import Fields, cell_topic
from chatcompare.report.page.token_examples import TokenCases, TokenExample
from chatcompare.report.pair_entry import OpenPair, PairEntry
from chatcompare.report.review_file import passage_lines

MOST_EXAMPLES = 12

_ENOUGH = 3  # With fewer in the sample, a topic is searched for.
_MOST_HOLDERS = 20  # Pairs that are searched for one topic.
_MOST_TOPICS = 1000  # Of the mode's own, and of each breakdown.
_SAMPLED_PAIRS = 100
_SAMPLE_BYTES = 600_000
_SEARCHED_BYTES = 64_000_000
_MOST_DECODED = 20_000  # Passages.
_BREAKDOWN_BYTES = 16_000  # Of a review file, for a folder or group.


class _Place(msgspec.Struct):
    left_line: int | None = None
    right_line: int | None = None


_decode_place = msgspec.json.Decoder(_Place).decode
_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode


class Example(NamedTuple):
    entry: PairEntry
    passage: dict[str, Any]
    changes: list[Fields]  # Those that are cases of the topic.
    lines: Sequence[bytes] = ()  # The pair's passages as far as they were read.
    at: int = 0  # The passage's index in them.


class Clues:
    """Takes the pairs as they are written, and keeps what shows where a rare topic is."""

    def __init__(self, mode: Mode) -> None:
        self._topics = mode.topics
        self.roles: dict[str, dict[tuple[str | None, str | None], str]] = {}
        self.tokens = mode.topics.in_tokens and TokenCases(mode.topics.in_tokens)
        # Each label table's keys in one string, which takes far less memory than a set.
        self.cells: dict[str, dict[str, str]] = defaultdict(dict)
        self.agreements: dict[str, list[Example]] = defaultdict(list)  # No review file has these.

    def add(self, pair: OpenPair) -> None:
        record, pair_id = pair.record, pair.entry.pair_id
        if record.agreements and pair.entry.held_out is None:
            self._add_agreements(pair)
        if not record.evidence:
            return
        self.roles[pair_id] = {(row.left, row.right): row.role for row in record.speakers}
        for name, table in record.labels.items() if self._topics.in_tokens is None else ():
            self.cells[name][pair_id] = "\n".join(table)

    def _add_agreements(self, pair: OpenPair) -> None:
        wanted = {
            topic
            for name, table in pair.record.labels.items()
            for left, _, right in (cell.partition("\t") for cell in table)
            if left == right
            and len(self.agreements[topic := cell_topic(name, left, right)]) < MOST_EXAMPLES
        }
        for passage in _decode(pair.record.agreements) if wanted else ():
            for change in passage["changes"]:
                for topic in wanted.intersection(self._topics.of_change(change)):
                    self.agreements[topic].append(Example(pair.entry, passage, [change]))

    def role_of(self, pair_id: str, passage: Fields) -> str | None:
        """The left speaker's, or where the left has nothing, the right one's."""
        side = 0 if passage["left_speaker"] else 1
        code = passage["right_speaker" if side else "left_speaker"]
        roles = self.roles[pair_id].items()
        return next((role for codes, role in roles if codes[side] == code), None)


def find_examples(
    mode: Mode, aggregate: Figures, included: list[PairEntry], clues: Clues, folder: str
) -> dict[str, list[Example]]:
    """For each topic that has any, the most wanted first. Pairs take turns within a topic."""
    breakdowns = (
        cell_topic(key, name)
        for key in ("by_group", "by_role", "by_folder")
        if len(aggregate[key]) > (key != "by_group")
        for name in islice(aggregate[key], _MOST_TOPICS)
    )
    own = list(islice(dict.fromkeys(mode.topics.listed(aggregate)), _MOST_TOPICS))
    agreeing = {each: clues.agreements[each] for each in own if clues.agreements.get(each)}
    own = [each for each in own if each not in agreeing]
    search = _Search(mode, [*own, *breakdowns], included, clues, folder)
    search.read_sample()
    if clues.tokens:
        search.add_tokens(clues.tokens.examples(set(filter(search.lacks, own))))
    search.follow_clues()
    return search.results() | agreeing


class _Search:
    def __init__(
        self, mode: Mode, topics: list[str], included: list[PairEntry], clues: Clues, folder: str
    ) -> None:
        self._mode, self._clues, self._folder = mode, clues, folder
        self._entries = {each.pair_id: each for each in included}
        self._differing = [each for each in included if each.pair_id in clues.roles]
        # By topic, by pair, and by the passage's place in the pair.
        self._found: dict[str, dict[str, dict[object, Example]]] = {each: {} for each in topics}
        self._bytes_left = _SEARCHED_BYTES
        self._lines: dict[tuple[str, int], list[bytes]] = {}
        self._topics_at: dict[tuple[str, int], Collection[str]] = {}  # Of each decoded passage.

    def lacks(self, topic: str) -> bool:
        return sum(map(len, self._found[topic].values())) < _ENOUGH

    def results(self) -> dict[str, list[Example]]:
        def in_turns(of_pairs: Iterable[dict[object, Example]]) -> list[Example]:
            ranked = [each for found in of_pairs for each in enumerate(found.values())]
            return [each for _, each in sorted(ranked, key=lambda each: each[0])[:MOST_EXAMPLES]]

        return {topic: in_turns(found.values()) for topic, found in self._found.items() if found}

    def read_sample(self) -> None:
        """The start of the evidence of pairs at evenly spaced ranks."""
        sample = self._differing[:: -(-len(self._differing) // _SAMPLED_PAIRS) or 1]
        room = _SAMPLE_BYTES
        for done, entry in enumerate(sample):
            lines = passage_lines(self._path(entry), room // (len(sample) - done))
            room -= sum(map(len, lines))
            for at in range(len(lines)):
                self._take(entry, lines, at)

    def add_tokens(self, examples: Iterable[TokenExample]) -> None:
        """A token that is listed as a difference is shown in its passage."""
        by_pair: dict[str, list[TokenExample]] = defaultdict(list)
        for each in examples:
            by_pair[each.pair_id].append(each)
        for pair_id, of_pair in by_pair.items():
            entry = self._entries[pair_id]
            lines = self._read(entry) if pair_id in self._clues.roles else []
            at_place = defaultdict(list)
            for at, line in enumerate(lines):
                start = _decode_place(line)
                at_place[start.left_line, start.right_line].append(at)
            for _, topic, passage in of_pair:
                place = passage["left_line"], passage["right_line"]
                if not any(topic in self._take(entry, lines, at) for at in at_place[place]):
                    example = Example(entry, passage, passage["changes"])
                    self._found[topic].setdefault(pair_id, {}).setdefault(place, example)

    def follow_clues(self) -> None:
        for topic, holders in self._holders().items():
            table, *labels = topic.split("\t")
            needles = [] if table.startswith("by_") else [_encode(each) for each in labels if each]
            # Any passage of a pair is one of its folder and group.
            size = _BREAKDOWN_BYTES if table in ("by_folder", "by_group") else _SEARCHED_BYTES
            for entry in holders:
                if not self.lacks(topic) or len(self._topics_at) > _MOST_DECODED:
                    break
                lines = self._read(entry, size)
                places: Iterable[int] = range(len(lines))
                for needle in needles:
                    places = [at for at in places if needle in lines[at]]
                for at in places:
                    if topic in self._take(entry, lines, at) and not self.lacks(topic):
                        break

    def _holders(self) -> dict[str, list[PairEntry]]:
        """For each topic that lacks examples, a few pairs that have it."""
        lacking = set(filter(self.lacks, self._found))
        counts = [name for name in self._mode.counts if name in lacking]
        cells: dict[str, set[str]] = defaultdict(set)
        for topic in lacking:
            table, _, cell = topic.partition("\t")
            cells[table].add(cell)
        holders: dict[str, list[PairEntry]] = {each: [] for each in self._found if each in lacking}
        has_breakdowns = any(table.startswith("by_") for table in cells)
        for entry in self._differing:
            topics = [name for name in counts if entry.counts and entry.counts[name]]
            if has_breakdowns:
                topics += self._breakdowns(entry, set(self._clues.roles[entry.pair_id].values()))
            for table, of_pairs in self._clues.cells.items():
                if wanted := cells.get(table):
                    had = wanted.intersection(of_pairs.get(entry.pair_id, "").split("\n"))
                    topics += [f"{table}\t{cell}" for cell in had]
            for topic in topics:
                if topic in holders and len(holders[topic]) < _MOST_HOLDERS:
                    holders[topic].append(entry)
        return holders

    def _path(self, entry: PairEntry) -> str:
        return os.path.join(self._folder, "review", f"{entry.pair_id}.json")

    def _read(self, entry: PairEntry, max_bytes: int = _SEARCHED_BYTES) -> list[bytes]:
        key = entry.pair_id, max_bytes
        if key not in self._lines and self._bytes_left > 0:
            self._lines[key] = passage_lines(self._path(entry), max_bytes)
            self._bytes_left -= sum(map(len, self._lines[key]))
        return self._lines.get(key, [])

    def _breakdowns(self, entry: PairEntry, roles: Iterable[str | None]) -> list[str]:
        return [
            cell_topic("by_folder", entry.left.rpartition("/")[0] or "."),
            cell_topic("by_group", entry.group),
            *(cell_topic("by_role", role) for role in roles),
        ]

    def _take(self, entry: PairEntry, lines: list[bytes], at: int) -> Collection[str]:
        """Keeps a passage for each listed topic that it has, and gives those."""
        if (entry.pair_id, at) in self._topics_at:
            return self._topics_at[entry.pair_id, at]
        passage = _decode(lines[at])
        role = self._clues.role_of(entry.pair_id, passage)
        cases = dict.fromkeys(self._breakdowns(entry, [role]), passage["changes"])
        for change in passage["changes"]:
            for topic in self._mode.topics.of_change(change):
                if change not in (changes := cases.setdefault(topic, []))[-1:]:
                    changes.append(change)
        topics = self._topics_at[entry.pair_id, at] = cases.keys() & self._found.keys()
        for topic in topics:
            kept = self._found[topic].setdefault(entry.pair_id, {})
            if len(kept) < MOST_EXAMPLES:
                kept.setdefault(at, Example(entry, passage, cases[topic], lines, at))
        return topics
