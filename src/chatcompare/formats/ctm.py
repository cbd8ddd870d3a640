"""NIST's CTM: a timed word on each line, for any number of recordings."""

import numpy as np

from chatcompare.arrays import Ints, pick
from chatcompare.formats.recording import (
    MAX_SECONDS,
    UNTIMED,
    Recording,
    Recordings,
    Segment,
    SourceFile,
    Token,
    milliseconds,
    speaker_turns,
    time_order,
)
from chatcompare.formats.sclite import FIRST_ALTERNATIVE, scored_token
from chatcompare.formats.table import Table, nist_text

_LAYOUT = "RECORDING CHANNEL START DURATION WORD [CONFIDENCE]"
_BEGIN, _NEXT, _END = "<ALT_BEGIN>", "<ALT>", "<ALT_END>"
_NO_TIME = ("*",)


def read(source: SourceFile) -> Recordings:
    text = nist_text(source)
    table = Table(source, text)
    # Rich Transcription files add a word type and a speaker.
    table.check_sizes(5, 8, _LAYOUT)
    _check_confidences(table)
    starts = table.seconds(table.column(2), "start", _NO_TIME)
    # Real files have words of negative duration, which are left without times.
    ends = starts + table.seconds(table.column(3), "duration", _NO_TIME, least=-MAX_SECONDS)
    times = milliseconds(np.column_stack((starts, ends)))
    words = table.column(4)
    distinct = set(words)
    marked = {word: token for word in distinct if (token := scored_token(word)) is not word}
    tokens: list[Token] = list(map(marked.get, words, words, strict=True) if marked else words)
    first_choices: dict[str, str] = {}
    ids = table.column(0)
    if any(word.upper() in (_BEGIN, _NEXT, _END) for word in distinct):
        for row in _keep_first_alternatives(table, words, tokens):
            warning = f"{source.name}:{table.line(row)}: {FIRST_ALTERNATIVE}"
            first_choices.setdefault(ids[row], warning)

    recordings: Recordings = {}
    for name, channels in _rows_by_channel(ids, table.column(1)).items():
        recording = recordings[name] = Recording(needs_sorting=len(channels) > 1)
        if name in first_choices:
            recording.warnings.append(first_choices[name])
        ordered = []
        for channel, spans in channels.items():
            rows = np.concatenate([np.arange(*span) for span in spans])
            ordered.append(rows[time_order(times[rows, 0])] if _is_unsorted(times[rows]) else rows)
            recording.segments.append(Segment(channel, len(rows), is_utterance=False))
        rows = np.concatenate(ordered)
        recording.tokens, recording.times = pick(tokens, rows), times[rows]
    return recordings


def _is_unsorted(times: Ints) -> bool:
    """Words that merely overlap are in the order of speech, whichever starts first."""
    starts, ends = times[times[:, 0] != UNTIMED].T
    return bool(((ends[1:] <= starts[:-1]) & (starts[1:] < starts[:-1])).any())


def _check_confidences(table: Table) -> None:
    """A second word in the place of the confidence would be lost."""
    column = table.column(5)
    for written in dict.fromkeys(column):
        if written.strip("<>").upper() not in ("", "NA", "*", "-"):
            try:
                float(written)
            except ValueError:
                cause = f"the confidence {written[:40]!r} is not a number: a line is {_LAYOUT}"
                raise table.error(column.index(written), cause) from None


def _rows_by_channel(
    ids: list[str], channels: list[str]
) -> dict[str, dict[str, list[tuple[int, int]]]]:
    found: dict[str, dict[str, list[tuple[int, int]]]] = {}
    row = 0
    for recording in speaker_turns(ids):
        of_recording = found.setdefault(recording.speaker, {})
        for turn in speaker_turns(channels[row : row + recording.size]):
            of_recording.setdefault(turn.speaker, []).append((row, row + turn.size))
            row += turn.size
    return found


def _keep_first_alternatives(table: Table, words: list[str], tokens: list[Token]) -> list[int]:
    """Blank the marks and the later alternatives. Gives the row at which each choice begins."""
    begun: list[int] = []
    is_open = is_later = False
    for row, word in enumerate(map(str.upper, words)):
        if word in (_BEGIN, _NEXT, _END):
            if is_open == (word == _BEGIN):
                raise table.error(row, f"{word} is out of order: write {_BEGIN}, {_NEXT}, {_END}")
            begun += [row] * (word == _BEGIN)
            is_open, is_later = word != _END, word == _NEXT
            tokens[row] = ""
        elif is_later or (is_open and word == "@"):
            tokens[row] = ""
    if is_open:
        raise table.error(begun[-1], f"this {_BEGIN} has no {_END}")
    return begun
