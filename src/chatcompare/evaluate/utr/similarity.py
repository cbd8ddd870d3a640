"""Finds the words that are alike by Jaro-Winkler, scoring no pair of distinct words twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.process import cdist, cpdist

from chatcompare.arrays import Bools, Ints, Numbering, where
from chatcompare.evaluate.utr.jaro_winkler import (
    BOOSTED_ABOVE,
    MOST_BOOSTED,
    estimate,
    in_doubt,
    similarity,
)

_WORDS_PER_BLOCK = 128
_CHARACTER_CLASSES = 32
# Scoring a whole block is about ten times cheaper, pair for pair, than scoring chosen pairs.
_DENSE_SHARE = 0.1
# Keeps rounding in a short cut from losing a pair that is exactly at the threshold.
_MARGIN = 1e-4


@dataclass(frozen=True)
class _Vocabulary:
    """Distinct words, with what it takes to rule a pair out without scoring it."""

    words: NDArray[np.object_]
    initials: Ints
    inverse_lengths: NDArray[np.float32]
    # The product of two profiles is no less than the number of characters that the words share.
    profiles: NDArray[np.float32]

    @classmethod
    def of(cls, words: list[str]) -> Self:
        lengths = np.array([len(word) for word in words])
        codes = np.frombuffer("".join(words).encode("utf-32-le"), "<u4")
        counts = np.zeros((len(words), _CHARACTER_CLASSES), np.float32)
        np.add.at(counts, (np.arange(len(words)).repeat(lengths), codes % _CHARACTER_CLASSES), 1)
        present = np.minimum(counts, 1)
        return cls(
            np.array(words, object),
            codes[lengths.cumsum() - lengths],
            (1 / lengths).astype(np.float32),
            np.hstack([present, counts - present]),
        )

    def __getitem__(self, chosen: Ints | slice) -> _Vocabulary:
        return _Vocabulary(**{name: column[chosen] for name, column in vars(self).items()})


def similar_rows(
    chat: Sequence[str], asr: Sequence[str], threshold: float, assured: int
) -> list[int]:
    """For each ASR word, the CHAT words that match it, as bits.

    An alignment with `assured` matches is known to exist. A pair so far from the diagonal that
    reaching it skips more words than that alignment does is in no best one, and may be left out.
    """
    numbering = Numbering[str]()
    chat_numbers = np.array([numbering.number(word) for word in chat])
    chat_words = _Vocabulary.of(numbering.values)
    last = {word: place for place, word in enumerate(asr)}
    first = {word: place for place, word in reversed(list(enumerate(asr)))}
    asr_words = _Vocabulary.of(list(last))

    rows = {}
    for start in range(0, len(last), _WORDS_PER_BLOCK):
        block = asr_words[start : start + _WORDS_PER_BLOCK]
        left = max(0, min(first[word] for word in block.words) - (len(asr) - assured))
        right = max(last[word] for word in block.words) + (len(chat) - assured) + 1
        nearby, columns = np.unique(chat_numbers[left:right], return_inverse=True)
        alike = _alike(block, chat_words[nearby], threshold).take(columns, axis=1)
        packed = np.packbits(alike, axis=1, bitorder="little")
        for word, bits in zip(block.words, packed, strict=True):
            rows[word] = int.from_bytes(bits.tobytes(), "little") << left
    return [rows[word] for word in asr]


def _alike(rows: _Vocabulary, columns: _Vocabulary, threshold: float) -> Bools:
    alike = _candidates(rows, columns, threshold)
    row, column = np.divmod(where(alike.ravel()), len(columns.words))
    if len(row) > _DENSE_SHARE * alike.size:
        least = threshold if threshold > MOST_BOOSTED + _MARGIN else min(threshold, BOOSTED_ABOVE)
        cutoff = max(0, least - _MARGIN)
        block = cdist(
            rows.words, columns.words, scorer=estimate, score_cutoff=cutoff, dtype=np.float64
        )
        scores = block[row, column]
    else:
        scores = cpdist(rows.words[row], columns.words[column], scorer=estimate, dtype=np.float64)
    for each in where(in_doubt(scores, threshold)).tolist():
        scores[each] = similarity(rows.words[row[each]], columns.words[column[each]])
    alike[row, column] = scores >= threshold
    return alike


def _candidates(rows: _Vocabulary, columns: _Vocabulary, threshold: float) -> Bools:
    """The pairs that share enough characters to have a chance.

    With `s` characters in common, Jaro is at most `(s / len(a) + s / len(b) + 1) / 3`. A common
    prefix lifts a value above 0.7 by at most 0.4 of the way to 1.
    """
    shares = rows.profiles @ columns.profiles.T
    shares *= rows.inverse_lengths[:, None] + columns.inverse_lengths
    least_with_prefix = min(threshold, max(0.7, (threshold - 0.4) / 0.6))
    candidates: Bools = rows.initials[:, None] == columns.initials
    candidates &= shares >= 3 * least_with_prefix - 1 - _MARGIN
    candidates |= shares >= 3 * threshold - 1 - _MARGIN
    return candidates
