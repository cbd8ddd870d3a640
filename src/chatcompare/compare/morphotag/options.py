"""The options of `morphotag`."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from chatcompare.compare.options import Key, Options


def _as_named(tier: object) -> object:
    """`%UMOR` means `umor`."""
    return tier.lower().removeprefix("%") if isinstance(tier, str) else tier


Tags = Annotated[Literal["mor", "umor", "trn", "xmor"] | None, BeforeValidator(_as_named)]
_PURPOSE = "The tier that holds this side's tags (default: umor if a file has it, else mor)"


class MorphotagOptions(Options):
    left_tags: Annotated[Tags, Key("left.tags")] = Field(None, description=_PURPOSE)
    right_tags: Annotated[Tags, Key("right.tags")] = Field(None, description=_PURPOSE)
