"""NIST's STM: a timed utterance on each line, for any number of recordings."""

import re

from chatcompare.formats.recording import MAX_SECONDS, Recording, Recordings, SourceFile, Token
from chatcompare.formats.sclite import FIRST_ALTERNATIVE, scored_token
from chatcompare.formats.spelling import is_unintelligible
from chatcompare.formats.table import bad_time, nist_text, number_or_nan

_LAYOUT = "RECORDING CHANNEL SPEAKER START END [<LABELS>] WORDS"
_LABELS = re.compile(r"<[^<>\s]*+>|<[^<>,]*+,[^<>]*+>")
_CHOICE = re.compile(r"\{([^{}/]*+)/[^{}]*+\}")
_LONE_BRACE = re.compile(r"(?<!\S)[{}](?!\S)")
_MAY_BE_MARKED = re.compile(r"[(_]")
_MAX_NESTING = 10


def read(source: SourceFile) -> Recordings:
    recordings: Recordings = {}
    for number, line in enumerate(nist_text(source).split("\n"), 1):
        if not (fields := line.split(None, 5)):
            continue
        if len(fields) < 5:
            raise source.error(number, f"too few fields: a line is {_LAYOUT}")
        name, _, speaker, *_ = fields
        start, end = number_or_nan(fields[3]), number_or_nan(fields[4])
        if not 0 <= start <= end <= MAX_SECONDS:
            raise source.error(number, _time_fault(start, end, fields))
        if name not in recordings:
            recordings[name] = Recording(needs_sorting=True)
        recording = recordings[name]
        text = fields[5] if fields[5:] else ""
        if (labels := _LABELS.match(text)) and not is_unintelligible(labels[0]):
            text = text[labels.end() :]
        if "{" in text or "}" in text:
            written, text = text, _first_alternatives(text)
            if _LONE_BRACE.search(text):
                raise source.error(number, "unbalanced braces: alternatives are written { a / b }")
            if text != written and not recording.warnings:
                recording.warnings.append(f"{source.name}:{number}: {FIRST_ALTERNATIVE}")
        words = text.split()
        tokens: list[Token] = (
            [*map(scored_token, words)] if _MAY_BE_MARKED.search(text) else [*words]
        )
        recording.add_utterance(speaker, tokens, round(start * 1000), round(end * 1000))
    return recordings


def _time_fault(start: float, end: float, fields: list[str]) -> str:
    for what, time, written in (("start", start, fields[3]), ("end", end, fields[4])):
        if not 0 <= time <= MAX_SECONDS:
            return bad_time(what, written)
    return f"the segment ends at {fields[4]}, before it starts at {fields[3]}"


def _first_alternatives(text: str) -> str:
    """`@` is the alternative of no word."""
    for _ in range(_MAX_NESTING):
        text = _CHOICE.sub(
            lambda choice: " " if choice[1].strip() == "@" else f" {choice[1]} ", text
        )
    return text
