"""Reads %wor tiers and fits their times to a transcript's Wor-domain words."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from chatcompare.arrays import Bools, Ints, look_up, where
from chatcompare.chat.bullets import BULLET, DELIMITER, Bullet
from chatcompare.chat.lexemes import NOTICE, SLOT, WOR_WORD, Kind
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.scopes import targets_of
from chatcompare.chat.transcript import Transcript

UNTIMED = -1

# Stands for every well-formed bullet, whose times are kept apart.
_PLACEHOLDER = f" {Bullet(0, 0)} ".encode()


class Timing(IntEnum):
    TIMED = 0
    UNALIGNED = 1
    NO_WOR_TIER = 2
    WOR_TIER_DRIFTED = 3
    WOR_TIER_UNCORROBORATED = 4


class WorTiers:
    """%wor tiers as written. For each lexeme: `lexemes`, `tier_at`, `starts_ms` and `ends_ms`."""

    def __init__(self, texts: Iterable[bytes], lexicon: Lexicon) -> None:
        times: list[bytes] = []

        def set_times_aside(text: bytes) -> bytes:
            parts = BULLET.split(text)
            between = parts[::3]
            del parts[::3]
            times.append(b" ".join(parts if all(parts) else [part or b"-1" for part in parts]))
            return _PLACEHOLDER.join(between)

        self.lexemes = lexicon.encode(texts, set_times_aside)
        self.kinds = look_up(lexicon.kinds, self.lexemes)
        roles = look_up(lexicon.roles, self.lexemes)
        self.tier_at = (self.kinds == int(Kind.SPEAKER)).cumsum() - 1
        self.slots = where(roles & SLOT != 0)
        is_bullet = self.kinds == int(Kind.BULLET)
        self.malformed = where(is_bullet & (roles & NOTICE != 0))
        bullets = where(is_bullet & (roles & NOTICE == 0))
        values = np.fromstring(b" ".join(filter(None, times)), np.int64, sep=" ").reshape(-1, 2)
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
    placeholder = _PLACEHOLDER.decode().strip(" ")
    outside: list[bool] = []
    for number, bullet in zip(lexemes.tolist(), is_bullet.tolist(), strict=True):
        lexeme = lexicon.lexemes[number]
        if lexeme.kind is not Kind.TARGET and DELIMITER in lexeme.written:
            outside += [bullet] * lexeme.written.count(placeholder)
    return outside


class WordTimes:
    """The times of a transcript's words.

    For each word: `positions`, `utterances`, `states`, `starts_ms` and `ends_ms`.
    For each utterance: `word_counts`, `slot_counts` and `mismatches`.
    """

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.positions = transcript.positions(WOR_WORD)
        self.utterances = transcript.utterance_at.take(self.positions)
        count = len(transcript)
        tiers = transcript.layout.tiers(b"wor")
        wor = WorTiers(tiers.texts, transcript.lexicon)
        slot_utterances = tiers.utterances.take(wor.tier_at.take(wor.slots))
        self.word_counts = np.bincount(self.utterances, minlength=count)
        self.slot_counts = np.bincount(slot_utterances, minlength=count)

        fits = self.slot_counts == self.word_counts
        words = where(fits.take(self.utterances))
        slots = wor.slots[fits.take(slot_utterances)]
        malformed_tiers = wor.tier_at.take(wor.malformed)
        faults = (
            self._mismatching(words, wor.lexemes.take(slots)),
            tiers.utterances.take(malformed_tiers),
        )
        self.mismatches = np.bincount(np.concatenate(faults), minlength=count)

        states = np.full(count, Timing.NO_WOR_TIER, np.uint8)
        states[tiers.utterances] = Timing.WOR_TIER_DRIFTED
        states[fits] = Timing.UNALIGNED
        states[fits & (self.mismatches > 0)] = Timing.WOR_TIER_UNCORROBORATED
        unusable = (states != Timing.UNALIGNED) & (self.word_counts > 0)
        transcript.warnings.add("wor_unusable", tiers.lines[unusable[tiers.utterances]].tolist())
        transcript.warnings.add("malformed_bullet", tiers.lines[malformed_tiers].tolist())

        self.states = states.take(self.utterances)
        corroborated = self.states.take(words) == Timing.UNALIGNED
        words, slots = words[corroborated], slots[corroborated]
        self.starts_ms = np.full(len(self.positions), UNTIMED)
        self.ends_ms = np.full(len(self.positions), UNTIMED)
        self.starts_ms[words] = wor.starts_ms.take(slots)
        self.ends_ms[words] = wor.ends_ms.take(slots)
        self.states[self.starts_ms != UNTIMED] = Timing.TIMED

    def _mismatching(self, words: Ints, shown: Ints) -> Ints:
        """The utterance of each word that its slot does not show."""
        transcript = self.transcript
        texts = transcript.lexicon.texts
        positions = self.positions.take(words)
        spoken = transcript.lexemes.take(positions)
        unlike = where(spoken != shown)
        rows = zip(
            *(each.take(unlike).tolist() for each in (positions, spoken, shown)), strict=True
        )
        kinds = transcript.kinds.tobytes()
        mismatching = [
            position
            for position, word, slot in rows
            if texts[word] != texts[slot] and texts[slot] != self._only_target(kinds, position)
        ]
        return transcript.utterance_at.take(np.array(mismatching, np.intp))

    def _only_target(self, kinds: bytes, position: int) -> str | None:
        if position + 1 < len(kinds) and kinds[position + 1] == Kind.REPLACEMENT:
            targets = targets_of(kinds, position + 1)
            if len(targets) == 1:
                return self.transcript.texts_at(np.array(targets))[0]
        return None
