"""How a run turned out."""

from dataclasses import dataclass, field

from chatcompare.files import printable

_NOTES_SHOWN = 10


def shortened(notes: list[str]) -> list[str]:
    more = len(notes) - _NOTES_SHOWN
    return notes[:_NOTES_SHOWN] + [f"note: and {more} more files went to kept/"] * (more > 0)


@dataclass
class Findings:
    """What to tell the user about a run folder, however it came to be there."""

    headline: list[str]
    problems: list[str]
    tallies: dict[str, int]  # Such as how many pairs were unpairable.
    exit_code: int


@dataclass
class Outcome:
    title: str
    folder: str
    computed: int
    reused: int
    findings: Findings
    notes: list[str] = field(default_factory=list)  # On users' files that went to `kept/`.

    @property
    def exit_code(self) -> int:
        return self.findings.exit_code

    def describe(self, *, headline: bool = True) -> str:
        counts = {"computed": self.computed, "reused": self.reused, **self.findings.tallies}
        status = ", ".join(f"{count} {what}" for what, count in counts.items())
        lines = [
            *shortened(self.notes),
            *self.findings.problems,
            f"{self.title}: {status}",
            *(f"  {line}" for line in self.findings.headline if headline),
            f"  Results: {printable(self.folder)}",
        ]
        return "\n".join(lines)
