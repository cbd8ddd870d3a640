"""Shares a page's room for examples among its topics."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec import Raw

from chatcompare.compare.mode import SIDES
from chatcompare.report.page.embedding import embedded
from chatcompare.report.page.evidence import ID_LENGTH
from chatcompare.report.page.example_search import MOST_EXAMPLES, Example
from chatcompare.report.pair_entry import PairEntry

_EXAMPLE_BYTES = 2_200_000
_MOST_CHANGES = 12
_NEARBY = 8  # Passages on each side that may hold other parts of a split utterance.


def shared_examples(
    found: dict[str, list[Example]], describe_pair: Callable[[PairEntry], object]
) -> dict[str, object]:
    """Every topic gets its first example before any gets a second."""
    topics: dict[str, list[Raw]] = {}
    pairs: dict[str, Raw] = {}
    room = _EXAMPLE_BYTES
    for turn in range(MOST_EXAMPLES):
        for topic, examples in found.items():
            if turn >= len(examples) or room < _EXAMPLE_BYTES // 1000:
                continue
            entry = examples[turn].entry
            text = embedded((entry.pair_id[:ID_LENGTH], _passage(examples[turn])))
            pair = b"" if entry.pair_id in pairs else embedded(describe_pair(entry))
            size = len(text) + len(pair) + (0 if topic in topics else len(embedded(topic))) + 4
            if size <= room:
                room -= size
                topics.setdefault(topic, []).append(Raw(text))
                pairs.setdefault(entry.pair_id, Raw(pair))
    return {"topics": topics, "pairs": list(pairs.values())}


def _passage(example: Example) -> dict[str, Any]:
    """With the parts of a split utterance that have passages of their own."""
    passage: dict[str, Any] = example.passage | {"changes": example.changes[:_MOST_CHANGES]}
    nearby = example.lines[max(example.at - _NEARBY, 0) : example.at + _NEARBY + 1]
    for side, other in zip(SIDES, reversed(SIDES), strict=True):
        if not passage.get(f"{other}_chat"):
            continue
        sharing = _having(
            nearby, b'"%b_line":%d,' % (other.encode(), passage[f"{other}_line"] or 0)
        )
        if len(sharing) > 1:
            parts: dict[int, str] = {}
            for each in map(msgspec.json.decode, sharing):
                parts |= dict(each.get(f"{side}_parts", ()))
                if each[f"{side}_chat"] and each[f"{other}_chat"]:
                    parts[each[f"{side}_line"]] = each[f"{side}_chat"]
            parts.pop(passage[f"{side}_line"], None)
            passage[f"{side}_parts"] = sorted(parts.items())
    return passage


def _having(lines: Sequence[bytes], field: bytes) -> list[bytes]:
    return [line for line in lines if field in line]
