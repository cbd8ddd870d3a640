"""The JSON files that the workflow's jobs pass to one another, in an entry's work folder."""

import json
import os
from contextlib import suppress
from glob import glob
from typing import Any

import msgspec
from msgspec import Struct

from chatcompare.files import read_bytes, replace_file
from chatcompare.runs.batching import Sizing

# Relative, as Snakemake would read braces in the working directory's name as wildcards.
WORK = ".snakemake/chatcompare"
FAILURE = ".failure"  # Added to the name of a job's output until the job succeeds.
PARENT_VARIABLE = "CHATCOMPARE_SNAKEMAKE_PID"  # In the environment of a local job.


class Entry(Struct):
    """One entry of the config: what the rules must know, and the settings that load its job."""

    target: str
    place: str  # Where the user gave it, for messages.
    settings: dict[str, Any]
    output: str
    roots: int = 0
    latest: dict[str, str] = {}  # The kind of run that each folder of `latest/` shows.
    results: list[str] = []
    awaited: list[str] = []  # Files that other rules make first.
    name: str = ""  # Of a comparison.
    key: str = ""  # Names its work folder, and is the `job` wildcard.
    program: str = ""  # Changes with the installed code.

    def path(self, name: str) -> str:
        return f"{WORK}/{self.key}/{name}"

    def has_awaited(self) -> bool:
        return all(map(os.path.exists, self.awaited))

    def waiting(self, result: str) -> str:
        """Where a result that is in no run folder waits to be published."""
        return self.path(f"result-{self.results.index(result)}")

    def remove(self, *patterns: str) -> None:
        for path in (path for pattern in patterns for path in glob(self.path(pattern))):
            with suppress(FileNotFoundError):
                os.unlink(path)


class Stamp[Value](Struct):
    """`job.json` holds the entry, and `root-N.stamp` the root, if that is known yet."""

    value: Value
    written_ns: int  # Snakemake skips a job whose input has the bytes that it had before.


class Batching(Struct):
    recompute: bool
    sizing: Sizing
    unbatched_seconds: float = 0  # An edit of less work is left to the job that aggregates.


class Plan(Struct):
    listings: list[str]
    batching: Batching
    written_ns: int
    conversions: list[str] = []  # Batches. If there are any, `plan-converted.json` has the rest.
    run_ids: list[str] = []
    missing: list[str] = []  # The ids of the items to compute.
    batches: list[str] = []


class Summary(Struct):
    """How an entry turned out."""

    text: str
    exit_code: int = 0
    results: list[str] = []  # Paths, for standard output.
    text_on_rerun: str = ""
    run_ids: dict[str, str] = {}  # By kind.
    other_files: list[str] = []  # In the output, but in no run folder.


def save(path: str, value: object) -> None:
    """The standard library's JSON, as it can carry a file name that is not UTF-8."""
    replace_file(path, json.dumps(msgspec.to_builtins(value, enc_hook=str)).encode())


def load[Value](path: str, kind: type[Value]) -> Value:
    return msgspec.convert(json.loads(read_bytes(path)), kind)


def load_or_none[Value](path: str, kind: type[Value]) -> Value | None:
    try:
        return load(path, kind)
    except OSError, ValueError, msgspec.ValidationError:
        return None
