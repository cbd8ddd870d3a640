"""The times of both sides, column by column."""

import numpy as np

from chatcompare.arrays import Bools, Ints, gaps, where
from chatcompare.chat.timing import Timing, WordTimes
from chatcompare.compare.align.figures import TIMING_STATES
from chatcompare.compare.align.pairing import WordPairs
from chatcompare.compare.columns import of_tokens
from chatcompare.compare.sides import Side

STATE_NAMES = [*TIMING_STATES, "no_main_token"]
_NO_MAIN_TOKEN = len(TIMING_STATES)

Fields = dict[str, tuple[Ints, Bools]]


class Times:
    """One side's. For each column: `states`, `bounds_ms` (starts, ends) and `out_of_order`.

    For each of the side's tokens, in a column or not: `timed_tokens` and `tokens_out_of_order`.
    """

    def __init__(self, word_times: WordTimes, side: Side, firsts: Ints, lasts: Ints) -> None:
        self._word_times = word_times
        states = word_times.states.take(side.order)
        starts, ends = word_times.starts_ms.take(side.order), word_times.ends_ms.take(side.order)
        self.timed_tokens: Bools = states == Timing.TIMED
        timed = where(self.timed_tokens)
        goes_back = (gaps(starts.take(timed)) < 0) | (gaps(ends.take(timed)) < 0)
        self.tokens_out_of_order = np.zeros(len(side), np.bool_)
        self.tokens_out_of_order[timed[1:]] = goes_back
        openers = timed.searchsorted(side.bounds)
        self.tokens_out_of_order[timed.take(openers[openers < len(timed)])] = False

        self._utterances = of_tokens(side.utterances, firsts)
        self.states = np.maximum(
            of_tokens(states, firsts, _NO_MAIN_TOKEN), of_tokens(states, lasts, _NO_MAIN_TOKEN)
        )
        self.is_timed: Bools = self.states == Timing.TIMED
        self.bounds_ms = np.stack((of_tokens(starts, firsts), of_tokens(ends, lasts)))
        self.out_of_order = np.append(self.tokens_out_of_order, False).take(firsts)

    def fields(self, chosen: slice | Ints) -> Fields:
        """The numbers of a `WordTiming`, each with where it is defined."""
        states, utterances, counts = self.states[chosen], self._utterances[chosen], self._word_times
        timed, drifted = states == Timing.TIMED, states == Timing.WOR_TIER_DRIFTED
        uncorroborated = states == Timing.WOR_TIER_UNCORROBORATED
        return {
            "start_ms": (self.bounds_ms[0, chosen], timed),
            "end_ms": (self.bounds_ms[1, chosen], timed),
            "wor_slots": (of_tokens(counts.slot_counts, utterances), drifted),
            "main_words": (of_tokens(counts.word_counts, utterances), drifted),
            "mismatches": (of_tokens(counts.mismatches, utterances), uncorroborated),
        }


class Shifts:
    """For each column's start and end: whether both sides time it, and right minus left if so."""

    def __init__(self, columns: WordPairs, left: WordTimes, right: WordTimes) -> None:
        self.left = Times(left, columns.sides[0], columns.left, columns.left)
        self.right = Times(right, columns.sides[1], columns.right, columns.right_last)
        self.is_compared: Bools = columns.shares & self.left.is_timed & self.right.is_timed
        self.signed_ms: Ints = (self.right.bounds_ms - self.left.bounds_ms) * self.is_compared
        self.deltas_ms: Ints = np.abs(self.signed_ms)
