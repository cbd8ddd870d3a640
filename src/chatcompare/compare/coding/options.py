"""The options of `coding`."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StrictInt

from chatcompare.compare.options import Flag, Unordered
from chatcompare.compare.readings.options import ReadingOptions


def _tier_name(written: str) -> str:
    """A name may be typed as in a transcript: `%SPA:` means `spa`."""
    name = written.strip().removeprefix("%").removesuffix(":").lower()
    if not re.fullmatch(r"[a-z0-9_-]+", name):
        raise ValueError("must be the name of one dependent tier, such as spa or xgest")
    return name


TierName = Annotated[str, AfterValidator(_tier_name)]


class CodingOptions(ReadingOptions):
    tiers: Annotated[Unordered[TierName], Flag("--tier", "NAME")] = Field(
        [], description="Coding tiers whose codes have no $; the others are found by themselves"
    )
    code_depth: Annotated[StrictInt | None, Flag(metavar="N")] = Field(
        None,
        ge=1,
        le=100,
        description="Compare this many levels of a tier's codes: 1 makes $i:st $i",
    )
    disfluent_words: Literal["optional", "required"] = Field(
        "optional", description="Whether word agreement counts fillers, fragments and retraces"
    )
