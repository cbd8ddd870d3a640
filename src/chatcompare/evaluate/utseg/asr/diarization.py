"""Gives words the speakers of a separate diarizer's turns."""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Self

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from chatcompare.evaluate.artifacts import Artifact
from chatcompare.evaluate.utseg.asr.timed import LATEST_MS, Word
from chatcompare.evaluate.utseg.evidence import Record, Unsigned
from chatcompare.validation import validate_json

_Time = Annotated[Unsigned, Field(le=LATEST_MS)]


class _Turn(Record):
    model_config = ConfigDict(extra="forbid")

    track: str
    start_ms: _Time
    end_ms: _Time

    @model_validator(mode="after")
    def _is_a_span(self) -> Self:
        if self.end_ms < self.start_ms:
            raise ValueError("the turn ends before it starts")
        return self


class _TurnsFile(Record):
    model_config = ConfigDict(extra="forbid")

    source: str | None = None
    turns: list[_Turn]


class Diarization:
    def __init__(self, artifact: Artifact) -> None:
        turns = validate_json(_TurnsFile, artifact.data, artifact.path).turns
        numbers = {track: n for n, track in enumerate(sorted({turn.track for turn in turns}))}
        self._speakers = np.array([numbers[turn.track] for turn in turns], np.intp)
        self._starts = np.array([turn.start_ms for turn in turns], np.int64)
        self._ends = np.array([turn.end_ms for turn in turns], np.int64)

    def cut(self, speaker: int, words: list[Word]) -> Iterator[tuple[int, list[Word]]]:
        """A chunk's pieces, each with its speaker. With no turns, the chunk as it is."""
        if not len(self._speakers):
            yield speaker, words
            return
        own = list(map(self._speaker_of, words))
        current = next((each for each in own if each is not None), 0)
        speakers = [current := current if each is None else each for each in own]
        for number, piece in groupby(zip(speakers, words, strict=True), lambda pair: pair[0]):
            yield number, [word for _, word in piece]

    def _speaker_of(self, word: Word) -> int | None:
        if word.bullet is None or not 0 <= word.bullet.start_ms < word.bullet.end_ms:
            return None
        start, end = word.bullet
        # Where negative, it is the gap between the word and the turn.
        overlaps = np.minimum(self._ends, end) - np.maximum(self._starts, start)
        # `argmax` takes the first of equals: the earlier turn, or the lower number.
        if overlaps[nearest := overlaps.argmax()] <= 0:
            return int(self._speakers[nearest])
        return int(np.bincount(self._speakers, overlaps.clip(0)).argmax())
