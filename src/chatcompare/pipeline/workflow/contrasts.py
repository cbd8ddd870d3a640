"""Works out which comparisons an entry of `contrasts` ranks."""

import os

from chatcompare.errors import InputError, nearest_hint
from chatcompare.pipeline.workflow.config_schema import ContrastEntry, settings_of
from chatcompare.pipeline.workflow.work_files import Entry


def choose_comparisons(entry: Entry, comparisons: list[Entry]) -> None:
    """Give the entry its mode, its output and the files that it waits for."""
    settings: ContrastEntry = settings_of(entry)
    known = [each.name for each in comparisons]
    for name in (name for name in settings.comparisons if name not in known):
        hint = nearest_hint(name, known) or f"; there are: {', '.join(known) or 'none'}"
        raise InputError(f"{entry.place}: no comparison is named {name!r}{hint}")
    named = [each for each in comparisons if each.name in (settings.comparisons or known)]
    modes = [mode for each in named for mode in settings_of(each).modes]
    for mode in [settings.mode] if settings.mode else dict.fromkeys(modes):
        chosen = [each for each in named if mode in each.latest.values()]
        if len(chosen) > 1 and {each.name for each in chosen} >= set(settings.comparisons):
            break
    else:
        which = f"the mode {settings.mode}" if settings.mode else "a mode in common"
        raise InputError(
            f"{entry.place}: a ranking needs two or more comparisons, all with {which}"
        )
    entry.settings["mode"] = mode
    entry.output = settings.output or os.path.join(chosen[0].output, "ranking", mode)
    entry.awaited = [each.path("published.json") for each in chosen]
