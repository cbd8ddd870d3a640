"""Works out which lexemes each group and each bracket code covers."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import groupby
from operator import itemgetter

import numpy as np

from chatcompare.arrays import Ints, are_among, byte_table, ranges, where
from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.lexed import LexedTiers
from chatcompare.chat.lexemes import CODE_KINDS, SCOPING, WORD_KINDS, Kind
from chatcompare.limits import MAX_GROUP_DEPTH

_IS_CODE = byte_table(*CODE_KINDS)
_IS_ANNOTATABLE = byte_table(*WORD_KINDS, Kind.EVENT, Kind.STRAY)
# A code reaches past these to its item. A closing bracket is here for when it is unmatched.
_IS_TRANSPARENT = byte_table(*CODE_KINDS, Kind.TARGET, Kind.MARK, Kind.BULLET, Kind.CLOSE)
_OPEN, _REPLACEMENT, _SWITCH = int(Kind.OPEN), int(Kind.REPLACEMENT), int(Kind.SWITCH)
_TARGET = Kind.TARGET
_NO_ITEM = -1

_kind_table = cache(byte_table)


class Scopes:
    """All numbers are positions among a transcript's lexemes."""

    def __init__(self, transcript: LexedTiers) -> None:
        kinds = transcript.kinds
        scoping = transcript.positions(SCOPING)
        is_code = _IS_CODE.take(kinds.take(scoping))
        self.unmatched: list[int] = []
        self._opens, self._closes = self._match_brackets(transcript, scoping[~is_code])

        codes = scoping[is_code]
        starts = self._item_starts(kinds, codes)
        self.stranded: list[int] = codes[starts == _NO_ITEM].tolist()
        self._codes, self._starts = codes[starts != _NO_ITEM], starts[starts != _NO_ITEM]
        self._code_kinds = kinds.take(self._codes)
        self.outside_mor = self._outside_mor(kinds)

    @cached_property
    def item_start(self) -> dict[int, int]:
        """For a closing bracket or a code, where the item that it ends begins."""
        ends = np.concatenate((self._closes, self._codes)).tolist()
        return dict(zip(ends, np.concatenate((self._opens, self._starts)).tolist(), strict=True))

    def lone_words_without_code(self) -> Ints:
        """The content of each group that holds one lexeme and has no code after it."""
        opens = self._opens[self._closes - self._opens == 2]
        words: Ints = opens[~np.isin(opens, self._starts, kind="table")] + 1
        return words

    def replacements(self) -> Iterator[tuple[int, int]]:
        """Where each replaced item starts, and where its code is."""
        return self._spans(_REPLACEMENT)

    def switches(self) -> Iterator[tuple[int, int]]:
        """The same for each `[@s]`."""
        return self._spans(_SWITCH)

    def covered_by(self, *kinds: Kind) -> Ints:
        """The positions that codes of these kinds apply to."""
        chosen = _kind_table(*kinds).take(self._code_kinds)
        starts, ends = self._starts[chosen], self._codes[chosen]
        # Stacked codes carry on where the last one stopped, which keeps this linear.
        starts[1:] = np.where(starts[1:] == starts[:-1], ends[:-1], starts[1:])
        return ranges(starts, ends - starts)

    def items_with(self, kind: int) -> tuple[Ints, Ints]:
        """For each code of this kind, where its item starts and where the code is."""
        chosen = self._code_kinds == kind
        return self._starts[chosen], self._codes[chosen]

    def _spans(self, kind: int) -> Iterator[tuple[int, int]]:
        starts, codes = self.items_with(kind)
        return zip(starts.tolist(), codes.tolist(), strict=True)

    def _match_brackets(self, transcript: LexedTiers, brackets: Ints) -> tuple[Ints, Ints]:
        """The opening and the closing bracket of each group."""
        lines, marks = transcript.lines_at(brackets), transcript.forms_at(brackets)
        is_opener = transcript.kinds.take(brackets) == _OPEN
        # In nearly every utterance each group closes before the next opens, which needs no stack.
        flat = where(
            (is_opener[:-1] > is_opener[1:]) & (marks[:-1] == marks[1:]) & (lines[:-1] == lines[1:])
        )
        if 2 * len(flat) == len(brackets):
            return brackets[::2], brackets[1::2]
        is_tangled = np.isin(lines, np.delete(lines, [flat, flat + 1]))
        tangled = (each[is_tangled].tolist() for each in (lines, brackets, is_opener, marks))
        groups = [
            group
            for _, of_line in groupby(zip(*tangled, strict=True), itemgetter(0))
            for group in self._match_nested(of_line)
        ]
        opens, closes = np.append(brackets[~is_tangled], np.array(groups, np.intp)).reshape(-1, 2).T
        return opens, closes

    def _match_nested(
        self, brackets: Iterator[tuple[int, int, bool, int]]
    ) -> Iterator[tuple[int, int]]:
        openers: list[int] = []
        marks: list[int] = []
        for line, position, is_opener, mark in brackets:
            if is_opener:
                openers.append(position)
                marks.append(mark)
                if len(openers) > MAX_GROUP_DEPTH:
                    raise ChatError(line, f"groups nest deeper than the limit of {MAX_GROUP_DEPTH}")
            elif mark in marks:
                while marks.pop() != mark:
                    self.unmatched.append(openers.pop())
                yield openers.pop(), position
            else:
                self.unmatched.append(position)
        self.unmatched += openers

    def _item_starts(self, kinds: Ints, codes: Ints) -> Ints:
        """Each code applies to the last word or group before it."""
        reaches_past = are_among(kinds, _IS_TRANSPARENT)
        reaches_past[self._closes] = False
        passed = where(reaches_past)
        # Along a run of neighbours, position minus index stays the same.
        offsets = passed - np.arange(len(passed))
        lasts = passed.take(offsets.searchsorted(offsets.take(passed.searchsorted(codes)))) - 1
        group_starts = np.full(len(kinds), _NO_ITEM, np.int32)
        group_starts[self._closes] = self._opens
        return np.where(_IS_ANNOTATABLE.take(kinds.take(lasts)), lasts, group_starts.take(lasts))

    def _outside_mor(self, kinds: Ints) -> Ints:
        hidden = self.covered_by(Kind.RETRACE, Kind.EXCLUDE, Kind.REPLACEMENT)
        if orphaned := [code for code in self.stranded if kinds[code] == _REPLACEMENT]:
            listed = kinds.tobytes()
            targets = [target for code in orphaned for target in targets_of(listed, code)]
            return np.append(hidden, np.array(targets, np.intp))
        return hidden


def targets_of(kinds: bytes, replacement: int) -> range:
    end = replacement + 1
    while end < len(kinds) and kinds[end] == _TARGET:
        end += 1
    return range(replacement + 1, end)
