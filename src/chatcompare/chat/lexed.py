"""Main tiers as flat arrays over their lexemes, before any code is applied."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from chatcompare.arrays import Ints, ending_in, gaps, look_up, pick, spread, where
from chatcompare.chat.bullets import UNTIMED, Bullets, find_bullets
from chatcompare.chat.diagnostics import LINE_BITS
from chatcompare.chat.layout import Layout
from chatcompare.chat.lexemes import Kind, Lexeme
from chatcompare.chat.lexicon import Lexicon, drop_bullets, keep_bullets


class LexedTiers:
    """A *position* is an index into `lexemes`, `kinds`, `roles` and `utterance_at`.

    `starts` and `lines` have an entry for each utterance, and `headers` one for each file.
    """

    def __init__(self, files: Sequence[bytes], lexicon: Lexicon, *, bullets: bool) -> None:
        self.lexicon = lexicon
        self.layout = layout = Layout(files)
        self.headers = layout.headers
        self.warnings = layout.warnings
        self.lines = layout.lines.take(layout.utterance_entries)
        if bullets:
            self.lexemes = lexicon.encode(layout.main_tiers(), keep_bullets)
        else:
            self.lexemes = lexicon.encode(layout.main_tiers_for_words(), drop_bullets)
        self.kinds = look_up(lexicon.kinds, self.lexemes)
        self.roles = look_up(lexicon.roles, self.lexemes)
        self.starts = where(self.kinds == int(Kind.SPEAKER))
        sizes = gaps(ending_in(self.starts, len(self.lexemes)))
        self.utterance_at = np.arange(len(sizes)).repeat(sizes)

    def __len__(self) -> int:
        return len(self.starts)

    def positions(self, roles: int) -> Ints:
        """Where the lexemes with any of these roles are."""
        return where((self.roles & roles) != 0)

    def span(self, utterance: int) -> slice:
        """The positions of an utterance, its speaker's first."""
        is_last = utterance + 1 == len(self)
        end = len(self.lexemes) if is_last else int(self.starts[utterance + 1])
        return slice(int(self.starts[utterance]), end)

    def lexemes_at(self, positions: Ints) -> list[Lexeme]:
        return pick(self.lexicon.lexemes, self.lexemes.take(positions))

    def texts_at(self, positions: Ints) -> list[str]:
        """Cleaned text, with its letter case."""
        return pick(self.lexicon.texts, self.lexemes.take(positions))

    def forms_at(self, positions: Ints) -> Ints:
        """Numbers that are equal where the folded texts are."""
        return look_up(self.lexicon.forms, self.lexemes.take(positions))

    def lines_at(self, positions: Ints) -> Ints:
        return self.lines.take(self.utterance_at.take(positions))

    def files_at(self, positions: Ints) -> Ints:
        return self.lines_at(positions) >> LINE_BITS

    @cached_property
    def file_utterances(self) -> Ints:
        """Each file's first utterance, and then the number of utterances."""
        return self.layout.utterance_entries.searchsorted(self.layout.file_entries)

    def times_of(self, utterances: Ints) -> list[tuple[int, int] | None]:
        """The bullets that end these utterances."""
        timed, *columns = self.layout.closing_times(utterances)
        is_plain = np.bincount(timed, minlength=len(utterances)) != 0
        times = spread(list(zip(*(each.tolist() for each in columns), strict=True)), is_plain)
        if len(others := where(~is_plain)):
            tiers, *columns, is_final = find_bullets(
                self.layout.main_tiers(np.take(utterances, others))
            )
            found = (each[is_final].tolist() for each in (others.take(tiers), *columns))
            for index, start, end in zip(*found, strict=True):
                times[index] = start, end
        return times

    @cached_property
    def bullets(self) -> Bullets:
        return find_bullets(self.layout.main_tiers())

    @cached_property
    def utterance_times_ms(self) -> tuple[Ints, Ints]:
        """Each utterance's earliest start and latest end, or `UNTIMED`."""
        bullets = self.bullets
        usable = bullets.starts_ms <= bullets.ends_ms
        utterances = bullets.utterances[usable]
        ends = np.full(len(self), UNTIMED)
        np.maximum.at(ends, utterances, bullets.ends_ms[usable])
        starts = ends.copy()
        np.minimum.at(starts, utterances, bullets.starts_ms[usable])
        return starts, ends
