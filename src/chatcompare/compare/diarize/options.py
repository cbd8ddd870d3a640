"""The options of `diarize`."""

from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from chatcompare.compare.options import Flag, Options

Milliseconds = Annotated[StrictInt, Flag(metavar="MS")]


class DiarizeOptions(Options):
    collar_ms: Milliseconds = Field(
        0, ge=0, le=10**9, description="Leave this much unscored on each side of a left boundary"
    )
    skip_overlap: StrictBool = Field(
        False, description="Leave out the time in which left speakers overlap"
    )
    review_threshold_ms: Milliseconds = Field(
        250, ge=0, le=10**9, description="The evidence shows every longer error"
    )
