"""What the reader says about a file: refusals and counted warnings."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from chatcompare.errors import InputError

if TYPE_CHECKING:
    from chatcompare.arrays import Ints

LINES_KEPT = 5
FAULTS_KEPT = 20
_QUOTED_CHARACTERS = 40
# Where files are read together, a line number has its file's index above these bits.
LINE_BITS = 32
_LINE_MASK = (1 << LINE_BITS) - 1

MISSING_END = "missing_end"
WARNINGS = {
    MISSING_END: "there is no @End, so the file may be cut short",
    "indented_tier": "an indented tier was read as a tier",
    "unknown_code": "an unknown or empty bracket code has no effect",
    "stranded_code": "a code or marker with no word before it has no effect",
    "unmatched_mark": 'a straight " or an unmatched bracket was dropped',
    "stray_punctuation": "stray punctuation is not a word",
    "words_after_terminator": "words after a terminator were read as words",
    "malformed_bullet": "a malformed time bullet was not used",
    "orphan_tier": "a dependent tier that follows no utterance was not used",
    "repeated_tier": "a dependent tier is repeated, so neither copy was used",
    "mor_malformed": "a tagged item cannot be read, so its tier was not used",
    "mor_misaligned": "a tagging tier does not have one item for each word, so it was not used",
    "gra_unusable": "a dependency tier is malformed or does not fit its tags, so it was not used",
    "wor_unusable": "%wor does not fit the main tier, so its times were not used",
}


class Fault(NamedTuple):
    line: int
    cause: str


class ChatError(InputError):
    """The words of a file, or their speakers, cannot be known.

    `line` and `cause` are those of the first of its `faults`.
    """

    def __init__(self, line: int, cause: str, file: str = "", more: Iterable[Fault] = ()) -> None:
        self.faults = [Fault(line, cause), *more]
        super().__init__(line, cause, file, self.faults[1:])
        self.line = line
        self.cause = cause
        self.file = file

    def __str__(self) -> str:
        place = f"{self.file}:" if self.file else "line "
        return "\n".join(f"{place}{line}: {cause}" for line, cause in self.faults)


def refuse(faults: Iterable[Fault]) -> None:
    """Raise a `ChatError` for the first few lines that have a fault, if any has."""
    by_line: dict[int, Fault] = {}
    for fault in faults:
        by_line.setdefault(fault.line, fault)
    if by_line:
        first, *more = sorted(by_line.values())[:FAULTS_KEPT]
        raise ChatError(*first, more=more)


def quoted(text: str) -> str:
    """The start of a user's text as an editor shows it, safe to print on a terminal."""
    shown = " ".join(text.split())[:_QUOTED_CHARACTERS].replace("\x15", "•")
    return '"' + "".join(each for each in shown if each.isprintable()) + '"'


class CountedWarning(Struct):
    kind: str
    count: int
    lines: list[int]

    def describe(self, file: str) -> str:
        times = f" ({self.count} times)" if self.count > 1 else ""
        return f"{file}:{self.lines[0]}: {WARNINGS[self.kind]}{times}"


def line_in_file(lines: Ints) -> Ints:
    return lines & _LINE_MASK


class Warnings:
    """The lines at which each kind of slip was met, in each file."""

    def __init__(self) -> None:
        self._by_file: dict[int, dict[str, list[int]]] = {}

    def add(self, kind: str, lines: Iterable[int]) -> None:
        for line in lines:
            of_file = self._by_file.setdefault(line >> LINE_BITS, {})
            of_file.setdefault(kind, []).append(line & _LINE_MASK)

    def counted(self, file: int = 0) -> list[CountedWarning]:
        return [
            CountedWarning(kind, len(lines), sorted(set(lines))[:LINES_KEPT])
            for kind, lines in sorted(self._by_file.get(file, {}).items())
        ]
