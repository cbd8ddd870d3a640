"""One side's morphological analyses, looked up by column."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, look_up, where
from chatcompare.chat.morphology import Annotation, Morphology
from chatcompare.compare.columns import NO_TOKEN, of_tokens
from chatcompare.compare.sides import Side

_ROOT = -1
OUT_OF_SCOPE = -2  # In place of the column of a head that is not scored.
# Keeps the offsets of chunks that belong to no word apart from those of clitics.
_APART = 1 << 20


class HeadPlaces(NamedTuple):
    """Where chunks' heads are, in terms that both sides share."""

    columns: Ints
    offsets: Ints  # From the host of that column's word.
    in_word: Bools  # Not the root, a terminator or an omitted word.


class Analyses:
    """For each column: this side's `words` (in the whole `morphology`), `states` and `items`."""

    def __init__(self, morphology: Morphology, side: Side, tokens: Ints) -> None:
        self.token_words = morphology.in_whole.take(side.order)
        self.morphology = morphology = morphology.whole
        self.tagset = morphology.tagset
        self.words = of_tokens(self.token_words, tokens, NO_TOKEN)
        self._word_states = morphology.states.take(morphology.utterances)
        self.states = of_tokens(self._word_states, self.words, Annotation.NO_MAIN_TOKEN)
        self.items = of_tokens(morphology.items, self.words)
        self.first_chunks = of_tokens(morphology.first_chunks, self.words)
        self.chunk_counts = look_up(self.tagset.chunk_counts, self.items)

    @cached_property
    def relations(self) -> Ints:
        """For each column, a number for the relations of all its chunks."""
        relations, labels = self.morphology.relations, self.tagset.relations
        joined = relations.take(self.first_chunks)
        several = where((self.chunk_counts > 1) & (self.states == Annotation.COMPLETE))
        starts = self.first_chunks.take(several)
        spans = map(
            slice, starts.tolist(), (starts + self.chunk_counts.take(several)).tolist(), strict=True
        )
        name = labels.values.__getitem__
        joined[several] = labels.numbers(
            ["~".join(map(name, relations[span].tolist())) for span in spans]
        )
        return joined

    @cached_property
    def _owners(self) -> Ints:
        """For each chunk, its word; for a terminator or an omitted word, the word beside it."""
        morphology = self.morphology
        words = where(self._word_states == Annotation.COMPLETE)
        utterances = morphology.utterances.take(words)
        owners = np.zeros(len(morphology.heads), np.intp)
        owners[morphology.chunk_starts.take(utterances[::-1])] = words[::-1]
        owners[morphology.first_chunks.take(words)] = words
        return np.maximum.accumulate(owners)

    def head_words(self, chunks: Ints) -> Ints:
        """The word that each chunk's head belongs to, or -1 at a root."""
        heads = self.morphology.heads.take(chunks)
        return np.where(heads == _ROOT, _ROOT, self._owners.take(heads))

    def head_places(self, chunks: Ints) -> HeadPlaces:
        morphology = self.morphology
        words = self.head_words(chunks)
        items = of_tokens(morphology.items, words)
        from_first = morphology.heads.take(chunks) - of_tokens(
            morphology.first_chunks, words, _ROOT
        )
        past_last = from_first - look_up(self.tagset.chunk_counts, items)
        in_word = (from_first >= 0) & (past_last < 0)
        outside = np.where(from_first < 0, from_first - _APART, past_last + _APART)
        offsets = np.where(in_word, from_first - look_up(self.tagset.hosts, items), outside)
        column_of_word = np.full(len(morphology.positions) + 1, OUT_OF_SCOPE)
        column_of_word[self.words] = np.arange(len(self.words))
        column_of_word[_ROOT] = _ROOT
        return HeadPlaces(column_of_word.take(words), offsets, in_word)
