"""Runs one command as a whole process, and refuses to time one that did not do its work."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

_LAUNCHER = Path(__file__).with_name("launcher.py")
_TALLY = re.compile(r"([\d,]+) computed, ([\d,]+) reused(?:, ([\d,]+) unpairable)?")


class RunFailed(Exception):
    """A run that gives no figure."""


@dataclass(frozen=True)
class Command:
    """A command line with `{fields}`, and the signs that it did its work."""

    line: str
    tallies: int = 0  # how many `N computed, N reused` lines it prints
    produces: str = ""  # a pattern of files under `{output}`
    prints: str = ""  # a regular expression, with fields


@dataclass(frozen=True)
class Costs:
    wall_s: float
    cpu_s: float
    peak_mb: float  # of the largest process
    read_mb: float
    disk_mb: float
    snakemake_jobs: int


def run(command: Command, fields: Mapping[str, object], folder: Path) -> Costs:
    """Run in `folder`, on `{cores}` cores, expecting `{computed}` and `{reused}` work items."""
    arguments = [part.format_map(fields) for part in shlex.split(command.line)]
    if (usable := len(os.sched_getaffinity(0))) < int(str(fields["cores"])):
        raise RunFailed(f"it needs {fields['cores']} cores and has {usable}")
    result = folder / "costs.json"
    launcher = [sys.executable, "-IS", str(_LAUNCHER), str(result), str(fields["cores"])]
    done = subprocess.run(
        [*launcher, *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    printed, output = done.stdout + done.stderr, Path(str(fields["output"]))
    fault = (
        f"exit {done.returncode}" if done.returncode else _fault(command, fields, printed, output)
    )
    if fault:
        raise RunFailed(f"{fault}\n$ {shlex.join(arguments)}\n{printed[-1500:]}")
    jobs = done.stderr.count("Finished jobid")
    return Costs(**json.loads(result.read_text()), disk_mb=_disk_mb(output), snakemake_jobs=jobs)


def _fault(command: Command, fields: Mapping[str, object], printed: str, output: Path) -> str:
    due = [[fields["computed"], fields["reused"], 0]] * command.tallies
    tallies = [[int(n.replace(",", "") or 0) for n in each] for each in _TALLY.findall(printed)]
    if due and tallies != due:
        return f"computed, reused and unpairable are {tallies}, not {due}"
    if not re.search(pattern := command.prints.format_map(fields), printed):
        return f"it did not print {pattern}"
    if command.produces and not any(file.stat().st_size for file in output.glob(command.produces)):
        return f"it wrote no {command.produces}"
    return ""


def _disk_mb(folder: Path) -> float:
    """A file with several names counts once."""
    blocks = {(stat := path.lstat()).st_ino: stat.st_blocks for path in folder.rglob("*")}
    return sum(blocks.values()) * 512 / 1e6
