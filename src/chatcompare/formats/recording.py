"""What every format's reader is given, and what it gives."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from chatcompare.arrays import Ints
from chatcompare.errors import InputError
from chatcompare.limits import MAX_ITEMS

UNTIMED = -1
# Over a year. A larger time is a slip, such as a date or samples in place of seconds.
MAX_SECONDS = 10**8
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+m")  # In output that was saved from a terminal.


class FormatError(InputError):
    """A file is not of its format. Its `line` is 0 where the cause names the place."""

    def __init__(self, name: str, line: int, cause: str) -> None:
        super().__init__(f"{name}:{line}: {cause}" if line else f"{name}: {cause}")
        self.line = line
        self.cause = cause


@dataclass(frozen=True)
class SourceFile:
    name: str  # For messages.
    path: str
    data: bytes
    tiers: Sequence[str] = ()  # Those that the user chose.

    def text(self) -> str:
        """With LF line ends."""
        try:
            text = self.data.decode().removeprefix("\ufeff")
            fault = self.data.find(b"\0")
        except UnicodeDecodeError as error:
            fault = error.start
        if fault >= 0:
            line = self.data.count(b"\n", 0, fault) + 1
            raise self.error(line, "the file is not UTF-8 text; save it as UTF-8")
        if "\x1b" in text:
            text = _COLOUR_CODE.sub("", text)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if len(text) > MAX_ITEMS and text.count("\n") > MAX_ITEMS:
            raise self.error(None, f"it has more lines than the limit of {MAX_ITEMS:,}")
        return text

    def error(self, line: int | None, cause: str) -> FormatError:
        return FormatError(self.name, line or 0, cause)


class OptionalWord(NamedTuple):
    """A word that the other side may leave out at no cost."""

    text: str


class Untranscribed:
    """Speech whose words are not given."""


UNTRANSCRIBED = Untranscribed()
# Plain text as the source has it, punctuation included, or something that its format marks.
Token = str | OptionalWord | Untranscribed


class Segment(NamedTuple):
    """A run of tokens by one speaker."""

    speaker: str
    size: int
    start_ms: int = UNTIMED
    end_ms: int = UNTIMED
    is_utterance: bool = True  # If not, it is cut into utterances at sentence ends and pauses.


class Turns(NamedTuple):
    """Who spoke when, with no words. Speakers' names only tell them apart."""

    speakers: list[str]
    times: Ints  # A row of start and end for each turn, in milliseconds.


@dataclass
class Recording:
    tokens: list[Token] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    times: Ints | None = None  # A row of start and end for each token, in milliseconds.
    language: str = ""
    # Whether its speakers are listed one after another, so that utterances need sorting by time.
    needs_sorting: bool = False
    turns: Turns | None = None  # In place of tokens and segments, in order of time.
    warnings: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.turns.speakers if self.turns else self.tokens)

    def add_utterance(
        self, speaker: str, tokens: Sequence[Token], start_ms: int = UNTIMED, end_ms: int = UNTIMED
    ) -> None:
        self.tokens += tokens
        self.segments.append(Segment(speaker, len(tokens), start_ms, end_ms))


# By id. A format that holds one recording in a file uses `WHOLE_FILE`.
Recordings = dict[str, Recording]
WHOLE_FILE = ""
Reader = Callable[[SourceFile], Recordings]


def speaker_turns(speakers: Iterable[str]) -> list[Segment]:
    """The segments of a list of words, from each word's speaker."""
    return [
        Segment(speaker, len(list(turn)), is_utterance=False) for speaker, turn in groupby(speakers)
    ]


def time_order(starts_ms: Ints) -> Ints:
    """The indices that sort these times. What has no time stays after its predecessor."""
    last_timed = np.maximum.accumulate(np.arange(len(starts_ms)) * (starts_ms != UNTIMED))
    return starts_ms[last_timed].argsort(kind="stable")


def milliseconds(seconds: ArrayLike) -> Ints:
    """NaN is `UNTIMED`."""
    rounded = np.rint(np.asarray(seconds, float) * 1000)
    times: Ints = np.where(np.isnan(rounded), UNTIMED, rounded).astype(np.intp)
    return times
