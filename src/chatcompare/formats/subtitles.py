"""SubRip and WebVTT subtitles: a cue is an utterance.

pysubs2 reads the times. The cues are cut here, since it takes a cue's id, a NOTE or a damaged
timing line for the text of the cue before.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from pysubs2.formats.subrip import SubripFormat
from pysubs2.formats.webvtt import WebVTTFormat

from chatcompare.formats.labels import with_speakers
from chatcompare.formats.recording import WHOLE_FILE, Recording, Recordings, SourceFile
from chatcompare.formats.speakers import NO_SPEAKER

_ARROW = "-->"
_TIMING = re.compile(r"\s*+(?:\d[\d:.,]*+\s*+-+>|\d++:\d\d:\d\d[.,]\d)")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)", re.IGNORECASE)
# WhisperX writes `[SPEAKER_00]: ` in place of a voice.
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>|\[(SPEAKER_\d++)\]:", re.IGNORECASE)
_MARKUP = re.compile(
    r"<rt>[^<]*+|</?(?:[biusvc]|font|lang|ruby|rt|span)(?:[\s.][^<>]*+)?>|<[\d:.]++>|\{\\[^{}]*+\}",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br\s*+/?>|\\N(?![a-z])")


@dataclass
class _Cue:
    start_ms: int
    end_ms: int
    lines: list[str]


def read(source: SourceFile) -> Recordings:
    text = source.text()
    is_vtt = text.lstrip()[:6].upper() == "WEBVTT" or source.path.lower().endswith(".vtt")
    cues = _cues(source, text, is_vtt)
    timed = [(cue, voice) for cue in cues for voice in _voices(" ".join(cue.lines))]
    voices = [voice for _, voice in timed]
    if not any(speaker for speaker, _ in voices):
        voices = list(with_speakers([said for _, said in voices]))
    recording = Recording()
    for (cue, _), (speaker, said) in zip(timed, voices, strict=True):
        recording.add_utterance(speaker, said.split(), cue.start_ms, cue.end_ms)
    return {WHOLE_FILE: recording}


def _cues(source: SourceFile, text: str, is_vtt: bool) -> list[_Cue]:
    cues: list[_Cue] = []
    for first, block in _blocks(text):
        timings = {index for index, line in enumerate(block) if _is_timing(line)}
        if not timings and is_vtt and _NOT_A_CUE.match(block[0]):
            continue
        if not timings and (not cues or (len(block) > 1 and block[0].isdecimal())):
            raise source.error(first, f"a cue must have a timing line, START {_ARROW} END")
        # One line before a timing is the cue's id. A blank line may have cut a cue's text in two.
        for index, line in enumerate(block):
            is_id = index + 1 in timings and (line.isdecimal() or (is_vtt and index == 0))
            if index in timings:
                cues.append(_Cue(*_times(source, first + index, line), []))
            elif cues and not is_id:
                cues[-1].lines.append(line)
    return cues


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each run of lines that are not blank, with the number of its first."""
    block: list[str] = []
    for number, line in enumerate([*map(str.strip, text.split("\n")), ""], 1):
        if line:
            block.append(line)
        elif block:
            yield number - len(block), block
            block = []


def _is_timing(line: str) -> bool:
    return _TIMING.match(line) is not None or (_ARROW in line and ":" in line)


def _times(source: SourceFile, number: int, line: str) -> tuple[int, int]:
    start, arrow, rest = line.partition(_ARROW)
    times = []
    for written in (start.strip(), next(iter(rest.split()), "")):
        for notation in (SubripFormat, WebVTTFormat):
            if stamp := notation.TIMESTAMP.fullmatch(written.replace(",", ".").removeprefix(":")):
                times.append(notation.timestamp_to_ms(stamp.groups()))
                break
    if len(times) != 2 or not arrow:
        cause = f"{line[:60]!r} is not a timing such as 00:00:01,000 {_ARROW} 00:00:02,500"
        raise source.error(number, cause)
    if times[1] < times[0]:
        raise source.error(number, "the cue ends before it starts")
    return times[0], times[1]


def _voices(text: str) -> Iterator[tuple[str, str]]:
    """Each speaker in a cue, with their plain text."""
    parts = _VOICE.split(text)
    names = [NO_SPEAKER, *(a or b or "" for a, b in zip(parts[1::3], parts[2::3], strict=True))]
    for name, said in zip(names, parts[::3], strict=True):
        yield html.unescape(name), html.unescape(_MARKUP.sub("", _LINE_BREAK.sub(" ", said)))
