"""NIST's RTTM: who spoke when, without words, for any number of recordings."""

from itertools import pairwise

import numpy as np

from chatcompare.arrays import pick
from chatcompare.formats.recording import (
    Recording,
    Recordings,
    SourceFile,
    Turns,
    milliseconds,
)
from chatcompare.formats.speakers import NO_SPEAKER
from chatcompare.formats.table import Table, nist_text

_LAYOUT = "SPEAKER RECORDING CHANNEL START DURATION <NA> <NA> NAME <NA> <NA>"
_OTHER_TYPES = frozenset(
    {
        *("SEGMENT", "NOSCORE", "NO_RT_METADATA", "LEXEME", "NON-LEX", "NON-SPEECH", "FILLER"),
        *("EDIT", "IP", "SU", "CB", "A/P", "SPKR-INFO", "END-OF-SU"),
    }
)


def read(source: SourceFile) -> Recordings:
    table = Table(source, nist_text(source))
    table.check_sizes(8, 10, _LAYOUT)
    types = table.column(0)
    starts, durations = table.column(3), table.column(4)
    is_turn = np.ones(len(table), np.bool_)
    if types.count("SPEAKER") < len(types):
        for row, kind in enumerate(map(str.upper, types)):
            if kind in _OTHER_TYPES:
                starts[row] = durations[row] = "0"
                is_turn[row] = False
            elif kind != "SPEAKER":
                raise table.error(row, f"{kind[:40]!r} is no RTTM type: a turn is {_LAYOUT}")
    seconds = table.seconds(starts, "start")
    times = milliseconds(np.array((seconds, seconds + table.seconds(durations, "duration"))).T)
    speakers = table.column(7)
    if "<NA>" in speakers:
        speakers = [NO_SPEAKER if each == "<NA>" else each for each in speakers]

    ids = table.column(1)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(ids))}
    owners = np.fromiter(map(numbers.__getitem__, ids), np.intp, len(ids))
    order = np.lexsort((times[:, 0], owners))
    order = order[is_turn.take(order)]
    bounds = pairwise(owners.take(order).searchsorted(np.arange(len(numbers) + 1)).tolist())
    return {
        name: Recording(turns=Turns(pick(speakers, order[first:end]), times[order[first:end]]))
        for name, (first, end) in zip(numbers, bounds, strict=True)
    }
