"""Plans the replay of a debug folder, and writes its run folder."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from chatcompare.errors import BAD_INPUT, CHECK_FAILED, InputError
from chatcompare.files import printable, write_bytes
from chatcompare.pipeline.model import Item, Run
from chatcompare.pipeline.replay.discovery import Recording, find_recordings
from chatcompare.pipeline.replay.tasks import Replayed, ReplayTask, summary_columns
from chatcompare.runs.identity import identity
from chatcompare.runs.listing import Listing
from chatcompare.runs.outcome import Findings
from chatcompare.runs.store import Record
from chatcompare.schemas import Cell, Schema
from chatcompare.version import BUILD, report_code_digest, result_code_digest

_EXIT_CODES = {"different": CHECK_FAILED} | dict.fromkeys(
    ("refused", "incomplete", "ambiguous"), BAD_INPUT
)


@dataclass(frozen=True)
class ReplayReport:
    recordings: list[Recording]
    columns: Schema

    def write(self, run: Run, records: Iterator[Record], folder: str) -> Findings:
        from chatcompare.report.headline import some
        from chatcompare.table_files import write_csv

        rows: list[dict[str, Cell]] = []
        outcomes: Counter[str] = Counter()
        problems, warnings = [], []
        for recording in self.recordings:
            replayed, report = Replayed(recording.outcome, recording.problem), None
            if recording.sources:
                replayed = msgspec.msgpack.decode(next(records), type=Replayed)
                if replayed.report is not None:
                    report = f"reports/{recording.stem}_{recording.naming.name}_replay.json"
                    os.makedirs(os.path.dirname(f"{folder}/{report}"), exist_ok=True)
                    write_bytes(f"{folder}/{report}", replayed.report)
            outcomes[replayed.outcome] += 1
            if replayed.outcome in _EXIT_CODES:
                problems.append(f"{replayed.outcome}: {replayed.detail}")
            elif replayed.detail:
                warnings.append(f"warning: {replayed.detail}")
            rows.append(
                {
                    "recording": recording.stem,
                    "pass": recording.naming.name,
                    "outcome": replayed.outcome,
                    **replayed.figures,
                    "report": report,
                    "detail": replayed.detail,
                }
            )
        write_csv(f"{folder}/summary.csv", summary_columns(self.columns), rows)
        return Findings(
            [", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))],
            [
                *some(warnings, "warnings", "summary.csv"),
                *some(problems, "problems", "summary.csv"),
            ],
            {
                "refused": sum(
                    count
                    for outcome, count in outcomes.items()
                    if _EXIT_CODES.get(outcome) == BAD_INPUT
                )
            },
            max(_EXIT_CODES.get(outcome, 0) for outcome in outcomes),
        )


@dataclass(frozen=True)
class ReplayPlanner:
    kind: str
    folder: str
    tasks: list[ReplayTask]

    def plan(self, listings: list[Listing]) -> list[Run]:
        found = [
            (each, task)
            for task in self.tasks
            for each in find_recordings(listings[0].sources, task.naming)
        ]
        if not found:
            names = " or ".join(f"STEM{task.naming.sidecar}" for task in self.tasks)
            raise InputError(
                f"{printable(self.folder)} holds nothing to replay: no file is named {names}"
            )
        found.sort(key=lambda each: each[0].stem)
        # A report names its files and the build, so these are part of its identity.
        versions = (self.kind, result_code_digest(), BUILD)
        options = {task.naming.name: identity(task) for task in self.tasks}
        items = [
            Item(
                identity(
                    (
                        versions,
                        options[task.naming.name],
                        [(s.name, s.blake3 or s.error) for s in each.sources],
                    )
                ),
                each.sources,
                task,
            )
            for each, task in found
            if each.sources
        ]
        problems = [
            (each.stem, each.naming.name, each.problem) for each, _ in found if each.problem
        ]
        run_id = identity((versions, report_code_digest(), [item.id for item in items], problems))
        report = ReplayReport([each for each, _ in found], self.tasks[0].columns)
        return [Run(self.kind, self.kind.replace("_", "-"), run_id, items, report)]
