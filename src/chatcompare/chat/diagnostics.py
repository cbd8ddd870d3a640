"""What the reader says about a file: refusals and counted warnings."""

from collections.abc import Iterable

from msgspec import Struct

from chatcompare.errors import InputError

LINES_KEPT = 5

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
    "mor_malformed": "a %mor item cannot be read, so the tier was not used",
    "mor_misaligned": "%mor does not have one item for each word, so it was not used",
    "gra_unusable": "%gra is malformed or does not fit %mor, so it was not used",
    "wor_unusable": "%wor does not fit the main tier, so its times were not used",
}


class ChatError(InputError):
    """The words of a file, or their speakers, cannot be known."""

    def __init__(self, line: int, cause: str, file: str = "") -> None:
        super().__init__(line, cause, file)
        self.line = line
        self.cause = cause
        self.file = file

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file else f"line {self.line}"
        return f"{place}: {self.cause}"


class CountedWarning(Struct):
    kind: str
    count: int
    lines: list[int]

    def describe(self, file: str) -> str:
        times = f" ({self.count} times)" if self.count > 1 else ""
        return f"{file}:{self.lines[0]}: {WARNINGS[self.kind]}{times}"


class Warnings:
    """The lines at which each kind of slip was met."""

    def __init__(self) -> None:
        self.lines: dict[str, list[int]] = {}

    def add(self, kind: str, lines: Iterable[int]) -> None:
        for line in lines:
            self.lines.setdefault(kind, []).append(line)

    def counted(self) -> list[CountedWarning]:
        return [
            CountedWarning(kind, len(lines), sorted(set(lines))[:LINES_KEPT])
            for kind, lines in sorted(self.lines.items())
        ]
