"""A transcript's main tiers, as flat arrays over its lexemes."""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import numpy as np

from chatcompare.arrays import Ints, ending_in, gaps, look_up, pick, where
from chatcompare.chat.bullets import final_times
from chatcompare.chat.diagnostics import LINE_BITS, ChatError
from chatcompare.chat.layout import Layout
from chatcompare.chat.lexemes import (
    ANY_MOR,
    CA_OMISSION,
    NOTICE,
    SLOT,
    SWITCHED,
    WOR_WORD,
    Kind,
    Lexeme,
)
from chatcompare.chat.lexicon import Lexicon, drop_bullets, keep_bullets
from chatcompare.chat.scopes import Scopes
from chatcompare.files import printable, read_input
from chatcompare.limits import MAX_SPEAKERS

_ALL_ROLES = 0xFFFF
_SPEAKER, _TERMINATOR = int(Kind.SPEAKER), int(Kind.TERMINATOR)


class Transcript:
    """The words of a CHAT file, or of several read as one, with their speakers and lines.

    A *position* is an index into `lexemes`, `kinds`, `roles` and `utterance_at`. `starts`,
    `lines` and `speaker_of` have an entry for each utterance. Dependent tiers are read on demand.
    Each file has its own `headers`, and its own run of `speakers`, from its `speaker_bounds`.
    Only a single file's refusal has a line that can be shown.
    """

    def __init__(
        self,
        data: bytes | Sequence[bytes],
        lexicon: Lexicon | None = None,
        *,
        bullets: bool = False,
    ) -> None:
        self.lexicon = lexicon = Lexicon() if lexicon is None else lexicon
        self.layout = layout = Layout([data] if isinstance(data, bytes) else data)
        self.headers = layout.headers
        self.warnings = layout.warnings
        self.lines = layout.lines.take(layout.utterance_entries)
        self.lexemes = lexicon.encode(
            layout.main_tiers(), keep_bullets if bullets else drop_bullets
        )
        self.kinds = look_up(lexicon.kinds, self.lexemes)
        self.roles = look_up(lexicon.roles, self.lexemes)
        self.starts = where(self.kinds == _SPEAKER)
        sizes = gaps(ending_in(self.starts, len(self.lexemes)))
        self.utterance_at = np.arange(len(sizes)).repeat(sizes)
        self._report_slips()
        self._number_speakers()
        self._apply_scopes()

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

    def times_of(self, utterances: Ints) -> list[tuple[int, int] | None]:
        """The bullets that end these utterances."""
        return final_times(self.layout.texts(self.layout.utterance_entries.take(utterances)))

    def files_at(self, positions: Ints) -> Ints:
        return self.lines_at(positions) >> LINE_BITS

    def _report_slips(self) -> None:
        if len(noticed := self.positions(NOTICE)):
            lines = self.lines_at(noticed).tolist()
            for lexeme, line in zip(self.lexemes_at(noticed), lines, strict=True):
                if lexeme.fault:
                    raise ChatError(line, lexeme.fault)
                self.warnings.add(lexeme.warning, (line,))
        terminators = where(self.kinds[:-1] == _TERMINATOR)
        if len(inner := terminators[self.kinds.take(terminators + 1) != _SPEAKER]):
            words = self.positions(SLOT)
            following = ending_in(self.utterance_at.take(words), -1).take(words.searchsorted(inner))
            self._warn(
                "words_after_terminator", inner[following == self.utterance_at.take(inner)].tolist()
            )

    def _number_speakers(self) -> None:
        codes = self.lexicon.speakers.values
        labels = look_up(self.lexicon.forms, self.lexemes.take(self.starts))
        keys = (self.lines >> LINE_BITS) * len(codes) + labels
        times = np.bincount(keys)
        present = [
            (key // len(codes), codes[key % len(codes)], key) for key in where(times).tolist()
        ]
        present.sort()
        files = [file for file, _, _ in present]
        self.speakers = [code for _, code, _ in present]
        self.speaker_bounds = [bisect_left(files, file) for file in range(len(self.headers) + 1)]
        if any(end - first > MAX_SPEAKERS for first, end in pairwise(self.speaker_bounds)):
            written = self.texts_at(self.starts)
            line = self.lines[written.index(list(dict.fromkeys(written))[MAX_SPEAKERS])]
            raise ChatError(int(line), f"there are more speakers than the limit of {MAX_SPEAKERS}")
        # The narrowest type that holds them is the quickest to sort.
        numbers = np.empty(len(times), np.min_scalar_type(len(present)))
        numbers[[key for _, _, key in present]] = np.arange(len(present))
        self.speaker_of = numbers.take(keys)

    def _apply_scopes(self) -> None:
        self.scopes = scopes = Scopes(self)
        self.roles[scopes.outside_mor] &= _ALL_ROLES & ~ANY_MOR
        for start, code in dict(scopes.switches()).items():
            self.roles[start:code] |= SWITCHED
        if any(is_ca := [headers.is_ca for headers in self.headers]):
            at = self.positions(CA_OMISSION)
            omitted = at[np.array(is_ca).take(self.files_at(at))]
            self.roles[omitted] &= _ALL_ROLES & ~(ANY_MOR | WOR_WORD)
        self._warn("unmatched_mark", scopes.unmatched)
        self._warn("stranded_code", scopes.stranded)

    def _warn(self, kind: str, positions: list[int]) -> None:
        if positions:
            self.warnings.add(kind, self.lines_at(np.array(positions)).tolist())


@contextmanager
def naming(file: str | os.PathLike[str]) -> Iterator[None]:
    """Put the file's name on any refusal."""
    try:
        yield
    except ChatError as error:
        raise ChatError(error.line, error.cause, printable(file)) from None


def read_transcript(path: str | os.PathLike[str]) -> Transcript:
    """Read a CHAT file. Raises `ChatError`, with the file, line and cause, if it is refused."""
    with naming(path):
        return Transcript(read_input(path))
