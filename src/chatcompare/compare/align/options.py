"""The options of `align`."""

from typing import Annotated, Literal

from pydantic import Field, StrictInt

from chatcompare.compare.options import Flag, Options


class AlignOptions(Options):
    words: Literal["identical", "matching"] | None = Field(
        None,
        description="identical refuses a pair whose words differ, and matching compares the equal "
        "ones (default: identical, but matching for a converted file)",
    )
    review_threshold_ms: Annotated[StrictInt, Flag(metavar="MS")] = Field(
        100, ge=0, le=10**9, description="The evidence shows every larger shift"
    )
