"""Gathers a debug folder's files into each recording's set, by their names."""

import re
from collections import defaultdict
from typing import NamedTuple

from chatcompare.runs.listing import Source

_DIGEST = re.compile(r"-[0-9a-f]{12}$", re.IGNORECASE)


class Naming(NamedTuple):
    """How the files of one kind of replay are named: a stem, then these endings."""

    name: str
    endings: tuple[str, ...]  # In the order in which the replay takes the files.
    sidecar: str  # The ending whose stem may be followed by a digest.
    stand_in: str = ""  # Serves for the first ending where no file has that.
    optional: str = ""  # A second sidecar, which is taken last if it is there.

    @property
    def all_endings(self) -> list[str]:
        return list(filter(None, (*self.endings, self.stand_in, self.optional)))


class Recording(NamedTuple):
    stem: str
    naming: Naming
    sources: tuple[Source, ...]  # Empty if there is a problem.
    outcome: str = ""  # "incomplete" or "ambiguous".
    problem: str = ""


def find_recordings(sources: list[Source], naming: Naming) -> list[Recording]:
    def ending_in(ending: str) -> list[tuple[str, Source]]:
        return [
            (source.name[: -len(ending)], source)
            for source in sources
            if source.name.lower().endswith(ending)
        ]

    sets: dict[str, dict[str, list[Source]]] = defaultdict(lambda: defaultdict(list))
    for ending in set(naming.endings) - {naming.sidecar}:
        for stem, source in ending_in(ending):
            sets[stem][ending].append(source)
    stand_ins: dict[str, list[Source]] = defaultdict(list)
    for stem, source in ending_in(naming.stand_in) if naming.stand_in else ():
        stand_ins[stem].append(source)

    known = sets.keys() | stand_ins.keys()
    contested: dict[str, str] = {}
    for ending in filter(None, (naming.sidecar, naming.optional)):
        for written, source in ending_in(ending):
            bare = _DIGEST.sub("", written)
            owners = sorted({written, bare} & known) or [bare]
            for stem in owners:
                sets[stem][ending].append(source)
                if len(owners) > 1:
                    contested[stem] = f"{source.name} could belong to {owners[0]} or to {owners[1]}"

    for stem in sets.keys() & stand_ins.keys():
        sets[stem].setdefault(naming.endings[0], stand_ins[stem])
    return [_recording(stem, sets[stem], naming, contested.get(stem, "")) for stem in sorted(sets)]


def _recording(
    stem: str, files: dict[str, list[Source]], naming: Naming, contest: str
) -> Recording:
    endings = [*naming.endings, naming.optional] if files[naming.optional] else naming.endings
    for candidates in map(files.__getitem__, endings):
        if len(candidates) > 1:
            contest = f"{' and '.join(source.name for source in candidates)} both fit; keep one"
    if contest:
        return Recording(stem, naming, (), "ambiguous", contest)
    if missing := [stem + ending for ending in naming.endings if not files[ending]]:
        return Recording(stem, naming, (), "incomplete", f"there is no {' and no '.join(missing)}")
    return Recording(stem, naming, tuple(files[ending][0] for ending in endings))
