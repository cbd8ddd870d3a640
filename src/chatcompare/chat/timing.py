"""Reads %wor tiers and fits their times to a transcript's Wor-domain words."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from chatcompare.arrays import Bools, Ints, look_up, pick, where
from chatcompare.chat.bullets import DELIMITER, UNTIMED, set_times_aside
from chatcompare.chat.lexemes import NOTICE, SLOT, WOR_WORD, Kind
from chatcompare.chat.lexicon import PLACEHOLDER, Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.chat.wor_fitting import WorFitter, count_mismatches, fit


class Timing(IntEnum):
    TIMED = 0
    UNALIGNED = 1
    NO_WOR_TIER = 2
    WOR_TIER_DRIFTED = 3
    WOR_TIER_UNCORROBORATED = 4


class WorTiers:
    """%wor tiers as written. For each lexeme: `lexemes`, `tier_at`, `starts_ms` and `ends_ms`."""

    def __init__(self, texts: Iterable[bytes], lexicon: Lexicon) -> None:
        times: list[Ints] = []

        def without_times(text: bytes) -> bytes:
            text, found = set_times_aside(text)
            times.append(found)
            return text

        self.lexemes = lexicon.encode(map(without_times, texts), None)
        self.kinds = look_up(lexicon.kinds, self.lexemes)
        roles = look_up(lexicon.roles, self.lexemes)
        self.tier_at = (self.kinds == int(Kind.SPEAKER)).cumsum() - 1
        self.slots = where(roles & SLOT != 0)
        is_bullet = self.kinds == int(Kind.BULLET)
        self.malformed = where(is_bullet & (roles & NOTICE != 0))
        bullets = where(is_bullet & (roles & NOTICE == 0))
        values = np.concatenate(times)
        if len(values) != len(bullets):
            values = values[_outside_codes(self.lexemes, is_bullet, lexicon)]

        # A bullet times the lexeme before it; of several in a row, the last is written last.
        timed = np.maximum.accumulate(np.where(is_bullet, 0, np.arange(len(is_bullet))))[bullets]
        self.starts_ms = np.full(len(self.lexemes), UNTIMED)
        self.ends_ms = np.full(len(self.lexemes), UNTIMED)
        self.starts_ms[timed] = values[:, 0]
        self.ends_ms[timed] = values[:, 1]


def _outside_codes(lexemes: Ints, is_bullet: Bools, lexicon: Lexicon) -> list[bool]:
    """For each bullet that was set aside, whether it stood on the tier and not inside a code."""
    outside: list[bool] = []
    for number, bullet in zip(lexemes.tolist(), is_bullet.tolist(), strict=True):
        lexeme = lexicon.lexemes[number]
        if lexeme.kind is not Kind.TARGET and DELIMITER in lexeme.written:
            outside += [bullet] * lexeme.written.count(PLACEHOLDER)
    return outside


class WordTimes:
    """The times of a transcript's words.

    For each word: `positions`, `utterances`, `states`, `starts_ms` and `ends_ms`.
    For each utterance: `word_counts`, `slot_counts` and `mismatches`.
    """

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        whole = transcript.whole
        self.positions = whole.positions(WOR_WORD)
        self.utterances = whole.utterance_at.take(self.positions)
        tiers = whole.layout.tiers(whole.layout.labelled("wor", "xwor"))
        wor = WorTiers(tiers.texts, whole.lexicon)
        slot_utterances = tiers.utterances.take(wor.tier_at.take(wor.slots))
        self.word_counts = np.bincount(self.utterances, minlength=len(whole))
        self.slot_counts = np.bincount(slot_utterances, minlength=len(whole))
        self.mismatches = np.zeros(len(whole), np.intp)
        self.starts_ms = np.full(len(self.positions), UNTIMED)
        self.ends_ms = np.full(len(self.positions), UNTIMED)

        states = np.full(len(whole), Timing.NO_WOR_TIER, np.uint8)
        states[tiers.utterances] = Timing.WOR_TIER_DRIFTED
        states[self._fit_plainly(wor, slot_utterances)] = Timing.UNALIGNED
        self._fit_loosely(wor, states)
        malformed_tiers = wor.tier_at.take(wor.malformed)
        np.add.at(self.mismatches, tiers.utterances.take(malformed_tiers), 1)
        is_doubtful = (states == Timing.UNALIGNED) | (self.slot_counts == self.word_counts)
        states[is_doubtful & (self.mismatches > 0)] = Timing.WOR_TIER_UNCORROBORATED

        self.states = states.take(self.utterances)
        fits = self.states == Timing.UNALIGNED
        is_reversed = fits & (self.ends_ms < self.starts_ms) & (self.ends_ms != UNTIMED)
        is_timed = fits & (self.starts_ms != UNTIMED) & (self.starts_ms <= self.ends_ms)
        self.states[is_timed] = Timing.TIMED
        self.starts_ms[~is_timed] = self.ends_ms[~is_timed] = UNTIMED

        unusable = (states != Timing.UNALIGNED) & (self.word_counts > 0)
        whole.warnings.add("wor_unusable", tiers.lines[unusable[tiers.utterances]].tolist())
        reversed_tiers = tiers.utterances.searchsorted(self.utterances[is_reversed])
        for faulty in (malformed_tiers, reversed_tiers):
            whole.warnings.add("malformed_bullet", tiers.lines[faulty].tolist())
        if transcript is not whole:
            self._keep(transcript.roles.take(self.positions) != 0)

    def _fit_plainly(self, wor: WorTiers, slot_utterances: Ints) -> Bools:
        """Time the utterances whose slots are their words, and say which those are."""
        whole = self.transcript.whole
        fits: Bools = self.slot_counts == self.word_counts
        words = where(fits.take(self.utterances))
        slots = wor.slots[fits.take(slot_utterances)]
        shown = look_up(whole.lexicon.forms, wor.lexemes.take(slots))
        unlike = where(whole.forms_at(self.positions.take(words)) != shown)
        positions = self.positions.take(words.take(unlike))
        shows_only_target = (
            (whole.kinds.take(positions + 1, mode="clip") == Kind.REPLACEMENT)
            & (whole.kinds.take(positions + 3, mode="clip") != Kind.TARGET)
            & (whole.forms_at(np.minimum(positions + 2, len(whole.kinds) - 1)) == shown[unlike])
        )
        fits[whole.utterance_at.take(positions[~shows_only_target])] = False
        self.starts_ms[words] = wor.starts_ms.take(slots)
        self.ends_ms[words] = wor.ends_ms.take(slots)
        return fits

    def _fit_loosely(self, wor: WorTiers, states: Ints) -> None:
        """Try the other tiers one by one. A word shown as several runs from first to last."""
        whole = self.transcript.whole
        fitter = WorFitter(whole)
        slot_ends, word_ends = self.slot_counts.cumsum(), self.word_counts.cumsum()
        for utterance in where(states == Timing.WOR_TIER_DRIFTED).tolist():
            slot_count, word_count = self.slot_counts[utterance], self.word_counts[utterance]
            slots = wor.slots[slot_ends[utterance] - slot_count : slot_ends[utterance]]
            spoken = fitter.spoken(utterance)
            shown = pick(whole.lexicon.texts, wor.lexemes.take(slots))
            if (runs := fit(spoken, shown)) is not None:
                states[utterance] = Timing.UNALIGNED
                words = slice(word_ends[utterance] - word_count, word_ends[utterance])
                starts, ends = wor.starts_ms[slots].tolist(), wor.ends_ms[slots].tolist()
                self.starts_ms[words] = [starts[run[0]] if run else UNTIMED for run in runs]
                self.ends_ms[words] = [ends[run[-1]] if run else UNTIMED for run in runs]
            elif slot_count == word_count:
                self.mismatches[utterance] = count_mismatches(spoken, shown)

    def _keep(self, words: Bools) -> None:
        self.positions, self.utterances = self.positions[words], self.utterances[words]
        self.states = self.states[words]
        self.starts_ms, self.ends_ms = self.starts_ms[words], self.ends_ms[words]
