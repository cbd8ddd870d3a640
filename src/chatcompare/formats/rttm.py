"""NIST's RTTM: who spoke when, without words, for any number of recordings."""

import numpy as np

from chatcompare.formats.recording import (
    UNTRANSCRIBED,
    Recording,
    Recordings,
    SourceFile,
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
    types = list(map(str.upper, table.column(0)))
    starts, durations = table.column(3), table.column(4)
    for row, kind in enumerate(types):
        if kind in _OTHER_TYPES:
            starts[row] = durations[row] = "0"
        elif kind != "SPEAKER":
            raise table.error(row, f"{kind[:40]!r} is no RTTM type: a turn is {_LAYOUT}")
    seconds = table.seconds(starts, "start")
    times = milliseconds(np.stack((seconds, seconds + table.seconds(durations, "duration"))))
    ids = table.column(1)
    recordings = {
        name: Recording(needs_sorting=True, has_arbitrary_names=True) for name in dict.fromkeys(ids)
    }
    for kind, name, speaker, start, end in zip(
        types, ids, table.column(7), *times.tolist(), strict=True
    ):
        if kind == "SPEAKER":
            named = NO_SPEAKER if speaker == "<NA>" else speaker
            recordings[name].add_utterance(named, (UNTRANSCRIBED,), start, end)
    return recordings
