"""Finds the config's entries for a target. This runs on every start, so it validates nothing."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from chatcompare.errors import InputError
from chatcompare.files import printable, read_text

CONFIG_FILE = os.path.join("config", "config.yaml")

SECTION_OF_TARGET = {
    "compare_runs": "comparisons",
    "manifests": "manifests",
    "l2_morphotag": "l2_morphotag",
    "utr_alignment": "utr_alignment",
    "utseg_replay": "utseg_replay",
    "regression_fixtures": "regression_fixtures",
}
# At the top level, these describe a whole job and so stand in for a section.
DEFINING_KEYS = ("plan", "left", "right", "input", "roots")

_INPUT_KEYS = (
    *DEFINING_KEYS,
    *("artifacts", "eval_set", "function_words", "compounds", "cantonese_corrections", "outputs"),
)
_TEXT_KEYS = {*_INPUT_KEYS, "output", "producer"} - {"roots"}


@dataclass(frozen=True)
class Config:
    """The user's keys over those of a config file. `place` names where the sections came from."""

    keys: dict[str, Any]
    place: str


def gather_config(
    given: Mapping[str, Any], as_typed: Mapping[str, str], project: str, place: str
) -> Config:
    """`as_typed` is the text of `--config`, in which Snakemake would read `2026_01` as a number."""
    keys = dict(given) | {key: text for key, text in as_typed.items() if key in _TEXT_KEYS}
    if keys.keys() & {*SECTION_OF_TARGET.values(), *DEFINING_KEYS}:
        return Config(keys, place)
    is_local = os.path.isfile(CONFIG_FILE)
    path = CONFIG_FILE if is_local else os.path.join(project, CONFIG_FILE)
    defaults = _read_yaml(path)
    return Config((defaults if is_local else _located(defaults, project)) | keys, printable(path))


def _read_yaml(path: str) -> dict[str, Any]:
    try:
        table = yaml.safe_load(read_text(path))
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
