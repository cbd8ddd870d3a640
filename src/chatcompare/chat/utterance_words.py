"""A transcript as plain lists of words, for people and for other programs."""

from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, pick, slices
from chatcompare.chat.diagnostics import CountedWarning
from chatcompare.chat.lexemes import Kind
from chatcompare.chat.morphology import Morphology
from chatcompare.chat.timing import WordTimes
from chatcompare.chat.transcript import read_transcript
from chatcompare.files import AnyPath


class UtteranceWords(NamedTuple):
    line: int
    speaker: str
    mor_words: list[str]
    wor_words: list[str]


class TranscriptWords(NamedTuple):
    utterances: list[UtteranceWords]
    warnings: list[CountedWarning]


def read_words(path: AnyPath) -> TranscriptWords:
    """Each utterance's cleaned words in both domains, and the warnings of every mode."""
    transcript = read_transcript(path)
    morphology, times = Morphology(transcript), WordTimes(transcript)
    held = np.array(morphology.held_by_punctuation, np.intp)
    mor = np.sort(
        np.concatenate((morphology.positions, held[transcript.kinds[held] == Kind.STRAY]))
    )

    def by_utterance(positions: Ints) -> list[list[str]]:
        bounds = np.append(positions.searchsorted(transcript.starts), len(positions))
        return slices(transcript.texts_at(positions), bounds)

    speakers = pick(transcript.speakers, transcript.speaker_of)
    words = by_utterance(mor), by_utterance(times.positions)
    utterances = list(map(UtteranceWords, transcript.lines.tolist(), speakers, *words, strict=True))
    return TranscriptWords(utterances, transcript.warnings.counted())
