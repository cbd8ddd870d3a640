"""A transcript's main tiers, as flat arrays over its lexemes."""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import pairwise

import numpy as np

from chatcompare.arrays import Bools, Ints, byte_table, ending_in, look_up, where
from chatcompare.chat.context import read_dotless_i, read_tags
from chatcompare.chat.diagnostics import FAULTS_KEPT, LINE_BITS, ChatError, Fault, refuse
from chatcompare.chat.lexed import LexedTiers
from chatcompare.chat.lexemes import ANY_MOR, CA_OMISSION, NOTICE, SLOT, SWITCHED, WOR_WORD, Kind
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.scopes import Scopes
from chatcompare.files import printable, read_input
from chatcompare.limits import MAX_SPEAKERS, MAX_WORDS_AND_MARKS

Windows = list[tuple[int, int]]

_ALL_ROLES = 0xFFFF
_SPEAKER, _TERMINATOR = int(Kind.SPEAKER), int(Kind.TERMINATOR)
_WIDEST_GAP = 1000  # Of spaces and bullets, between two lexemes.
_IS_FRAME = byte_table(Kind.SPEAKER, Kind.PRECODE)


class Transcript(LexedTiers):
    """The words of a CHAT file, or of several read as one, with their speakers and lines.

    `speaker_of` has an entry for each utterance. Each file has its own run of `speakers`, from its
    `speaker_bounds`. Dependent tiers are read on demand. Only a single file's refusal has lines
    that can be shown.
    """

    def __init__(
        self,
        data: bytes | Sequence[bytes],
        lexicon: Lexicon | None = None,
        *,
        bullets: bool = False,
    ) -> None:
        files = [data] if isinstance(data, bytes) else data
        super().__init__(files, Lexicon() if lexicon is None else lexicon, bullets=bullets)
        self._check_length()
        self._report_slips()
        self._number_speakers()
        self._apply_scopes()
        self.utterances_in_scope = np.ones(len(self), np.bool_)
        # For each file, the stretches of the recording that are scored, or None for all of it.
        self.windows_ms: list[Windows | None] = [None] * len(files)
        self._whole: Transcript | None = None

    @property
    def whole(self) -> Transcript:
        """The transcript with nothing left out, which is what dependent tiers fit."""
        return self if self._whole is None else self._whole

    def within(self, in_scope: Bools, windows_ms: list[Windows | None]) -> Transcript:
        """A view in which nothing is said at the other positions. Nothing is renumbered."""
        view = copy(self)
        view._whole = self.whole
        view.roles = self.roles * in_scope
        view.kinds = self.kinds.copy()
        view.kinds[~(in_scope | _IS_FRAME.take(self.kinds))] = Kind.MARK
        view.utterances_in_scope = np.bincount(self.utterance_at[in_scope], minlength=len(self)) > 0
        view.windows_ms = windows_ms
        return view

    def _check_length(self) -> None:
        if len(self.lexemes) > MAX_WORDS_AND_MARKS:
            (line,) = self.lines_at(np.array([MAX_WORDS_AND_MARKS])).tolist()
            limit = f"the limit of {MAX_WORDS_AND_MARKS:,}"
            raise ChatError(line, f"the main tiers have more words and marks than {limit}")

    def _report_slips(self) -> None:
        faults = self.layout.faults
        if len(noticed := self.positions(NOTICE)):
            numbers, lines = self.lexemes.take(noticed), self.lines_at(noticed)
            causes = {each: self.lexicon.lexemes[each] for each in set(numbers.tolist())}
            if faulty := [number for number, lexeme in causes.items() if lexeme.fault]:
                faults = faults + self._faults(noticed[np.isin(numbers, faulty)])
            for kind in {lexeme.warning for lexeme in causes.values()}:
                alike = [number for number, lexeme in causes.items() if lexeme.warning == kind]
                self.warnings.add(kind, lines[np.isin(numbers, alike, kind="sort")].tolist())
        refuse(faults)
        terminators = where(self.kinds[:-1] == _TERMINATOR)
        if len(inner := terminators[self.kinds.take(terminators + 1) != _SPEAKER]):
            words = self.positions(SLOT)
            following = ending_in(self.utterance_at.take(words), -1).take(words.searchsorted(inner))
            self._warn(
                "words_after_terminator", inner[following == self.utterance_at.take(inner)].tolist()
            )

    def _faults(self, positions: Ints) -> list[Fault]:
        """Each on the line where it is written, which may be one that continues its tier."""
        faults = []
        for utterance in list(dict.fromkeys(self.utterance_at.take(positions).tolist()))[
            :FAULTS_KEPT
        ]:
            span = self.span(utterance)
            text = self.layout.texts(self.layout.utterance_entries[utterance : utterance + 1])[0]
            line, offset = int(self.lines[utterance]), 0
            for lexeme in self.lexemes_at(np.arange(span.start, span.stop)):
                if lexeme.kind is Kind.TARGET:
                    continue
                for index, part in enumerate(lexeme.written.encode().split()):
                    found = text.find(part, offset, offset + len(part) + _WIDEST_GAP)
                    if found >= 0:
                        line += text.count(b"\n", offset, found)
                        offset = found + len(part)
                    if lexeme.fault and not index:
                        faults.append(Fault(line, lexeme.fault))
        return faults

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
        read_tags(self, scopes)
        read_dotless_i(self, scopes)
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
        raise ChatError(error.line, error.cause, printable(file), error.faults[1:]) from None


def read_transcript(path: str | os.PathLike[str]) -> Transcript:
    """Read a CHAT file. Raises `ChatError`, with the file, line and cause, if it is refused."""
    with naming(path):
        return Transcript(read_input(path))
