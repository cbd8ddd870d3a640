"""Praat's TextGrid, in the long and the short form."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr

from chatcompare.arrays import Ints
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
from chatcompare.formats.textgrid_faults import first_fault, is_whole
from chatcompare.formats.tiers import chosen_tiers

_WORD_TIER = re.compile(r"(?:(.*) - )?words?", re.IGNORECASE | re.DOTALL)
_PHONE_TIER = re.compile(r"(?:.* - )?phone(?:me)?s?", re.IGNORECASE | re.DOTALL)
# What forced aligners write for silence and for a word that they do not know.
_ALIGNER_MARKS = {"sp": "", "sil": "", "<eps>": "", "<sil>": "", "spn": "<unk>"}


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
    times: list[Ints] = [np.empty((0, 2), np.intp)]
    for tier in tiers:
        spans = _spans(source, tier)
        labels = [label for *_, label in tier.intervals]
        # A chosen tier of another name holds words if no label has a space.
        named = _WORD_TIER.fullmatch(tier.name)
        if named or (source.tiers and all(len(label.split()) < 2 for label in labels)):
            speaker = (named[1] or NO_SPEAKER) if named else tier.name
            recording.tokens += map(_ALIGNER_MARKS.get, labels, labels, strict=True)
            recording.segments.append(Segment(speaker, len(labels), is_utterance=False))
            times.append(spans)
        else:
            before = len(recording.tokens)
            for label, span in zip(labels, spans.tolist(), strict=True):
                recording.add_utterance(tier.name, label.split(), *span)
            times.append(np.full((len(recording.tokens) - before, 2), UNTIMED))
    recording.times = np.concatenate(times)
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
        raise first_fault(source, text) from None
    if not is_whole(text, [tier["entries"] for tier in parsed]):
        raise first_fault(source, text)
    return [
        _Tier(tier["name"], tier["entries"]) for tier in parsed if tier["class"] == "IntervalTier"
    ]


def _spans(source: SourceFile, tier: _Tier) -> Ints:
    written = [time for interval in tier.intervals for time in interval[:2]]
    seconds = np.fromiter(map(number_or_nan, written), float, len(written)).reshape(-1, 2)
    starts, ends = seconds.T
    is_span = (starts >= -MAX_SECONDS) & (starts <= ends) & (ends <= MAX_SECONDS)
    for index in np.flatnonzero(~is_span).tolist():
        span = " to ".join(each[:40] for each in tier.intervals[index][:2])
        cause = f"tier {tier.name!r}, interval {index + 1}: {span} is not a span of seconds"
        raise source.error(None, cause)
    return milliseconds(np.maximum(seconds, 0))
