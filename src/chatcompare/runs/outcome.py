"""How a run turned out."""

from dataclasses import dataclass

from chatcompare.files import printable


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

    @property
    def exit_code(self) -> int:
        return self.findings.exit_code

    def describe(self, *, headline: bool = True) -> str:
        counts = {"computed": self.computed, "reused": self.reused, **self.findings.tallies}
        status = ", ".join(f"{count} {what}" for what, count in counts.items())
        lines = [
            *self.findings.problems,
            f"{self.title}: {status}",
            *(f"  {line}" for line in self.findings.headline if headline),
            f"  Results: {printable(self.folder)}",
        ]
        return "\n".join(lines)
