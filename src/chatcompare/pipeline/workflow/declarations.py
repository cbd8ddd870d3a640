"""The paths that the rule files declare."""

import os
import re
from pathlib import PurePosixPath

from snakemake.io import local, report

from chatcompare.pipeline.workflow.work_files import WORK, Entry

# For `snakemake --report`, which embeds each file: none has a row for every token.
_REPORTED = (".html", "pairs.csv", "fixtures.json", "_replay/summary.csv", "_alignment/summary.csv")
# Only names of our own, as Snakemake deletes a file before it runs the rule that matches it.
_IN_SUBFOLDERS = r"(?:pairs|review)/[0-9a-f]+\.json|reports/.+_replay\.json"


def unmoved(path: str) -> str:
    """A path that a module's `prefix` leaves alone, as our jobs must find it by the same name."""
    flagged: str = local(path)
    return flagged


def work(name: str, entry: Entry | None = None) -> str:
    """A file in the work folder of this entry, or of the one that the wildcard `job` names."""
    return unmoved(f"{WORK}/{entry.key if entry else '{job}'}/{name}")


def results(entry: Entry) -> list[str]:
    """A manifest that exists is no output, so nothing of Snakemake's can delete it."""
    if not can_be_named(entry) or (entry.target == "manifests" and os.path.lexists(entry.output)):
        return []
    return [
        report(unmoved(path), category=entry.target, labels={"result": path})
        if path.endswith(_REPORTED)
        else unmoved(path)
        for path in entry.results
    ]


def result_in_a_subfolder(entry: Entry) -> str:
    """With the wildcards `latest` and `name`."""
    folders = "|".join(map(re.escape, entry.latest))
    top = PurePosixPath(entry.output, "latest")
    return unmoved(f"{top}/{{latest,{folders}}}/{{name,{_IN_SUBFOLDERS}}}")


def can_be_named(entry: Entry) -> bool:
    """Snakemake reads braces and angle brackets as its own, and cannot record other bytes."""
    return entry.output.isprintable() and not re.search("[{}<]", entry.output)
