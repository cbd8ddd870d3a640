"""The formats, in the order in which a side's format is chosen. Importing this is cheap."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from chatcompare.errors import InputError

FormatName = Literal[
    "chat", "whisper", "textgrid", "elan", "nlp", "ctm", "stm", "subtitles", "rttm", "text"
]


class Format(NamedTuple):
    name: FormatName  # Also the name of the module that reads it.
    title: str
    suffixes: tuple[str, ...]
    has_tiers: bool = False
    has_many_recordings: bool = False
    # Whether a recording with no words leaves no trace in the file.
    omits_empty_recordings: bool = False

    def fits(self, name: str) -> bool:
        return name.lower().endswith(self.suffixes)


CHAT = Format("chat", "CHAT", (".cha",))
FORMATS: dict[str, Format] = {
    each.name: each
    for each in (
        CHAT,
        Format("whisper", "Whisper JSON", (".json",)),
        Format("textgrid", "TextGrid", (".textgrid",), has_tiers=True),
        Format("elan", "ELAN", (".eaf",), has_tiers=True),
        Format("nlp", "NLP", (".nlp",)),
        Format("ctm", "CTM", (".ctm",), has_many_recordings=True, omits_empty_recordings=True),
        Format("stm", "STM", (".stm",), has_many_recordings=True),
        Format("subtitles", "subtitles", (".srt", ".vtt")),
        Format("rttm", "RTTM", (".rttm",), has_many_recordings=True, omits_empty_recordings=True),
        Format("text", "plain text", (".txt",)),
    )
}


def choose_format(names: Collection[str], candidates: Sequence[Format], place: str) -> Format:
    """The first of the candidates that any of these files has. `place` names their folder."""
    for candidate in candidates:
        if any(map(candidate.fits, names)):
            return candidate
    listed = ", ".join(f"{each.name} ({', '.join(each.suffixes)})" for each in candidates)
    wanted = "a known format; the formats are" if candidates[1:] else "the format"
    raise InputError(f"{place}: no file has {wanted} {listed}")
