"""Lines up two sides' tokens so that an edit disturbs only its own tokens."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from rapidfuzz.distance import Indel

from chatcompare.arrays import Ints, Numbering, run_bounds
from chatcompare.compare import edits
from chatcompare.compare.columns import NO_TOKEN, Block, Columns
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair

# Searching a gap for common tokens takes a table of one bit a cell.
_MAX_GAP_CELLS = 1 << 28


def align_tokens(left: Side, right: Side, pairs: list[list[SpeakerPair]]) -> Columns:
    blocks = [_Aligner(left, right).align(p.on_left, p.on_right) for p in chain(*pairs)]
    return Columns((left, right), pairs, blocks)


class _Aligner:
    def __init__(self, left: Side, right: Side) -> None:
        self._left, self._right = left, right
        self._blocks: list[Block] = []
        self._left_at = self._right_at = 0

    def align(self, on_left: slice, on_right: slice) -> list[Block]:
        self._left_at, self._right_at = on_left.start, on_right.start
        if np.array_equal(self._left.forms[on_left], self._right.forms[on_right]):
            return [(on_left.start, on_right.start, on_left.stop - on_left.start)]
        for left_start, right_start, size in self._anchors(on_left, on_right):
            self._search_gap(left_start, right_start)
            self._pair(size)
        self._search_gap(on_left.stop, on_right.stop)
        return self._blocks

    def _anchors(self, on_left: slice, on_right: slice) -> Iterator[Block]:
        """Runs of equal tokens, from an alignment in which whole equal utterances weigh more.

        Words alone would let an extra utterance lend its `the` to the utterance after it.
        """
        utterances: Numbering[bytes] = Numbering()
        first_free = len(self._left.transcript.lexicon.folded.values)
        left, left_before = _framed(self._left, on_left, utterances, first_free)
        right, right_before = _framed(self._right, on_right, utterances, first_free)
        for tag, left_start, left_end, right_start, _ in edits.opcodes(*edits.symbols(left, right)):
            if tag == "equal" and (size := int(left_before[left_end] - left_before[left_start])):
                yield int(left_before[left_start]), int(right_before[right_start]), size

    def _search_gap(self, left_end: int, right_end: int) -> None:
        """Find equal tokens that cheaper substitutions hid, as at a moved utterance boundary."""
        left_start, right_start = self._left_at, self._right_at
        if 0 < (left_end - left_start) * (right_end - right_start) <= _MAX_GAP_CELLS:
            left = self._left.forms[left_start:left_end].tolist()
            right = self._right.forms[right_start:right_end].tolist()
            for match in Indel.opcodes(left, right).as_matching_blocks()[:-1]:
                self._fill_gap(left_start + match.a, right_start + match.b)
                self._pair(match.size)
        self._fill_gap(left_end, right_end)

    def _fill_gap(self, left_end: int, right_end: int) -> None:
        """Pair unlike tokens, keeping each within the utterance of the equal tokens beside it."""
        left_size, right_size = left_end - self._left_at, right_end - self._right_at
        paired = min(left_size, right_size)
        leading = paired
        if paired and left_size != right_size:
            # Tokens that lead up to the next equal token are paired from the end of the gap.
            trailing = min(_lead_in(self._left, left_end), _lead_in(self._right, right_end))
            leading -= min(paired, trailing)
            if trailing >= max(left_size, right_size):
                leading = paired
        self._pair(leading)
        if left_size > paired:
            self._blocks.append((self._left_at, NO_TOKEN, left_size - paired))
        if right_size > paired:
            self._blocks.append((NO_TOKEN, self._right_at, right_size - paired))
        self._left_at, self._right_at = left_end - paired + leading, right_end - paired + leading
        self._pair(paired - leading)

    def _pair(self, size: int) -> None:
        if size:
            self._blocks.append((self._left_at, self._right_at, size))
            self._left_at += size
            self._right_at += size


def _lead_in(side: Side, token: int) -> int:
    """How many tokens of its utterance come before this one."""
    return int(side.places[token]) if token < len(side) else 0


def _framed(
    side: Side, span: slice, utterances: Numbering[bytes], first_free: int
) -> tuple[Ints, Ints]:
    """The forms, with a number for each utterance's whole text on both ends of it.

    Also gives, for each place in that sequence, the token at or after it.
    """
    forms = side.forms[span]
    bounds = run_bounds(side.utterances[span])
    packed, cuts = forms.tobytes(), (bounds * forms.itemsize).tolist()
    names = np.array(
        utterances.numbers(map(packed.__getitem__, map(slice, cuts, cuts[1:], strict=False))),
        np.intp,
    )
    shifts = 2 * np.arange(len(names))
    framed = np.empty(len(forms) + 2 * len(names), np.intp)
    is_token = np.ones(len(framed), np.bool_)
    for frame in (bounds[:-1] + shifts, bounds[1:] + shifts + 1):
        framed[frame] = names + first_free
        is_token[frame] = False
    framed[is_token] = forms
    return framed, span.start + np.concatenate(([0], is_token.cumsum()))
