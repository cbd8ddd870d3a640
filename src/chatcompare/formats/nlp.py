"""Rev's NLP format: a word on each line, with `|` between named columns."""

from operator import add

import numpy as np

from chatcompare.formats.recording import (
    WHOLE_FILE,
    Recording,
    Recordings,
    SourceFile,
    milliseconds,
    speaker_turns,
)
from chatcompare.formats.speakers import NO_SPEAKER
from chatcompare.formats.table import Table

_UNKNOWN_SPEAKER = "UU"  # Speechmatics writes it when it tells no speakers apart.


def read(source: SourceFile) -> Recordings:
    text = source.text()
    body = text.lstrip()
    if not body:
        return {WHOLE_FILE: Recording()}
    header_line = text.count("\n", 0, len(text) - len(body)) + 1
    header, _, body = body.partition("\n")
    columns = {name.strip().lower(): index for index, name in enumerate(header.split("|"))}
    if "token" not in columns:
        cause = "the first line must name the columns, as in token|speaker|ts|endTs|punctuation"
        raise source.error(header_line, cause)
    table = Table(source, body, "|", header_line + 1)
    named = header.count("|") + 1
    table.check_sizes(min(named, 2), named, header.strip()[:200])

    def column(name: str) -> list[str]:
        return table.column(columns.get(name))

    words = column("token")
    if any(before := column("prepunctuation")):
        words = list(map(add, before, words, strict=True))
    recording = Recording(list(map(add, words, column("punctuation"), strict=True)))
    recording.segments = [
        turn._replace(speaker=NO_SPEAKER if name == _UNKNOWN_SPEAKER else name)
        for turn in speaker_turns(column("speaker"))
        for name in (turn.speaker.strip(),)
    ]
    if any(starts := column("ts")):
        seconds = (
            table.seconds(starts, "start", ("",)),
            table.seconds(column("endts"), "end", ("",)),
        )
        recording.times = milliseconds(np.column_stack(seconds))
    return {WHOLE_FILE: recording}
