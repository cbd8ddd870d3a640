"""The JSON files that the workflow's jobs pass to one another, in an entry's work folder."""

import json
from typing import Any

import msgspec
from msgspec import Struct

from chatcompare.files import read_bytes, replace_file

# Relative, as Snakemake would read braces in the working directory's name as wildcards.
WORK = ".snakemake/chatcompare"
FAILURE = ".failure"  # Added to the name of a job's output until the job succeeds.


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
