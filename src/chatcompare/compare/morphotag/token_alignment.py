"""Lines up two sides' tokens so that an edit disturbs only its own tokens."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
from rapidfuzz.distance import Indel

from chatcompare.arrays import Ints, Numbering, run_bounds
from chatcompare.compare import edits
from chatcompare.compare.columns import NO_TOKEN, Block, Columns
from chatcompare.compare.partner_blocks import PartnerBlocks
from chatcompare.compare.sides import Side, Tokens
from chatcompare.compare.speakers import Matches, Speakers

# Searching a gap for common tokens takes a table of one bit a cell.
_MAX_GAP_CELLS = 1 << 28


def align_tokens(left: Side, right: Side, matches: Matches) -> Columns:
    """Speakers are ignored in a pair of files of which one tells none apart."""
    pairs = [each.scored if isinstance(each, Speakers) else [] for each in matches]
    is_blind = [
        isinstance(each, Speakers) and not each.is_explicit and any(each.have_one_voice())
        for each in matches
    ]
    blind = _ignoring_speakers(left, right, is_blind) if any(is_blind) else None
    blocks = [
        blind.of(pair)
        if blind and ignores
        else _Aligner(left, right).align(pair.on_left, pair.on_right)
        for of_file, ignores in zip(pairs, is_blind, strict=True)
        for pair in of_file
    ]
    return Columns((left, right), pairs, blocks, is_blind)


def _ignoring_speakers(left: Side, right: Side, is_blind: list[bool]) -> PartnerBlocks:
    on_left, on_right = left.in_file_order, right.in_file_order
    in_file_order = [
        Tokens(side.transcript, side.positions.take(order), side.forms.take(order))
        for side, order in ((left, on_left), (right, on_right))
    ]
    partners, is_taken = np.full(len(left), NO_TOKEN), np.zeros(len(right), np.bool_)
    for files in compress(zip(left.files, right.files, strict=True), is_blind):
        for one, other, size in _Aligner(*in_file_order).align(*(each.tokens for each in files)):
            if NO_TOKEN not in (one, other):
                partners[on_left[one : one + size]] = taken = on_right[other : other + size]
                is_taken[taken] = True
    return PartnerBlocks(left, partners, is_taken)


class _Aligner:
    def __init__(self, left: Tokens, right: Tokens) -> None:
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


def _lead_in(side: Tokens, token: int) -> int:
    """How many tokens of its utterance come before this one."""
    return int(side.places[token]) if token < len(side) else 0


def _framed(
    side: Tokens, span: slice, utterances: Numbering[bytes], first_free: int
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
