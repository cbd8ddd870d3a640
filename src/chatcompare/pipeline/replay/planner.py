"""Plans the replay of a debug folder, and writes its run folder."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from chatcompare.csv_text import Cell, table
from chatcompare.errors import BAD_INPUT, CHECK_FAILED, InputError
from chatcompare.files import printable, write_bytes
from chatcompare.pipeline.model import Item, Run
from chatcompare.pipeline.replay.discovery import Recording, find_recordings
from chatcompare.pipeline.replay.tasks import Replayed, ReplayTask
from chatcompare.report.headline import some
from chatcompare.runs.identity import identity
from chatcompare.runs.listing import Listing
from chatcompare.runs.outcome import Findings
from chatcompare.runs.store import Record
from chatcompare.version import ALGORITHM_VERSIONS, BUILD, REPORT_VERSION

_EXIT_CODES = {"different": CHECK_FAILED} | dict.fromkeys(
    ("refused", "incomplete", "ambiguous"), BAD_INPUT
)


@dataclass(frozen=True)
class ReplayReport:
    recordings: list[Recording]
    columns: tuple[str, ...]

    def write(self, run: Run, records: Iterator[Record], folder: str) -> Findings:
        rows: list[list[Cell]] = []
        outcomes: Counter[str] = Counter()
        problems, warnings = [], []
        for recording in self.recordings:
            replayed, report = Replayed(recording.outcome, recording.problem), None
            if recording.sources:
                record = next(records)
                replayed = msgspec.msgpack.decode(record.summary, type=Replayed)
                if "report" in record.parts:
                    report = f"reports/{recording.stem}_{recording.naming.name}_replay.json"
                    os.makedirs(os.path.dirname(f"{folder}/{report}"), exist_ok=True)
                    write_bytes(f"{folder}/{report}", record.parts["report"].joined())
            outcomes[replayed.outcome] += 1
            if replayed.outcome in _EXIT_CODES:
                problems.append(f"{replayed.outcome}: {replayed.detail}")
            elif replayed.detail:
                warnings.append(f"warning: {replayed.detail}")
            figures = map(replayed.figures.get, self.columns)
            rows.append(
                [
                    recording.stem,
                    recording.naming.name,
                    replayed.outcome,
                    *figures,
                    report,
                    replayed.detail,
                ]
            )
        columns = ("recording", "pass", "outcome", *self.columns, "report", "detail")
        write_bytes(f"{folder}/summary.csv", table(columns, rows))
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
        versions = (self.kind, ALGORITHM_VERSIONS[self.kind], BUILD)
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
        run_id = identity((versions, REPORT_VERSION, [item.id for item in items], problems))
        report = ReplayReport([each for each, _ in found], self.tasks[0].columns)
        return [Run(self.kind, self.kind.replace("_", "-"), run_id, items, report)]
