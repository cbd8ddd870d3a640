"""The options of a mode that lines words up by their readings."""

from typing import Annotated

from pydantic import Field

from chatcompare.compare.options import Flag, Key, Options, Unordered
from chatcompare.compare.readings.scoring import Normalization, Unit
from chatcompare.validation import Word, Words


class ReadingOptions(Options):
    unit: Unit = Field("auto", description="What is counted")
    normalize: Unordered[Normalization] = Field([], description="Rules that forgive a spelling")
    equivalences: Annotated[dict[Word, Words], Flag("--equivalence", "WORD=WORDS")] = Field(
        {}, description="A word, and the words that it stands for"
    )
    exclusion_tokens: Annotated[
        Unordered[Word], Key("exclusion_tokens"), Flag("--exclude", "WORD")
    ] = Field([], description="Words that are counted apart and not scored")
