"""The workflow's jobs that have no items to cache."""

import os
from dataclasses import dataclass

from chatcompare.files import printable, replace_file
from chatcompare.pipeline.fixtures.settings import FixtureSettings
from chatcompare.pipeline.workflow.work_files import Message
from chatcompare.runs.manifest import author_manifest
from chatcompare.runs.provenance import Provenance


@dataclass
class ManifestErrand:
    root: str
    output: str
    provenance: Provenance

    def run(self) -> Message:
        author_manifest(self.root, self.output, self.provenance)
        return Message(
            f"manifest {self.provenance.run_id}: {printable(self.output)}", 0, (self.output,)
        )


@dataclass
class FixturesErrand:
    settings: FixtureSettings
    output: str

    def run(self) -> Message:
        from chatcompare.pipeline.fixtures.run import run_fixtures

        run = run_fixtures(self.settings)
        os.makedirs(self.output, exist_ok=True)
        replace_file(os.path.join(self.output, "fixtures.json"), run.json)
        replace_file(os.path.join(self.output, "junit.xml"), run.junit)
        return Message(
            f"{run.text}  Results: {printable(self.output)}", run.exit_code, (self.output,)
        )
