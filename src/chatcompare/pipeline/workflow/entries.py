"""Checks the config, and works out where each entry's results go. No input need exist yet."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from blake3 import blake3
from pydantic import BaseModel, ValidationError

from chatcompare.compare.modes import MODES
from chatcompare.errors import InputError
from chatcompare.pipeline.comparison.loading import resolved
from chatcompare.pipeline.l2.report_folder import REPORTS
from chatcompare.pipeline.workflow.comparison_names import name_comparisons
from chatcompare.pipeline.workflow.config import (
    DEFINING_KEYS,
    SECTION_OF_TARGET,
    CheckedConfig,
    Config,
)
from chatcompare.pipeline.workflow.config_schema import (
    MODEL_OF_TARGET,
    TOP_LEVEL_MODELS,
    WorkflowSettings,
    settings_of,
)
from chatcompare.pipeline.workflow.contrasts import choose_comparisons
from chatcompare.pipeline.workflow.snapshots import snapshot_of
from chatcompare.pipeline.workflow.work_files import WORK, Entry, save
from chatcompare.validation import keys_of, unknown_key, validate

_TOP_LEVEL = "--config"


def result_files(kind: str) -> tuple[str, ...]:
    """The files at the top of a run folder, which are the outputs that Snakemake knows of."""
    if kind == "l2_morphotag":
        return REPORTS
    if kind in ("utr_alignment", "utseg_replay"):
        return ("summary.csv",)
    return tuple(MODES[kind].result_files)


def check_config(config: Config, program: str) -> CheckedConfig:
    began_ns = time.time_ns()
    known = dict.fromkeys(key for model in TOP_LEVEL_MODELS.values() for key in model.model_fields)
    own = {key: value for key, value in config.keys.items() if key not in known}
    for key in own.keys() - WorkflowSettings.model_fields.keys():
        valid = keys_of([WorkflowSettings, *TOP_LEVEL_MODELS.values()])
        raise InputError(f"{config.place}: {unknown_key(str(key), str(key), valid)}")
    settings = validate(WorkflowSettings, own, config.place)
    top_keys: dict[str, list[str]] = {key: [] for key in config.keys if key in known}
    if top_keys and config.is_examples:
        raise InputError(
            f"{_TOP_LEVEL}: there is {next(iter(top_keys))!r}, but nothing to work on; add "
            "left=DIR right=DIR, plan=FILE or input=DIR, or give --configfile FILE"
        )

    entries: list[Entry] = []
    for target, model in MODEL_OF_TARGET.items():
        used = [key for key in top_keys if target in TOP_LEVEL_MODELS and key in model.model_fields]
        for key in used:
            top_keys[key].append(target)
        if found := _entries_of(target, config, {key: config.keys[key] for key in used}):
            for entry in found if target == "contrasts" else ():
                choose_comparisons(entry, [e for e in entries if e.target == "compare_runs"])
            _place_results(found)
            entries += found
    plans = [settings_of(entry).plan for entry in entries if entry.settings.get("plan")]

    authored = {os.path.realpath(e.output): e.output for e in entries if e.target == "manifests"}
    for entry in (each for each in entries if each.target != "contrasts"):
        pinned = (authored.get(os.path.realpath(path)) for path in entry.awaited)
        entry.awaited = [*settings.after, *filter(None, pinned)]
    for entry in entries:
        entry.program = program
    checked = CheckedConfig(
        config.place,
        entries,
        top_keys,
        settings.after,
        settings.recompute,
        settings.batch_seconds,
        settings.hash_on_nodes_above_gb,
        snapshot_of(plans, began_ns),
    )
    with suppress(OSError):
        os.makedirs(WORK, exist_ok=True)
        save(config.check_file(), (program, checked))
    return checked


def _entries_of(target: str, config: Config, top: dict[str, Any]) -> list[Entry]:
    section = SECTION_OF_TARGET[target]
    given, place = config.keys.get(section), f"{config.place}: {section}"
    if top.keys() & DEFINING_KEYS:
        tables = {_TOP_LEVEL: top}
    elif not given or (target == "contrasts" and config.keys.keys() & DEFINING_KEYS):
        return []
    elif isinstance(given, dict):
        tables = {place: given | top}
    else:
        tables = {f"{place}[{index}]": dict(table) | top for index, table in enumerate(given)}
    for place, table in tables.items():
        _read_nested_numbers(MODEL_OF_TARGET[target], table)
        validate(MODEL_OF_TARGET[target], table, _TOP_LEVEL if top else place)
    return [
        Entry(target, place, json.loads(json.dumps(table, default=str)), output="")
        for place, table in tables.items()
    ]


def _read_nested_numbers(model: type[BaseModel], table: dict[str, Any]) -> None:
    """Inside `--config KEY={...}`, Snakemake leaves numbers and booleans as text."""
    try:
        model.model_validate(table)
    except ValidationError as error:
        for problem in error.errors():
            *outer, key = problem["loc"] or [""]
            if outer and problem["type"] in ("int_type", "float_type", "bool_type"):
                with suppress(LookupError, TypeError, ValueError):
                    inner: Any = table
                    for part in outer:
                        inner = inner[part]
                    inner[key] = json.loads(str(inner[key]).lower())


def _place_results(entries: list[Entry]) -> None:
    if entries[0].target == "compare_runs":
        name_comparisons(entries)
    for entry in entries:
        entry.output = Path(resolved("", entry.output or settings_of(entry).output)).as_posix()
        if entry.target == "manifests":
            names = [""]
        elif entry.target == "contrasts":
            names = [f"ranking.{suffix}" for suffix in ("csv", "json", "md", "html")]
        elif entry.target == "regression_fixtures":
            names = ["fixtures.json", "junit.xml"]
        else:
            entry.roots, entry.latest = (
                entry.roots or 1,
                entry.latest or {entry.target: entry.target},
            )
            folders = entry.latest.items()
            names = [f"latest/{at}/{name}" for at, kind in folders for name in result_files(kind)]
        entry.results = [Path(entry.output, name).as_posix() for name in names]
        where = ascii((os.path.abspath(entry.output), list(entry.latest))).encode()
        entry.key = f"{entry.target}-{blake3(where).hexdigest()[:12]}"
    writers: dict[str, Entry] = {}
    for entry in entries:
        for folder in entry.latest or [""]:
            place = os.path.join(os.path.realpath(entry.output), folder.casefold())
            if (first := writers.setdefault(place, entry)) is not entry:
                raise InputError(
                    f"{entry.place}: {first.place.rpartition(': ')[2]} has the same output"
                    + (" and name; give each its own name" if folder else "; give each its own")
                )
