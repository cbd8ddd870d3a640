"""Chooses, among the longest common subsequences, the one that batchalign3 chooses.

The input is one integer for each ASR word, a *row*, whose bit `i` is set if it matches CHAT word
`i`. A row of the usual table of lengths is an integer too, its *steps*: bit `i` is set where the
length rises on taking in CHAT word `i`. An alignment costs the two sides' lengths less twice its
matches, so the longest subsequence is the cheapest alignment.
"""

from collections import deque
from collections.abc import Iterator, Sequence

Pair = tuple[int, int]  # The places of a CHAT word and of its ASR word.

# Part of the result, not a tuning knob: a table and a split settle ties differently.
_LARGEST_TABLE = 2048
_ROWS_PER_CHECKPOINT = 512


def most_matches(rows: Sequence[int], width: int) -> int:
    return _last_steps(rows, width).bit_count()


def best_pairs(rows: Sequence[int], width: int) -> list[Pair]:
    """Halve the ASR words until the pieces are small, and trace each piece through its table."""
    cuts = _leftmost_cuts(rows, width)

    def solve(top: int, bottom: int, left: int, right: int) -> list[Pair]:
        height, columns = bottom - top, right - left
        if min(height, columns) > 1 and height * columns > _LARGEST_TABLE:
            half = top + height // 2
            return solve(top, half, left, cuts[half]) + solve(half, bottom, cuts[half], right)
        piece = [_first(columns, row >> left) for row in rows[top:bottom]]
        return [(left + chat, top + asr) for chat, asr in _trace_back(piece, columns)]

    return solve(0, len(rows), 0, width)


def _leftmost_cuts(rows: Sequence[int], width: int) -> list[int]:
    """For each count of ASR words, the fewest CHAT words that a best alignment has used by then.

    Where two best alignments cross, their left parts join into a third. So one alignment holds all
    of these cuts, and a single walk back along it answers every split at every depth.
    """
    tops = range(0, len(rows), _ROWS_PER_CHECKPOINT)
    checkpoints = [0]
    for top in tops:
        block = rows[top : top + _ROWS_PER_CHECKPOINT]
        checkpoints.append(_last_steps(block, width, checkpoints[-1]))

    cut = checkpoints.pop().bit_length()
    cuts = [cut]
    for top in reversed(tops):
        block = rows[top : top + _ROWS_PER_CHECKPOINT]
        table = list(_all_steps(block[:-1], cut, checkpoints.pop()))
        for row, above in zip(reversed(block), reversed(table), strict=True):
            if cut and row >> (cut - 1) & 1:
                cut = _first(cut - 1, above).bit_length()
            cuts.append(cut)
    return cuts[::-1]


def _trace_back(rows: Sequence[int], width: int) -> list[Pair]:
    """From the end, prefer the diagonal, then skipping an ASR word, then skipping a CHAT word."""
    table = list(_all_steps(rows, width))
    remaining, column = table.pop().bit_count(), width
    pairs = []
    for asr in reversed(range(len(rows))):
        if not remaining:
            break
        row, above = _first(column, rows[asr]), _first(column, table[asr])
        # If the rows above cannot supply the matches, CHAT words are skipped up to this row's.
        if row.bit_length() == column or above.bit_count() < remaining:
            column = row.bit_length() - 1
            remaining -= 1
            pairs.append((column, asr))
        elif above.bit_length() < column:  # Pairing two unlike words loses nothing.
            column -= 1
    return pairs[::-1]


def _all_steps(rows: Sequence[int], width: int, steps: int = 0) -> Iterator[int]:
    """The steps before any row and after each, by Hyyrö's bit-parallel recurrence."""
    every = (1 << width) - 1
    steps &= every
    yield steps
    for row in rows:
        level = every ^ steps
        matched = level & row
        steps = every ^ (((level + matched) | (level ^ matched)) & every)
        yield steps


def _last_steps(rows: Sequence[int], width: int, steps: int = 0) -> int:
    return deque(_all_steps(rows, width, steps), maxlen=1)[0]


def _first(count: int, bits: int) -> int:
    return bits & ((1 << count) - 1)
