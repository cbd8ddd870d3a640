"""Compares the recomputed document with the retained one, and reports the outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any

from chatcompare.chat.bullets import DELIMITER
from chatcompare.chat.document import Document, Entry, Utterance
from chatcompare.chat.writer import write_entry
from chatcompare.evaluate.artifacts import Artifact, encode_report
from chatcompare.evaluate.utseg.binding import first_unequal
from chatcompare.evaluate.utseg.comments import without_generated_comments
from chatcompare.evaluate.utseg.evidence import Evidence
from chatcompare.version import BUILD

REPORT_SCHEMA_VERSION = 1


@dataclass(frozen=True)
class Replay:
    """A replay that was not refused.

    A *line* is a header, or an utterance with its tiers. Generated comments are not counted.
    """

    report: bytes = field(repr=False)
    language: str
    bound_items: int
    utterances: int  # In the recomputed document.
    recomputed_lines: int
    retained_lines: int
    first_difference: int | None  # The index of a line.
    difference: str  # Empty if reproduced. Its first line stands alone; the rest shows both sides.
    assumed_compounds: tuple[tuple[str, str], ...]
    warnings: tuple[str, ...]

    @property
    def reproduced(self) -> bool:
        return self.first_difference is None


class Comparison:
    def __init__(
        self, recomputed: Document, input_name: str, retained: Document, output_chat: Artifact
    ) -> None:
        self.output_chat = output_chat
        self.recomputed = without_generated_comments(recomputed, input_name)
        self.retained = without_generated_comments(retained, output_chat.path)
        self.first_difference = first_unequal(self.recomputed.lines, self.retained.lines)

    def first_differing_utterance(self) -> int | None:
        """How many utterances agree, if the first difference involves one."""
        if not any(isinstance(line, Utterance) for line in self._differing_lines()):
            return None
        return _count_utterances(self.recomputed.lines[: self.first_difference])

    def conclude(
        self,
        pass_report: dict[str, Any],
        evidence_file: Artifact,
        evidence: Evidence,
        warnings: Sequence[str],
        assumed_compounds: Sequence[tuple[str, str]] = (),
    ) -> Replay:
        report = {
            "schema_version": REPORT_SCHEMA_VERSION,
            "build": BUILD,
            "pass": pass_report,
            "evidence": evidence_file.identity(),
            "retained_output": self.output_chat.identity(),
            "language": evidence.language,
            "bound_items": len(evidence.items),
            "set_aside": {
                "recomputed": self.recomputed.set_aside,
                "retained": self.retained.set_aside,
            },
            "outcome": self._outcome(),
        }
        # Without these, the report has exactly the keys of batchalign3's.
        if assumed_compounds:
            report["assumed_compounds"] = assumed_compounds
        if warnings:
            report["warnings"] = warnings
        return Replay(
            report=encode_report(report),
            language=evidence.language,
            bound_items=len(evidence.items),
            utterances=_count_utterances(self.recomputed.lines),
            recomputed_lines=len(self.recomputed.lines),
            retained_lines=len(self.retained.lines),
            first_difference=self.first_difference,
            difference="" if self.first_difference is None else self._describe(),
            assumed_compounds=tuple(assumed_compounds),
            warnings=tuple(warnings),
        )

    def show_both(self) -> str:
        recomputed, retained = self._differing_lines()
        place = f" ({self.output_chat.path}:{retained.line})" if retained else ""
        return f"recomputed:\n{_shown(recomputed)}\nretained{place}:\n{_shown(retained)}"

    def _differing_lines(self) -> list[Entry | None]:
        at = self.first_difference
        sides = (self.recomputed.lines, self.retained.lines)
        return [lines[at] if at is not None and at < len(lines) else None for lines in sides]

    def _outcome(self) -> dict[str, Any]:
        if self.first_difference is None:
            return {"kind": "reproduced"}
        at_line = {"kind": "line", "index": self.first_difference}
        return {
            "kind": "differing",
            "recomputed_lines": len(self.recomputed.lines),
            "retained_lines": len(self.retained.lines),
            "first_difference": at_line if all(self._differing_lines()) else {"kind": "length"},
        }

    def _describe(self) -> str:
        return (
            f"{self.output_chat.path}: not reproduced: {len(self.recomputed.lines)} lines "
            f"recomputed and {len(self.retained.lines)} retained, first differing at index "
            f"{self.first_difference}\n{self.show_both()}"
        )


def _count_utterances(lines: list[Entry]) -> int:
    return sum(isinstance(line, Utterance) for line in lines)


def _shown(line: Entry | None) -> str:
    text = write_entry(line).replace(DELIMITER, "•") if line else "(the document has ended)"
    return indent(text, "    ")
