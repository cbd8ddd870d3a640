"""A recording whose right side is in another format, with punctuation as a recogniser writes it."""

import json
from collections.abc import Callable, Iterator
from html import escape
from itertools import pairwise
from typing import NamedTuple

from benchmarks.corpus.recording import Recording


class _Word(NamedTuple):
    text: str
    mark: str
    start: float
    end: float


class _Utterance(NamedTuple):
    speaker: int
    words: list[_Word]

    @property
    def text(self) -> str:
        return " ".join(word.text + word.mark for word in self.words)

    @property
    def span(self) -> tuple[float, float]:
        return self.words[0].start, self.words[-1].end


_Lines = Callable[[str, list[_Utterance]], Iterator[str]]


def _utterances(recording: Recording) -> list[_Utterance]:
    side, speech = recording.right, recording.right.speech
    marks = ["," if start % 15 == 0 else "" for start in speech.starts_ms.tolist()]
    for last, terminator in zip(side.lasts.tolist(), side.terminators, strict=True):
        marks[last] = terminator.removeprefix("+")
    times = (speech.starts_ms / 1000).tolist(), (speech.ends_ms / 1000).tolist()
    words = list(map(_Word, side.words, marks, *times, strict=True))
    bounds = pairwise(side.bounds.tolist())
    return [_Utterance(int(speech.speakers[first]), words[first:stop]) for first, stop in bounds]


def _whisper(name: str, utterances: list[_Utterance]) -> Iterator[str]:
    segments = [
        {
            "start": each.span[0],
            "end": each.span[1],
            "text": f" {each.text}",
            "words": [
                {"word": f" {text}{mark}", "start": start, "end": end, "probability": 0.9}
                for text, mark, start, end in each.words
            ],
        }
        for each in utterances
    ]
    yield json.dumps({"segments": segments, "language": "en"})


def _textgrid(name: str, utterances: list[_Utterance]) -> Iterator[str]:
    words = [word for each in utterances for word in each.words]
    extent = f"0\n{words[-1].end}"
    yield f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n{extent}\n<exists>\n1'
    yield f'"IntervalTier"\n"words"\n{extent}\n{len(words)}'
    yield from (f'{start}\n{end}\n"{text}"' for text, _, start, end in words)


def _elan(name: str, utterances: list[_Utterance]) -> Iterator[str]:
    yield '<ANNOTATION_DOCUMENT VERSION="3.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
    yield 'xsi:noNamespaceSchemaLocation="EAFv3.0.xsd">'
    yield '<HEADER TIME_UNITS="milliseconds"/><TIME_ORDER>'
    for number, seconds in enumerate(time for each in utterances for time in each.span):
        yield f'<TIME_SLOT TIME_SLOT_ID="ts{number}" TIME_VALUE="{round(seconds * 1000)}"/>'
    yield "</TIME_ORDER>"
    for speaker in sorted({each.speaker for each in utterances}):
        yield f'<TIER TIER_ID="SP{speaker}" LINGUISTIC_TYPE_REF="speech">'
        yield from (
            f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{number}" '
            f'TIME_SLOT_REF1="ts{2 * number}" TIME_SLOT_REF2="ts{2 * number + 1}">'
            f"<ANNOTATION_VALUE>{escape(each.text)}</ANNOTATION_VALUE>"
            "</ALIGNABLE_ANNOTATION></ANNOTATION>"
            for number, each in enumerate(utterances)
            if each.speaker == speaker
        )
        yield "</TIER>"
    yield '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="speech"/></ANNOTATION_DOCUMENT>'


def _nlp(name: str, utterances: list[_Utterance]) -> Iterator[str]:
    yield "token|speaker|ts|endTs|punctuation|case|tags"
    for speaker, words in utterances:
        yield from (f"{text}|{speaker}|{a}|{b}|{mark}|LC|[]" for text, mark, a, b in words)


def _ctm(name: str, utterances: list[_Utterance]) -> Iterator[str]:
    for speaker, words in utterances:
        yield from (f"{name} {speaker} {a} {b - a:.3f} {text} 0.90" for text, _, a, b in words)


def _stm(name: str, utterances: list[_Utterance]) -> Iterator[str]:
    for each in utterances:
        yield f"{name} 1 {each.speaker} {each.span[0]} {each.span[1]} {each.text}"


def _subtitles(name: str, utterances: list[_Utterance]) -> Iterator[str]:
    for number, each in enumerate(utterances, 1):
        start, end = (f"{t // 3600:02.0f}:{t // 60 % 60:02.0f}:{t % 60:06.3f}" for t in each.span)
        yield f"{number}\n{f'{start} --> {end}'.replace('.', ',')}\n{each.text}\n"


def _text(name: str, utterances: list[_Utterance]) -> Iterator[str]:
    return (each.text for each in utterances)


WRITERS: dict[str, tuple[str, _Lines]] = {
    "whisper": (".json", _whisper),
    "textgrid": (".TextGrid", _textgrid),
    "elan": (".eaf", _elan),
    "nlp": (".nlp", _nlp),
    "ctm": (".ctm", _ctm),
    "stm": (".stm", _stm),
    "subtitles": (".srt", _subtitles),
    "text": (".txt", _text),
}


def format_files(format: str, recording: Recording) -> dict[str, str]:
    suffix, lines = WRITERS[format]
    written = "\n".join([*lines(recording.name, _utterances(recording)), ""])
    return {
        f"left/{recording.name}.cha": recording.chat(recording.left),
        f"right/{recording.name}{suffix}": written,
    }
