"""Reads what one transcriber decided: the marks of words, and the codes of utterances."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from chatcompare.arrays import Ints, Memo, Numbering, gaps, pick, ranges, run_bounds, slices, where
from chatcompare.chat.layout import split_entry
from chatcompare.chat.lexemes import Kind
from chatcompare.chat.lexicon import drop_bullets
from chatcompare.chat.transcript import Transcript
from chatcompare.chat.words import fold, visible
from chatcompare.compare.coding.options import CodingOptions

NO_LABEL = 0

_DOLLAR_CODE = re.compile(rb"\$(?<=[\s:,;]\$)[^\s$]")
_CODE = re.compile(r"[^\s,;\x15]+")
_TIERS_OF_CODES = ("cod", "spa")  # Elsewhere `$5` is a sum of money.


class Labels(Numbering[str]):
    def __init__(self) -> None:
        super().__init__()
        self.number("")

    def of_sets(self, size: int, owners: Ints, codes: list[str]) -> Ints:
        """For each of `size` owners, the label that lists all its codes. Tabs part several."""
        order = owners.argsort(kind="stable")
        bounds = run_bounds(owners.take(order))
        numbers: Memo[str, int] = Memo(
            lambda listed: self.number(" ".join(sorted(set(listed.split("\t")))))
        )
        labels = np.zeros(size, np.int32)
        labels[owners.take(order).take(bounds[:-1])] = numbers.each(
            map("\t".join, slices(pick(codes, order), bounds))
        )
        return labels


def terminators(transcript: Transcript, labels: Labels) -> Ints:
    """For each utterance. It counts even where the scope ends before it."""
    positions = where(transcript.whole.kinds == Kind.TERMINATOR)
    found = np.zeros(len(transcript), np.int32)
    found[transcript.utterance_at.take(positions)] = _numbered(transcript, positions, labels.number)
    is_supplied = np.array([each.is_unpunctuated for each in transcript.headers])
    found[is_supplied.repeat(gaps(transcript.file_utterances))] = NO_LABEL
    return found


def disfluencies(transcript: Transcript, labels: Labels) -> Ints:
    """For each position. A filler stays one in a retrace, and the innermost retrace counts."""
    found = np.zeros(len(transcript.kinds), np.int32)
    positions, codes = _covered(transcript, *transcript.scopes.items_with(Kind.RETRACE))
    retraces = _numbered(transcript, codes, lambda code: labels.number(code.replace(" ", "")))
    found[positions[::-1]] = retraces[::-1]
    for kind in (Kind.FILLER, Kind.FRAGMENT):
        found[transcript.kinds == kind] = labels.number(kind.name.lower())
    return found


def error_codes(transcript: Transcript) -> tuple[Ints, Ints]:
    """For each `[* ...]` in scope, where its item starts and where it is."""
    starts, codes = transcript.scopes.items_with(Kind.ANNOTATION)
    is_error = _numbered(transcript, codes, lambda code: code[1:].lstrip()[0] == "*") > 0
    is_error &= transcript.kinds.take(codes) == Kind.ANNOTATION
    return starts[is_error], codes[is_error]


def word_codes(transcript: Transcript, labels: Labels) -> Ints:
    """For each position. The code of a group is on each of its words."""
    positions, codes = _covered(transcript, *error_codes(transcript))
    return labels.of_sets(len(transcript.kinds), positions, _tidied(transcript, codes))


def postcodes(transcript: Transcript, labels: Labels) -> Ints:
    """For each utterance."""
    positions = where(transcript.whole.kinds == Kind.POSTCODE)
    utterances = transcript.utterance_at.take(positions)
    return labels.of_sets(len(transcript), utterances, _tidied(transcript, positions))


def tier_codes(transcript: Transcript, labels: Labels, options: CodingOptions) -> dict[str, Ints]:
    """For each coding tier that the transcript has, each utterance's label."""
    layout = transcript.layout
    entries = layout.tiers_holding(_DOLLAR_CODE)
    for name in options.tiers:
        named = layout.tiers_holding(re.compile(rb"%%(?i:%b)\b" % name.encode()))
        entries = np.union1d(entries, named)
    entries = entries[layout.owners.take(entries) >= 0]
    read: Memo[bytes, tuple[str, str]] = Memo(partial(_read_tier, options=options))
    lines = read.each(layout.texts(entries))
    of_tiers: dict[str, tuple[list[int], list[str]]] = defaultdict(lambda: ([], []))
    for owner, (name, codes) in zip(layout.owners.take(entries).tolist(), lines, strict=True):
        if codes:
            of_tiers[name][0].append(owner)
            of_tiers[name][1].append(codes)
    return {
        name: labels.of_sets(len(transcript), np.array(owners), codes)
        for name, (owners, codes) in of_tiers.items()
    }


def _read_tier(text: bytes, options: CodingOptions) -> tuple[str, str]:
    """Its name, and its codes between tabs."""
    label, body = split_entry(drop_bullets(text))
    name = (label.lower().split() or [""])[0]
    words = _CODE.findall(fold(visible(" ".join(body.split()))))
    codes = [word for word in words if word[0] == "$" and len(word) > 1]
    if name in options.tiers:
        codes = codes or words
    elif name not in _TIERS_OF_CODES and not any(code[1].isalpha() for code in codes):
        codes = []
    return name, "\t".join(":".join(code.split(":")[: options.code_depth]) for code in codes)


def _covered(transcript: Transcript, starts: Ints, codes: Ints) -> tuple[Ints, Ints]:
    """Each position in the item of each of these codes, and that code's position."""
    # A code that an item repeats adds nothing.
    keys = starts.astype(np.int64) * len(transcript.lexicon.lexemes) + transcript.lexemes.take(
        codes
    )
    firsts = np.sort(np.unique(keys, return_index=True)[1])
    starts, codes = starts.take(firsts), codes.take(firsts)
    return ranges(starts, codes - starts), codes.repeat(codes - starts)


def _numbered(transcript: Transcript, positions: Ints, number: Callable[[str], int]) -> Ints:
    """`number` of what is written at each position, called once for each distinct lexeme."""
    lexemes = transcript.lexemes.take(positions)
    distinct = where(np.bincount(lexemes))
    table = np.zeros(len(transcript.lexicon.lexemes), np.int32)
    table[distinct] = [number(each.written) for each in pick(transcript.lexicon.lexemes, distinct)]
    return table.take(lexemes)


def _tidied(transcript: Transcript, positions: Ints) -> list[str]:
    """These bracket codes, in one spacing and letter case."""
    texts: Numbering[str] = Numbering()

    def number(written: str) -> int:
        inside = fold(written[1:-1].strip())
        return texts.number(f"[{' '.join([inside[0], *inside[1:].split()])}]")

    return pick(texts.values, _numbered(transcript, positions, number))
