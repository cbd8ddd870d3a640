"""The settings that decide what counts as the same words."""

from typing import Literal, NamedTuple

Domain = Literal["either", "spoken", "mor"]
Unit = Literal["auto", "word", "character"]
Normalization = Literal["fillers", "contractions", "colloquial", "compounds", "spelling", "width"]


class Scoring(NamedTuple):
    """Words here are folded."""

    words: Domain = "either"
    unit: Unit = "auto"
    normalize: tuple[Normalization, ...] = ()
    equivalences: tuple[tuple[str, tuple[str, ...]], ...] = ()
    exclusion_tokens: tuple[str, ...] = ()
