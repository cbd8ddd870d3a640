"""Chooses how much of each pair's review file goes into a page."""

import os
from collections.abc import Iterable
from itertools import islice

from msgspec import Raw

from chatcompare.report.page.embedding import escaped
from chatcompare.report.pair_entry import PairEntry
from chatcompare.report.report_file import read_outcome
from chatcompare.report.review_file import read_review

ID_LENGTH = 16

_EVIDENCE_BYTES = 3_400_000
_MOST_PAIRS = 300
_LEAST_SHARE = 24_000  # Less would show too little of a pair to be of use.

Evidence = dict[str, Raw]


def shared_evidence(entries: Iterable[PairEntry], folder: str) -> dict[str, Evidence]:
    """Of the first pairs, in equal shares. What a small one does not need goes to the others."""
    chosen = []
    promised = 0
    for entry in islice(entries, _MOST_PAIRS):
        path = f"{folder}/review/{entry.pair_id}.json"
        outcome = read_outcome(folder, entry.pair_id)
        size = os.path.getsize(path) + len(outcome)
        promised += min(size, _LEAST_SHARE)
        if promised > _EVIDENCE_BYTES:
            break
        chosen.append((size, path, entry, outcome))

    found = {}
    room = _EVIDENCE_BYTES
    for done, (size, path, entry, outcome) in enumerate(sorted(chosen, key=lambda each: each[0])):
        share = room // (len(chosen) - done)
        if evidence := pair_evidence(outcome, path, share, size):
            found[entry.pair_id[:ID_LENGTH]] = evidence
            room -= sum(map(len, evidence.values()))
    return found


def pair_evidence(outcome: bytes, path: str, max_bytes: int, size: int) -> Evidence | None:
    """None if not even the outcome fits. `size` is at least that of the file."""
    outcome = escaped(outcome)
    room = max_bytes - len(outcome)
    wanted = min(room, size)
    while wanted > 0:
        if len(review := escaped(read_review(path, wanted))) <= room:
            return {"outcome": Raw(outcome), "review": Raw(review)}
        # Escaping, or closing a file that was cut short, made it longer.
        wanted = wanted * 3 // 4
    return None
