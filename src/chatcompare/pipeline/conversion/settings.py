"""The keys that say how a side in another format is read."""

from collections.abc import Collection
from typing import Annotated

from pydantic import AfterValidator, Field

from chatcompare.compare.options import Flag
from chatcompare.errors import InputError
from chatcompare.formats.registry import CHAT, FormatName
from chatcompare.pipeline.conversion.cache import Reading
from chatcompare.pipeline.conversion.sources import check_tiers, checked_language, format_of_side
from chatcompare.validation import Settings

Language = Annotated[str, AfterValidator(checked_language)]


class LanguageKey(Settings):
    language: Annotated[Language | None, Flag(metavar="CODE")] = Field(
        None,
        description="The language of sides that are not CHAT (default: theirs, or the other's)",
    )


class FormatKeys(Settings):
    """Of one side."""

    format: Annotated[FormatName | None, Flag()] = Field(
        None, description="The side's format (default: the first of these that it has)"
    )
    tiers: Annotated[list[str], Flag(metavar="NAME")] = Field(
        [], description="The TextGrid or ELAN tiers to read"
    )
    language: Annotated[Language | None, Flag(metavar="CODE")] = Field(
        None, description="The language of this side alone"
    )

    def reading(
        self, path: str, language: str | None, place: str, listed: Collection[str] = ()
    ) -> Reading | None:
        """None for CHAT. `place` names the side's table."""
        format = format_of_side(path, self.format, f"{place}.artifacts", listed)
        check_tiers(self.tiers, format, f"{place}.tiers")
        if format is not CHAT:
            return Reading(format.name, tuple(sorted(set(self.tiers))), self.language or language)
        if self.language:
            raise InputError(f"{place}.language: a CHAT file's language is in its @Languages")
        return None
