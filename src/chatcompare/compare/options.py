"""Everything besides the two files that can change a pair's result.

A mode's options are one model, all of which goes into a pair's id. Each field is also a key of
plans, config entries and library calls, and a flag. `Key` and `Flag` override the usual names.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from chatcompare.validation import Identifier, Settings


@dataclass(frozen=True)
class Key:
    """Where a plan has the option, as `name` or `table.name`; None if users cannot give it.

    Without this, a field of `Options` is at the top level, and any other in its mode's table.
    """

    path: str | None


@dataclass(frozen=True)
class Flag:
    """Without this, the flag is the field's name with hyphens."""

    name: str = ""
    metavar: str | None = None


def _one_to_one(speaker_map: dict[str, str]) -> dict[str, str]:
    if not speaker_map:
        raise ValueError("must not be empty; leave it out to have the speakers inferred")
    if len(set(speaker_map.values())) < len(speaker_map):
        raise ValueError("two left speakers map to the same right speaker; it must be one-to-one")
    return dict(sorted(speaker_map.items()))


SpeakerMap = Annotated[dict[Identifier, Identifier], AfterValidator(_one_to_one)]
# A list in which order and repeats mean nothing, and so change no id.
type Unordered[Value: str] = Annotated[
    list[Value], AfterValidator(lambda values: sorted(set(values)))
]


class Options(Settings):
    """Those that every mode has."""

    speaker_map: Annotated[SpeakerMap | None, Flag(metavar="LEFT=RIGHT")] = Field(
        None, description="Pair these speakers instead of inferring"
    )
    speakers: Literal["codes", "infer"] = Field(
        "codes", description="infer pairs speakers by their words even where their codes are equal"
    )
    scope: Literal["all", "shared"] = Field(
        "all",
        description="shared scores only the stretch that both sides cover",
    )
    gems: Annotated[Unordered[Identifier], Flag("--gem", "NAME")] = Field(
        [], description="Score only these gems of the left, and their matches on the right"
    )
    # A run-wide map may name speakers of other pairs.
    skip_absent_speakers: Annotated[bool, Key(None)] = False
