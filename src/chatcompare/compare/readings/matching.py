"""The way in: pair two transcripts' speakers, and align their words with and without them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from chatcompare.arrays import Bools, Ints, bounds_of, ending_in, gaps, look_up, ranges, where
from chatcompare.chat.transcript import Transcript
from chatcompare.chat.words import fold, read_word
from chatcompare.compare.assignment import Cell, Costs, Lengths, edits_if_under
from chatcompare.compare.options import Options
from chatcompare.compare.readings.aligner import Alignment, Spans, align, chained
from chatcompare.compare.readings.choices import CHOSEN, ENDLESS, OPTIONAL
from chatcompare.compare.readings.options import ReadingOptions
from chatcompare.compare.readings.scoring import Domain, Scoring
from chatcompare.compare.readings.speech import Speech, read_speech
from chatcompare.compare.readings.words import NO_WORD
from chatcompare.compare.speakers import Speakers, candidates, match_speakers

NOBODY = NO_WORD

_ANY_NUMBER = 1 << 30


def speakers_dominate(edits: int | Ints, blind_edits: int | Ints) -> bool | Bools:
    """Whether ignoring speakers removes over a third of the edits."""
    return 3 * (edits - blind_edits) > edits


class MatchedWords:
    """Everything has an entry for each pair of files, or for each scored pair of their speakers."""

    def __init__(self, left: Speech, right: Speech, options: Options) -> None:
        self.speech = left, right
        self.sides = left.side, right.side
        self._costs = _ReadingCosts(left, right)
        self._options = options
        self.speakers = match_speakers(left.side, right.side, options, self._costs)
        pairs = [each.numbers() if isinstance(each, Speakers) else [] for each in self.speakers]
        self._cells = list(chain.from_iterable(pairs))
        # The left and the right speaker, or NOBODY, of each scored pair; and each file's first.
        self.pairs = np.array(self._cells, np.intp).reshape(-1, 2).T
        self.first_pairs = bounds_of(np.array(list(map(len, pairs))))

    @property
    def by_speaker(self) -> Alignment:
        """A span for each scored pair of speakers."""
        return self._alignments[0]

    @property
    def blind(self) -> Alignment:
        """A span for each pair of files: the scored speakers' words in file order."""
        return self._alignments[1]

    @cached_property
    def _alignments(self) -> tuple[Alignment, Alignment]:
        if (gaps(self.first_pairs) <= 1).all():
            by_speaker = self._costs.alignment(self._cells)
            return by_speaker, by_speaker.merged(self.first_pairs)
        spans = []
        for speech, scored in zip(self.speech, self.pairs, strict=True):
            is_scored = np.zeros(len(speech.side.codes) + 1, np.bool_)
            is_scored[scored] = True
            tokens: Ints = np.arange(len(speech.side))
            if not is_scored[:-1].all():
                tokens = where(is_scored.take(speech.words.track.speakers))
            firsts = [*(file.tokens.start for file in speech.side.files), len(speech.side)]
            spans.append(Spans(speech.words, tokens, tokens.searchsorted(firsts)))
        blind = self._costs.align_with(self._cells, spans)
        return self._costs.alignment(self._cells), blind

    @cached_property
    def edits(self) -> Ints:
        return self.by_speaker.merged(self.first_pairs).edit_counts()

    @cached_property
    def blind_edits(self) -> Ints:
        return self.blind.edit_counts()

    @cached_property
    def is_blind(self) -> Bools:
        return np.asarray(speakers_dominate(self.edits, self.blind_edits))

    @cached_property
    def best(self) -> Alignment:
        """A span for each pair of files: blind where `is_blind`, and otherwise by speaker."""
        by_speaker, count = self.by_speaker.merged(self.first_pairs), len(self.speakers)
        if self.is_blind.all() or not self.is_blind.any():
            return self.blind if self.is_blind.any() else by_speaker
        return chained([by_speaker, self.blind]).select(np.arange(count) + count * self.is_blind)

    def misattributed(self, alignment: Alignment) -> Ints:
        """The columns that have a word on each side, and whose speakers are not partners."""
        partners = np.full(len(self.sides[0].codes) + 1, NOBODY, np.int32)
        partners[self.pairs[0]] = self.pairs[1]
        left, right = alignment.left.speakers, alignment.right.speakers
        has_both = (left != NOBODY) & (right != NOBODY) & ~alignment.is_wild
        return where(has_both & (partners.take(left) != right))

    def saved_by_inferring(self) -> Ints:
        """The edits that ignoring the speakers' codes removes, where that is over half of them."""
        files = [
            index
            for index in where(self.blind_edits < self.edits).tolist()
            if self._is_paired_by_code(index)
        ]
        found = edits_if_under(
            self._costs,
            [candidates(*self.sides, index) for index in files],
            ((self.edits.take(files) + 1) // 2).tolist() if files else [],
        )
        saved = np.zeros(len(self.speakers), np.intp)
        for file, inferred in zip(files, found, strict=True):
            saved[file] = 0 if inferred is None else self.edits[file] - inferred
        return saved

    def _is_paired_by_code(self, file: int) -> bool:
        speakers = self.speakers[file]
        return isinstance(speakers, Speakers) and speakers.is_paired_by_code(self._options)


def scoring_of(options: ReadingOptions, domain: Domain) -> Scoring:
    equivalences = {
        _as_compared(word): tuple(map(_as_compared, words))
        for word, words in sorted(options.equivalences.items())
    }
    return Scoring(
        domain,
        options.unit,
        tuple(options.normalize),
        tuple(equivalences.items()),
        tuple(map(_as_compared, options.exclusion_tokens)),
    )


def _as_compared(word: str) -> str:
    """A word from a plan may be typed as in a transcript: `&-Um` means `um`."""
    return fold(read_word(word).text or word)


def match_words(
    left: Transcript, right: Transcript, scoring: Scoring, options: Options
) -> MatchedWords:
    return MatchedWords(
        read_speech(left, scoring, is_left=True),
        read_speech(right, scoring, is_left=False),
        options,
    )


class _ReadingCosts(Costs):
    """Counts edits by aligning, and keeps the alignments, as the chosen ones are wanted next."""

    def __init__(self, left: Speech, right: Speech) -> None:
        super().__init__(left.side, right.side)
        self._speech = left, right
        self._aligned: list[Alignment] = []
        self._spans: dict[Cell, int] = {}
        self._counts: list[int] = []

    @cached_property
    def lengths(self) -> tuple[Lengths, ...]:
        return tuple(map(_lengths, self._speech))

    def exact(self, cells: list[Cell]) -> list[int]:
        self._align(cells)
        return [self._counts[self._spans[cell]] for cell in cells]

    def alignment(self, cells: list[Cell]) -> Alignment:
        self._align(cells)
        self._aligned = [chained(self._aligned)]
        return self._aligned[0].select(np.array([self._spans[cell] for cell in cells], np.intp))

    def _align(self, cells: list[Cell]) -> None:
        new = self._new(cells)
        if new or not self._aligned:
            self._keep(new, align(*self._spans_of(new)))

    def align_with(self, cells: list[Cell], others: list[Spans]) -> Alignment:
        """The alignment of `others`. The cells are aligned too, sharing the solver's fixed cost."""
        if not (new := self._new(cells)):
            return align(*others)
        both = align(*map(Spans.followed_by, self._spans_of(new), others, strict=True))
        self._keep(new, both.part(0, len(new)))
        return both.part(len(new), len(both.bounds) - 1)

    def _new(self, cells: list[Cell]) -> list[Cell]:
        return list(dict.fromkeys(cell for cell in cells if cell not in self._spans))

    def _spans_of(self, cells: list[Cell]) -> Iterator[Spans]:
        for speech, speakers in zip(
            self._speech, np.array(cells, np.intp).reshape(-1, 2).T, strict=True
        ):
            side = speech.side
            sizes = ending_in(gaps(side.bounds), 0).take(speakers)
            tokens = side.order.take(ranges(side.bounds.take(speakers), sizes))
            yield Spans(speech.words, tokens, bounds_of(sizes))

    def _keep(self, cells: list[Cell], alignment: Alignment) -> None:
        self._aligned.append(alignment)
        self._spans.update({cell: span for span, cell in enumerate(cells, len(self._spans))})
        self._counts += alignment.edit_counts().tolist()


def _lengths(speech: Speech) -> Lengths:
    words, table = speech.words, speech.words.table
    marked = where(words.track.flags & (OPTIONAL | CHOSEN) != 0)
    firm = gaps(speech.side.bounds) - speech.by_speaker(marked)
    choices, speakers = words.choices.take(marked), words.track.speakers.take(marked)
    is_endless = words.track.flags.take(marked) & ENDLESS != 0
    shortest, longest = (
        np.bincount(speakers, counts, len(firm)).astype(np.int64)
        for counts in (
            look_up(table.shortest, choices) * ~words.imposed.take(marked),
            look_up(table.longest, choices) + is_endless * _ANY_NUMBER,
        )
    )
    return Lengths(firm + shortest, gaps(speech.side.bounds), firm, longest)
