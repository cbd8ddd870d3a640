"""Fits %mor items and %gra entries to a transcript's Mor-domain words."""

from collections.abc import Sequence
from copy import copy
from enum import IntEnum

import numpy as np

from chatcompare.arrays import Bools, Ints, ending_in, gaps, look_up, where
from chatcompare.chat import tagset as tags
from chatcompare.chat.layout import Tiers
from chatcompare.chat.lexemes import MOR, MOR_IF_ITEM, MOR_TAG
from chatcompare.chat.tagging_tiers import LABELS, TaggingTier, entries_of
from chatcompare.chat.tagset import Tagset
from chatcompare.chat.transcript import Transcript
from chatcompare.chat.words import has_letter_or_digit


class Annotation(IntEnum):
    """How much of a word's analysis is known. Each state has all that the one before has."""

    NO_MAIN_TOKEN = 0
    ABSENT = 1
    MISALIGNED = 2
    MORPHOLOGY_ONLY = 3
    COMPLETE = 4


class Morphology:
    """The analyses of a transcript's words.

    For each word: `positions`, `utterances`, `items` (numbers in `tagset`) and `first_chunks`.
    For each chunk of the file: `heads` (a chunk, or -1 at a root) and `relations`.
    For each utterance: `states`. Chunks of a %mor tier lie together, its terminator's last.

    It has only the words in scope. A head may be another, so `whole` has them all, and `in_whole`
    gives each word's index there.
    """

    def __init__(
        self,
        transcript: Transcript,
        dependencies_of: Ints | None = None,
        tiers: Sequence[TaggingTier] = ("mor",),
    ) -> None:
        """`tiers` names the tier to read in each file, or in all of them.

        With `dependencies_of`, only those utterances' dependency tiers are read.
        """
        self.transcript = transcript
        whole, layout = transcript.whole, transcript.layout
        self.tagset = transcript.lexicon.table(Tagset, Tagset)
        self.positions = whole.positions(MOR)
        self.utterances = transcript.utterance_at.take(self.positions)
        self.word_counts = np.bincount(self.utterances, minlength=len(transcript))
        self.states = np.full(len(transcript), Annotation.ABSENT, np.uint8)
        self.held_by_punctuation: list[int] = []
        self._read_mor(layout.tiers(entries_of(layout, [LABELS[each].tags for each in tiers])))
        if dependencies_of is None or len(dependencies_of):
            entries = entries_of(layout, [LABELS[each].dependencies for each in tiers])
            self._read_gra(layout.tiers(entries, dependencies_of))
        self.whole: Morphology = copy(self)
        self.in_whole = where(transcript.roles.take(self.positions))
        if transcript is not whole:
            self._keep(self.in_whole)

    def _read_mor(self, tiers: Tiers) -> None:
        tokens = self.tagset.encode_mor(tiers.texts)
        kinds = look_up(self.tagset.kinds, tokens)
        is_start = kinds == tags.START
        bounds = ending_in(where(is_start), len(tokens))
        tier_at = np.arange(len(bounds) - 1).repeat(gaps(bounds))
        last = bounds[1:] - 1
        terminated = kinds.take(last) == tags.TERMINATOR
        # A terminator that does not end its tier is punctuation like any other.
        kinds[kinds == tags.TERMINATOR] = tags.PUNCTUATION
        kinds[last[terminated]] = tags.TERMINATOR

        def count(mask: Bools) -> Ints:
            return np.bincount(tier_at[mask], minlength=len(last))

        of_word = (kinds == tags.ITEM) | (kinds == tags.PUNCTUATION)
        malformed = count(kinds == tags.MALFORMED) > 0
        fits = (count(of_word) == self.word_counts.take(tiers.utterances)) & ~malformed
        for tier in where(~(fits | malformed) | (count(kinds == tags.PUNCTUATION) > 0)).tolist():
            candidates = bounds[tier] + where(of_word[bounds[tier] : bounds[tier + 1]])
            spare = self._items_of_punctuation(tiers.utterances[tier], tokens.take(candidates))
            fits[tier] = spare is not None and not malformed[tier]
            of_word[candidates[spare or []]] = False

        self.states[tiers.repeated] = Annotation.MISALIGNED
        self.states[tiers.utterances] = np.where(
            fits, Annotation.MORPHOLOGY_ONLY, Annotation.MISALIGNED
        )
        self.transcript.warnings.add("mor_malformed", tiers.lines[malformed].tolist())
        self.transcript.warnings.add("mor_misaligned", tiers.lines[~(fits | malformed)].tolist())

        # Every tier gets a terminator's chunk, written or not.
        chunk_counts = look_up(self.tagset.chunk_counts, tokens)
        chunk_counts[last[~terminated]] += 1
        chunks_before = np.concatenate(([0], chunk_counts.cumsum()))
        word_tokens = where(of_word & fits.take(tier_at))
        analysed = self.states.take(self.utterances) == Annotation.MORPHOLOGY_ONLY
        self.items: Ints = np.full(len(self.positions), tags.NO_ITEM)
        self.items[analysed] = tokens.take(word_tokens)
        self.first_chunks: Ints = np.zeros(len(self.positions), np.intp)
        self.first_chunks[analysed] = chunks_before.take(word_tokens)

        self.chunk_starts = np.zeros(len(self.states), np.intp)
        self.chunk_starts[tiers.utterances] = chunks_before.take(bounds[:-1])
        self.chunk_totals = np.zeros(len(self.states), np.intp)
        self.chunk_totals[tiers.utterances] = gaps(chunks_before.take(bounds))
        self._unterminated = np.zeros(len(self.states), np.bool_)
        self._unterminated[tiers.utterances] = ~terminated
        self.heads = np.full(chunks_before[-1] + 1, -1)
        self.relations = np.zeros(chunks_before[-1] + 1, np.intp)

    def _keep(self, words: Ints) -> None:
        self.positions, self.utterances = self.positions[words], self.utterances[words]
        self.items, self.first_chunks = self.items[words], self.first_chunks[words]

    def _items_of_punctuation(self, utterance: int, items: Ints) -> list[int] | None:
        """Which items belong to stray punctuation, or None if the rest do not fit the words."""
        transcript = self.transcript.whole
        spare = len(items) - self.word_counts[utterance]
        if spare < 0:
            return None
        span = transcript.span(utterance)
        taken: list[int] = []
        held = []
        index = 0
        for position, roles in enumerate(transcript.roles[span].tolist(), span.start):
            if roles & MOR:
                if self.tagset.kinds[items[index]] == tags.PUNCTUATION and not roles & MOR_TAG:
                    return None
                index += 1
            elif roles & MOR_IF_ITEM and len(taken) < spare and self._is_punctuation(items[index]):
                taken.append(index)
                held.append(position)
                index += 1
        if len(taken) < spare:
            return None
        self.held_by_punctuation += held
        return taken

    def _is_punctuation(self, item: int) -> bool:
        chunk = self.tagset.items[item].chunks[0]
        return chunk.pos.lower() in ("punct", "sym") or not has_letter_or_digit(chunk.lemma)

    def _read_gra(self, tiers: Tiers) -> None:
        indices, heads, relations = self.tagset.encode_gra(tiers.texts)
        is_start = indices == tags.TIER_INDEX
        starts = where(is_start)
        sizes = gaps(ending_in(starts, len(indices))) - 1
        tier_at = np.arange(len(starts)).repeat(sizes + 1)
        places = np.arange(len(indices)) - starts.take(tier_at)
        faulty = ((indices != places) | (heads > sizes.take(tier_at))) & ~is_start

        due = self.chunk_totals.take(tiers.utterances)
        usable = (sizes == due) | ((sizes == due - 1) & self._unterminated.take(tiers.utterances))
        usable[tier_at[faulty]] = False
        states = self.states.take(tiers.utterances)
        unusable = ~usable & (states == Annotation.MORPHOLOGY_ONLY) | (states == Annotation.ABSENT)
        self.transcript.warnings.add("gra_unusable", tiers.lines[unusable].tolist())
        usable &= states == Annotation.MORPHOLOGY_ONLY
        self.states[tiers.utterances[usable]] = Annotation.COMPLETE

        entries = where(usable.take(tier_at) & ~is_start)
        before = self.chunk_starts.take(tiers.utterances).take(tier_at.take(entries)) - 1
        chunks = before + indices.take(entries)
        heads = heads.take(entries)
        self.heads[chunks] = np.where(heads == tags.ROOT, -1, before + heads)
        self.relations[chunks] = relations.take(entries)
