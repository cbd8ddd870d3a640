"""Everything besides the two files that can change a pair's result."""

from typing import Literal

from msgspec import Struct

Domain = Literal["mor", "spoken"]
Unit = Literal["auto", "word", "character"]
Normalization = Literal["fillers", "contractions", "colloquial", "compounds"]
SpeakerMap = tuple[tuple[str, str], ...]

DEFAULT_REVIEW_THRESHOLD_MS = 100


class Scoring(Struct, frozen=True):
    """How transcription turns words into the units that it counts. Words here are folded."""

    words: Domain = "mor"
    unit: Unit = "auto"
    normalize: tuple[Normalization, ...] = ()
    equivalences: tuple[tuple[str, tuple[str, ...]], ...] = ()
    exclusion_tokens: tuple[str, ...] = ()


class Options(Struct, frozen=True):
    speaker_map: SpeakerMap = ()  # Empty: infer one.
    skip_absent_speakers: bool = False  # A run-wide map may name speakers of other pairs.
    scoring: Scoring = Scoring()
    review_threshold_ms: int = DEFAULT_REVIEW_THRESHOLD_MS
