"""Gives each comparison its name, its output and its folders in `latest/`."""

import os
import re
from collections import Counter
from pathlib import Path

from chatcompare.compare.mode import SIDES
from chatcompare.pipeline.comparison.loading import read_plan, resolved
from chatcompare.pipeline.workflow.config_schema import DEFAULT_OUTPUT, ComparisonEntry, settings_of
from chatcompare.pipeline.workflow.work_files import Entry


def name_comparisons(entries: list[Entry]) -> None:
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
