"""Checks the config, and works out where each entry's results go. No input need exist yet."""

import json
import os
import re
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from blake3 import blake3
from pydantic import BaseModel, ValidationError

from chatcompare.compare.mode import SIDES
from chatcompare.compare.modes import MODES
from chatcompare.errors import InputError
from chatcompare.pipeline.comparison.loading import read_plan, resolved
from chatcompare.pipeline.l2.report_folder import REPORTS
from chatcompare.pipeline.workflow.config import (
    DEFINING_KEYS,
    SECTION_OF_TARGET,
    CheckedConfig,
    Config,
)
from chatcompare.pipeline.workflow.config_schema import (
    DEFAULT_OUTPUT,
    MODEL_OF_TARGET,
    TOP_LEVEL_MODELS,
    ComparisonEntry,
    WorkflowSettings,
    settings_of,
)
from chatcompare.pipeline.workflow.contrasts import choose_comparisons
from chatcompare.pipeline.workflow.snapshots import Snapshot, snapshot_since
from chatcompare.pipeline.workflow.work_files import Entry
from chatcompare.validation import unknown_key, validate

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
        valid = [*WorkflowSettings.model_fields, *known]
        raise InputError(f"{config.place}: {unknown_key(str(key), str(key), valid)}")
    settings = validate(WorkflowSettings, own, config.place)
    top_keys: dict[str, list[str]] = {key: [] for key in config.keys if key in known}
    if top_keys and config.is_examples:
        raise InputError(
            f"{_TOP_LEVEL}: there is {next(iter(top_keys))!r}, but nothing to work on; add "
            "left=DIR right=DIR, plan=FILE or input=DIR, or give --configfile FILE"
        )

    entries: list[Entry] = []
    plans: list[str] = []
    problems = {}
    for target, model in MODEL_OF_TARGET.items():
        used = [key for key in top_keys if target in TOP_LEVEL_MODELS and key in model.model_fields]
        for key in used:
            top_keys[key].append(target)
        try:
            found = _entries_of(target, config, {key: config.keys[key] for key in used})
            plans += filter(None, (getattr(settings_of(each), "plan", None) for each in found))
            for entry in found if target == "contrasts" else ():
                choose_comparisons(
                    entry, [each for each in entries if each.target == "compare_runs"]
                )
            _place_results(found)
            entries += found
        except InputError as error:
            problems[target] = str(error)

    authored = {os.path.realpath(e.output): e.output for e in entries if e.target == "manifests"}
    for entry in (each for each in entries if each.target != "contrasts"):
        pinned = (authored.get(os.path.realpath(path)) for path in entry.awaited)
        entry.awaited = [*settings.after, *filter(None, pinned)]
    for entry in entries:
        entry.program = program
    return CheckedConfig(
        entries,
        problems,
        top_keys,
        settings.recompute,
        settings.batch_seconds,
        settings.hash_on_nodes_above_gb,
        snapshot_since(began_ns, Snapshot(files=plans)),
    )


def _entries_of(target: str, config: Config, top: dict[str, Any]) -> list[Entry]:
    section = SECTION_OF_TARGET[target]
    given, place = config.keys.get(section), f"{config.place}: {section}"
    if top.keys() & DEFINING_KEYS:
        tables = {_TOP_LEVEL: top}
    elif not given:
        needed = "plan=FILE" if target == "compare_runs" else "input=DIR output=DIR"
        mend = f"add the section {section!r}" + f", or give {needed}" * (target in TOP_LEVEL_MODELS)
        raise InputError(f"{config.place}: {target} has nothing to do; {mend}")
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
        _place_comparisons(entries)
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


def _place_comparisons(entries: list[Entry]) -> None:
    """`latest/MODE` belongs to the last entry that has that output and mode."""
    settings: list[ComparisonEntry] = list(map(settings_of, entries))
    defaults = list(map(_read_sides, entries, settings, strict=True))
    for entry, given, default in zip(entries, settings, defaults, strict=True):
        entry.name = given.name or default
    outputs = [os.path.realpath(entry.output) for entry in entries]
    sharing: dict[tuple[str, str], list[int]] = {}
    for index, each in enumerate(settings):
        for mode in dict.fromkeys(each.modes):
            sharing.setdefault((outputs[index], mode), []).append(index)
    for (_, mode), indexes in sharing.items():
        taken = Counter((settings[index].name or "").casefold() for index in indexes)
        for index in indexes:
            if not (name := settings[index].name) and len(indexes) > 1:
                taken[defaults[index].casefold()] += 1
                number = taken[defaults[index].casefold()]
                name = defaults[index] + f"-{number}" * (number > 1)
                entries[index].name = name if number > 1 else entries[index].name
            if name:
                entries[index].latest[f"{name}/{mode}"] = mode
        entries[indexes[-1]].latest[mode] = mode


def _read_sides(entry: Entry, settings: ComparisonEntry) -> str:
    """Give the entry its output, roots and pinned manifests. Gives its default name."""
    entry.output, entry.roots = settings.output or DEFAULT_OUTPUT, 2
    keys = settings.model_dump()
    sides = [keys[f"{side}_label"] or keys[f"{side}_run_id"] or keys[side] for side in SIDES]
    entry.awaited = [path for side in SIDES if (path := keys[f"{side}_manifest"])]
    if settings.plan and settings.output and not os.path.exists(settings.plan):
        return _plain(Path(settings.plan).stem)  # Another rule may yet make it.
    if settings.plan:
        plan, base = read_plan(settings.plan), os.path.dirname(settings.plan)
        entry.output = settings.output or resolved(base, plan.output)
        both = plan.left, plan.right
        entry.awaited = [resolved(base, side.manifest) for side in both if side.manifest]
        sides = [side.label or side.run_id or os.path.join(base, side.artifacts) for side in both]
    left, right = (Path(os.path.abspath(side)).parts for side in sides)
    depth = 2 if left[-1] == right[-1] else 1
    return "-vs-".join(_plain("-".join(parts[-depth:])) for parts in (left, right))


def _plain(text: str) -> str:
    return re.sub(r"\W+", "-", text).strip("-")[:48] or "run"
