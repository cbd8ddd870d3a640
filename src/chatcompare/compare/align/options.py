"""The options of `align`."""

from typing import Annotated

from pydantic import Field, StrictInt

from chatcompare.compare.options import Flag, Options


class AlignOptions(Options):
    review_threshold_ms: Annotated[StrictInt, Flag(metavar="MS")] = Field(
        100, ge=0, le=10**9, description="The evidence shows every larger shift"
    )
