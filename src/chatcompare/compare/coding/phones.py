"""Compares the `%pho` tiers, phone by phone."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from chatcompare.arrays import Ints, Memo, Numbering, bounds_of, pick, ranges, slices, where
from chatcompare.chat.lexicon import drop_bullets
from chatcompare.chat.tier_text import TIER_START
from chatcompare.chat.words import stretches, visible
from chatcompare.compare.coding.findings import Differences, Findings
from chatcompare.compare.coding.tokens import FLUENT, Pairs, SideTokens
from chatcompare.compare.coding.words import LinedUp
from chatcompare.compare.mode import SIDES

_TIES = "\u0361\u035c"
# Combining marks and modifier letters, but for the two marks of stress.
_DIACRITICS = (
    "\u02b0-\u02c7\u02c9-\u02cb\u02cd-\u036f\u1ab0-\u1aff\u1d2c-\u1d61\u1d9b-\u1dff\u2070-\u207f¹²³"
)
_NO_SOUND = r"""\sˈˌ.,‹›<>()\[\]+^|‖‿*/"_\-"""
_BASE = f"[^{_DIACRITICS}{_NO_SOUND}]"
_PHONE = re.compile(f"[{_DIACRITICS}]*+{_BASE}(?:[{_TIES}]{_BASE}|[{_DIACRITICS}])*+")
_NO_WORDS = frozenset({"xxx", "yyy", "www", "?", "!", "+..?", "+/?", "+//?", "+!?"})
# What is typed for a sign of the IPA that looks the same.
_LOOKALIKES = str.maketrans({":": "ː", "g": "ɡ"})


def phones_of(word: str) -> list[str]:
    """Each is a base character with its diacritics. Stress and syllable breaks are no phones."""
    if word in _NO_WORDS:
        return []
    apart = "".join(unicodedata.normalize("NFD", each) for each in stretches(visible(word)))
    return _PHONE.findall(apart.translate(_LOOKALIKES))


def judge_phones(findings: Findings, matched: Pairs) -> None:
    """Utterances are compared in stretches, so that one that a side has split still counts."""
    words = findings.words
    tiers = [_tiers(side) for side in words.sides]
    if not any(each.texts for each in tiers):
        return
    starts, ends = _stretches(words, matched)
    is_compared = np.ones(starts.shape[1], np.bool_)
    for k, side in enumerate(words.sides):
        lacks_tier = side.per_slot(side.types == FLUENT) > 0
        lacks_tier[tiers[k].slots] = False
        is_compared &= _within(tiers[k].slots, starts[k], ends[k]) > 0
        is_compared &= _within(where(lacks_tier), starts[k], ends[k]) == 0
    starts, ends = starts[:, is_compared], ends[:, is_compared]

    texts = []
    for k, (name, side) in enumerate(zip(SIDES, words.sides, strict=True)):
        slots, sizes = tiers[k].slots, _within(tiers[k].slots, starts[k], ends[k])
        inside = ranges(slots.searchsorted(starts[k]), sizes)
        findings.count(f"{name}_pho_tiers", side.slot_rows.take(slots))
        findings.count(f"{name}_pho_tiers_left_out", side.slot_rows.take(np.delete(slots, inside)))
        texts.append(list(map(" ".join, slices(pick(tiers[k].texts, inside), bounds_of(sizes)))))

    left, right = _as_phones(texts[0], texts[1])
    edits = np.fromiter(map(Levenshtein.distance, left, right, strict=True), np.intp)
    rows = words.sides[0].slot_rows.take(starts[0])
    findings.count("left_phones", rows, np.fromiter(map(len, left), np.intp))
    findings.count("pho_edits", rows, edits)
    differing = where(edits)
    tokens = np.stack([words.sides[k].last_tokens(starts[k].take(differing)) for k in (0, 1)])
    values = [[" ".join(text.split()) for text in pick(each, differing)] for each in texts]
    findings.differences.append(Differences("pho", tokens, values, of_utterances=True))


class _Tiers(NamedTuple):
    slots: Ints
    texts: list[str]


def _tiers(side: SideTokens) -> _Tiers:
    layout = side.transcript.layout
    entries = layout.labelled("pho", "xpho")
    entries = entries[layout.owners.take(entries) >= 0]
    slots = side.slots_of_utterances(layout.owners.take(entries))
    joined = drop_bullets(b"".join(layout.bodies(entries[slots >= 0])))
    return _Tiers(slots[slots >= 0], joined.replace(TIER_START, b"\0").decode().split("\0")[1:])


def _stretches(words: LinedUp, matched: Pairs) -> tuple[Pairs, Pairs]:
    """The first slots, and those after the last, of runs of utterances that are tied together."""
    links = np.hstack((words.slots_of(words.shared), matched))
    links = links[:, np.lexsort(links[::-1])]
    highest = np.maximum.accumulate(links, axis=1)
    lowest = np.minimum.accumulate(links[:, ::-1], axis=1)[:, ::-1]
    is_cut = np.ones(links.shape[1] + 1, np.bool_)
    is_cut[1:-1] = (highest[:, :-1] < lowest[:, 1:]).all(0)
    return lowest[:, is_cut[:-1]], highest[:, is_cut[1:]] + 1


def _within(slots: Ints, starts: Ints, ends: Ints) -> Ints:
    return slots.searchsorted(ends) - slots.searchsorted(starts)


def _as_phones(*sides: list[str]) -> list[list[str]]:
    """The texts, with a character for each phone. Each distinct word is read once."""
    numbering: Numbering[str] = Numbering()
    spelled: Memo[str, str] = Memo(
        lambda word: "".join(map(chr, numbering.numbers(phones_of(word))))
    )
    spelled["\0"] = chr(numbering.number("\0"))
    return [
        "".join(spelled.each(" \0 ".join(["", *each]).split())).split("\0")[1:] for each in sides
    ]
