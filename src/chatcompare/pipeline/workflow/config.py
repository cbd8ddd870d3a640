"""Finds the config, and gives its entries. Every start and every cluster job does this."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import yaml
from blake3 import blake3
from msgspec import Struct

from chatcompare.errors import InputError
from chatcompare.files import printable, read_text
from chatcompare.limits import MEGABYTE
from chatcompare.pipeline.workflow.snapshots import Snapshot
from chatcompare.pipeline.workflow.work_files import WORK, Entry, load_or_none
from chatcompare.version import has_opencc, report_code_digest

CONFIG_FILE = os.path.join("config", "config.yaml")

SECTION_OF_TARGET = {
    "compare_runs": "comparisons",
    "manifests": "manifests",
    "l2_morphotag": "l2_morphotag",
    "utr_alignment": "utr_alignment",
    "utseg_replay": "utseg_replay",
    "regression_fixtures": "regression_fixtures",
    "contrasts": "contrasts",
}
# At the top level, these describe a whole entry and so stand in for a section.
DEFINING_KEYS = {"plan", "left", "right", "input", "roots"}

_OR_KEYS = {"compare_runs": ", or give plan=FILE", "manifests": "", "contrasts": ""}
_OR_INPUT = ", or give input=DIR output=DIR"
_INPUT_KEYS = (
    *DEFINING_KEYS,
    *("artifacts", "eval_set", "function_words", "compounds", "cantonese_corrections", "outputs"),
)
_TEXT_KEYS = {*_INPUT_KEYS, "output", "producer", "name", "after"}
_TEXT_KEYS |= {
    f"{side}_{key}"
    for side in ("left", "right")
    for key in ("manifest", "run_id", "source_id", "label")
}


class Config(NamedTuple):
    """The user's keys over those of a config file. `place` names where the sections came from."""

    keys: dict[str, Any]
    place: str
    is_examples: bool = False

    def check_file(self) -> str:
        facts = (self, os.getcwd(), os.path.expanduser("~"))
        return f"{WORK}/config-{blake3(ascii(facts).encode()).hexdigest()[:16]}.json"


class CheckedConfig(Struct):
    place: str
    entries: list[Entry]
    top_keys: dict[str, list[str]]  # The targets that use each top-level key of an entry.
    after: list[str]
    recompute: bool
    batch_seconds: float | None
    hash_on_nodes_above_gb: float
    plans: Snapshot

    def entries_of(self, target: str) -> list[Entry]:
        """What a target makes. Comparisons and their rankings go together."""
        if target == "all" and self.top_keys.keys() & {"input", "roots"}:
            raise InputError("--config: input and roots need one target, not 'all'")
        if target == "all" and self.entries and not self.top_keys.keys() & DEFINING_KEYS:
            return self.entries
        target = "compare_runs" if target == "all" else target
        if not (own := [entry for entry in self.entries if entry.target == target]):
            mend = f"add the section {SECTION_OF_TARGET[target]!r}{_OR_KEYS.get(target, _OR_INPUT)}"
            raise InputError(f"{self.place}: {target} has nothing to do; {mend}")
        if target == "compare_runs":
            own += [entry for entry in self.entries if entry.target == "contrasts"]
        awaited = {path for entry in own for path in entry.awaited}
        return [e for e in self.entries if e in own or e.path("published.json") in awaited]

    def refuse_unused_keys(self, wanted: list[Entry]) -> None:
        targets = {entry.target for entry in wanted}
        for key, users in self.top_keys.items():
            if not targets & set(users):
                raise InputError(
                    f"{self.place}: {' or '.join(sorted(targets))} does not take {key!r}; "
                    f"it is a key of {', '.join(users)}"
                )


def gather_config(
    given: Mapping[str, Any], typed: list[str], project: str, files: list[str]
) -> Config:
    """`typed` is the text of `--config`, in which Snakemake would read `2026_01` as a number."""
    keys = dict(given)
    for key, _, text in (argument.partition("=") for argument in typed):
        if key in _TEXT_KEYS and not (key in ("roots", "after") and isinstance(keys[key], list)):
            keys[key] = text[1:-1] if text[:1] == text[-1:] in ("'", '"') else text
    if keys.keys() & {*SECTION_OF_TARGET.values(), *DEFINING_KEYS}:
        return Config(keys, ", ".join(map(printable, files)) or "the config")
    if os.path.isfile(CONFIG_FILE):
        return Config(_read_yaml(CONFIG_FILE) | keys, CONFIG_FILE)
    path = os.path.join(project, CONFIG_FILE)
    return Config(_located(_read_yaml(path), project) | keys, printable(path), is_examples=True)


def saved_check(config: Config) -> tuple[str, CheckedConfig | None]:
    """The program's digest, and the config's last check if that still holds.

    Checking imports pydantic and every mode, which would double the time of an unchanged rerun.
    """
    program = report_code_digest() + "+opencc" * has_opencc()
    saved = load_or_none(config.check_file(), tuple[str, CheckedConfig])
    holds = saved and saved[0] == program and saved[1].plans.is_current()
    return program, saved[1] if saved and holds else None


def _read_yaml(path: str) -> dict[str, Any]:
    if len(text := read_text(path)) > MEGABYTE:
        raise InputError(f"{printable(path)}: a config is limited to 1 MB; list pairs in a plan")
    try:
        table = yaml.safe_load(text)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f":{mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", error)
        raise InputError(f"{printable(path)}{line}: not valid YAML: {cause}") from None
    if not isinstance(table, dict):
        raise InputError(f"{printable(path)}: should be a table of sections, such as 'comparisons'")
    return table


def _located(value: Any, project: str, key: str = "") -> Any:
    """The inputs of the project's own config lie beside the Snakefile, wherever it is run from."""
    if isinstance(value, dict):
        return {
            name: each if name == "arguments" else _located(each, project, name)
            for name, each in value.items()
        }
    if isinstance(value, list):
        return [_located(each, project, key) for each in value]
    is_input = key in _INPUT_KEYS and isinstance(value, str)
    return os.path.join(project, os.path.expanduser(value)) if is_input else value
