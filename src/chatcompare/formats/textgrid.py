"""Praat's TextGrid, in the long and the short form."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr

from chatcompare.formats.recording import (
    MAX_SECONDS,
    UNTIMED,
    WHOLE_FILE,
    Recording,
    Recordings,
    Segment,
    SourceFile,
    milliseconds,
)
from chatcompare.formats.speakers import NO_SPEAKER
from chatcompare.formats.table import number_or_nan
from chatcompare.formats.tiers import chosen_tiers

_WORD_TIER = re.compile(r"(?:(.*) - )?words?", re.IGNORECASE | re.DOTALL)
_PHONE_TIER = re.compile(r"(?:.* - )?phone(?:me)?s?", re.IGNORECASE | re.DOTALL)
# What forced aligners write for silence and for a word that they do not know.
_ALIGNER_MARKS = {"sp": "", "sil": "", "<eps>": "", "<sil>": "", "spn": "<unk>"}
_TIER_COUNT = re.compile(r"<exists>\s++(?:size\s*+=\s*+)?(\d{1,9})")
_INTERVAL_COUNT = re.compile(r'"IntervalTier".*\n.*\n.*\n.*\n\D*+(\d{1,9})')
_TIME_LINE = re.compile(r"^[ \t]*+xm(?:in|ax) ?=(?! ?-?\d*+\.?\d*+(?<=\d)\s*?$)", re.MULTILINE)


class _Tier(NamedTuple):
    name: str
    intervals: list[tuple[str, str, str]]  # Start, end and label, as written.


def read(source: SourceFile) -> Recordings:
    tiers = _interval_tiers(source)
    if source.tiers:
        names = chosen_tiers(source, [tier.name for tier in tiers])
        tiers = [tier for tier in tiers if tier.name in names]
    else:
        of_words = [tier for tier in tiers if _WORD_TIER.fullmatch(tier.name)]
        tiers = of_words or [tier for tier in tiers if not _PHONE_TIER.fullmatch(tier.name)]
    recording = Recording(needs_sorting=True)
    times: list[list[int]] = []
    for tier in tiers:
        spans = _spans(source, tier)
        labels = [label for *_, label in tier.intervals]
        # A chosen tier of another name holds words if no label has a space.
        named = _WORD_TIER.fullmatch(tier.name)
        if named or (source.tiers and all(len(label.split()) < 2 for label in labels)):
            speaker = (named[1] or NO_SPEAKER) if named else tier.name
            recording.tokens += map(_ALIGNER_MARKS.get, labels, labels, strict=True)
            recording.segments.append(Segment(speaker, len(labels), is_utterance=False))
            times += spans
        else:
            for label, span in zip(labels, spans, strict=True):
                recording.add_utterance(tier.name, label.split(), *span)
            times += [[UNTIMED, UNTIMED]] * (len(recording.tokens) - len(times))
    recording.times = np.array(times, np.intp).reshape(-1, 2)
    return {WHOLE_FILE: recording}


def _interval_tiers(source: SourceFile) -> list[_Tier]:
    if source.data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        try:
            source = replace(source, data=source.data.decode("utf-16").encode())
        except UnicodeDecodeError:
            raise source.error(None, "the file starts as UTF-16 but is damaged") from None
    text = source.text()
    if not text.lstrip().startswith("File type") or "TextGrid" not in text[:200]:
        raise source.error(1, "this is not a TextGrid; in Praat, use 'Save as text file'")
    # praatio finds the header by counting lines, and drops a last line that has no end.
    lines = list(filter(str.strip, text.split("\n")))
    tidy = "\n".join([*lines[:2], "", *lines[2:], ""])
    try:
        parsed = parseTextgridStr(tidy, includeEmptyIntervals=True)["tiers"]
    except PraatioException, ValueError, IndexError:
        if fault := _TIME_LINE.search(text):
            line = text.count("\n", 0, fault.start()) + 1
            raise source.error(line, "the time is not a plain number of seconds") from None
        raise source.error(None, "the TextGrid is damaged or cut short") from None
    tiers = [
        _Tier(tier["name"], tier["entries"]) for tier in parsed if tier["class"] == "IntervalTier"
    ]
    # praatio stops without a word where a file is cut short.
    for tier, stated in zip(tiers, _INTERVAL_COUNT.findall(tidy), strict=False):
        if (read := len(tier.intervals)) < int(stated):
            cause = f"tier {tier.name!r}, interval {read + 1} of {stated}, is missing or damaged"
            raise source.error(None, cause)
    if (count := _TIER_COUNT.search(tidy)) and len(parsed) < int(count[1]):
        raise source.error(None, f"tier {len(parsed) + 1} of {count[1]} is missing")
    return tiers


def _spans(source: SourceFile, tier: _Tier) -> list[list[int]]:
    seconds = [(number_or_nan(start), number_or_nan(end)) for start, end, _ in tier.intervals]
    for number, (start, end) in enumerate(seconds, 1):
        if not -MAX_SECONDS <= start <= end <= MAX_SECONDS:
            written = " to ".join(each[:40] for each in tier.intervals[number - 1][:2])
            cause = f"tier {tier.name!r}, interval {number}: {written} is not a span of seconds"
            raise source.error(None, cause)
    spans: list[list[int]] = milliseconds(np.maximum(seconds, 0)).tolist()
    return spans
