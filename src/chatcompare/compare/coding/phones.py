"""Compares the `%pho` tiers, phone by phone."""

import re
import unicodedata
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from chatcompare.arrays import Bools, Ints, Memo, Numbering, bounds_of, pick, where
from chatcompare.chat.layout import split_entry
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
_BULLET = re.compile(r"\x15[^\x15]*\x15")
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
    if not any(tiers):
        return
    starts, ends = _stretches(words, matched)
    is_compared = np.ones(starts.shape[1], np.bool_)
    has_tier = []
    for k, side in enumerate(words.sides):
        has_tier.append(np.isin(np.arange(len(side.slot_utterances)), list(tiers[k])))
        lacks_tier = ~has_tier[k] & (side.per_slot(side.types == FLUENT) > 0)
        is_compared &= _within(has_tier[k], starts[k], ends[k]) > 0
        is_compared &= _within(lacks_tier, starts[k], ends[k]) == 0
    starts, ends = starts[:, is_compared], ends[:, is_compared]

    texts = []
    for k, (name, side) in enumerate(zip(SIDES, words.sides, strict=True)):
        slots = where(has_tier[k])
        is_inside = starts[k].searchsorted(slots, "right") > ends[k].searchsorted(slots, "right")
        findings.count(f"{name}_pho_tiers", side.slot_rows.take(slots))
        findings.count(f"{name}_pho_tiers_left_out", side.slot_rows.take(slots[~is_inside]))
        inside = [tiers[k][slot] for slot in slots[is_inside].tolist()]
        bounds = bounds_of(_within(has_tier[k], starts[k], ends[k])).tolist()
        texts.append([" ".join(inside[first:end]) for first, end in pairwise(bounds)])

    sizes, edits = _edits(texts[0], texts[1])
    rows = words.sides[0].slot_rows.take(starts[0])
    findings.count("left_phones", rows, sizes)
    findings.count("pho_edits", rows, edits)
    differing = where(edits)
    tokens = np.stack([words.sides[k].last_tokens(starts[k].take(differing)) for k in (0, 1)])
    values = [pick(each, differing) for each in texts]
    findings.differences.append(Differences("pho", tokens, values, of_utterances=True))


def _tiers(side: SideTokens) -> dict[int, str]:
    """By slot."""
    layout = side.transcript.layout
    entries = layout.labelled("pho", "xpho")
    entries = entries[layout.owners.take(entries) >= 0]
    slots = side.slots_of_utterances(layout.owners.take(entries))
    tiers: dict[int, list[str]] = {}
    for slot, text in zip(
        slots[slots >= 0].tolist(), layout.texts(entries[slots >= 0]), strict=True
    ):
        tiers.setdefault(slot, []).extend(_BULLET.sub(" ", split_entry(text)[1]).split())
    return {slot: " ".join(each) for slot, each in tiers.items()}


def _stretches(words: LinedUp, matched: Pairs) -> tuple[Pairs, Pairs]:
    """The first slots, and those after the last, of runs of utterances that are tied together."""
    links = np.hstack((words.slots_of(words.shared), matched))
    links = links[:, np.lexsort(links[::-1])]
    highest = np.maximum.accumulate(links, axis=1)
    lowest = np.minimum.accumulate(links[:, ::-1], axis=1)[:, ::-1]
    is_cut = np.ones(links.shape[1] + 1, np.bool_)
    is_cut[1:-1] = (highest[:, :-1] < lowest[:, 1:]).all(0)
    return lowest[:, is_cut[:-1]], highest[:, is_cut[1:]] + 1


def _within(found: Bools, starts: Ints, ends: Ints) -> Ints:
    before = bounds_of(found)
    return before.take(ends) - before.take(starts)


def _edits(left: list[str], right: list[str]) -> tuple[Ints, Ints]:
    """For each pair of texts, the left's phones and the edit distance."""
    numbering: Numbering[str] = Numbering()
    # A character for each phone, so that a text is a string and each word is read once.
    spelled: Memo[str, str] = Memo(
        lambda word: "".join(map(chr, numbering.numbers(phones_of(word))))
    )
    one, other = (["".join(spelled.each(text.split())) for text in each] for each in (left, right))
    sizes, edits = map(len, one), map(Levenshtein.distance, one, other)
    return np.fromiter(sizes, np.intp), np.fromiter(edits, np.intp)
