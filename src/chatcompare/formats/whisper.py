"""The JSON of openai-whisper, WhisperX, faster-whisper and whisper-timestamped."""

import json

import msgspec
import numpy as np
import regex
from msgspec import Struct

from chatcompare.arrays import Ints
from chatcompare.formats.recording import (
    MAX_SECONDS,
    WHOLE_FILE,
    Recording,
    Recordings,
    Segment,
    SourceFile,
    milliseconds,
    speaker_turns,
)
from chatcompare.formats.speakers import NO_SPEAKER

_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Myanmar}\p{Khmer}\p{Tibetan}ー。、，？！]"
)


class _Word(Struct, gc=False):
    word: str | None = None
    text: str | None = None
    start: float | None = None
    end: float | None = None
    speaker: str | int | None = None


class _Segment(Struct, gc=False):
    text: str | None = None
    start: float | None = None
    end: float | None = None
    speaker: str | int | None = None
    words: list[_Word] | None = None


class _Result(Struct):
    segments: list[_Segment]
    language: str | None = None


def read(source: SourceFile) -> Recordings:
    result = _decoded(source)
    recording = Recording(language=result.language or "")
    spans = _times(source, [(each.start, each.end) for each in result.segments])
    seconds: list[tuple[float | None, float | None]] = []
    for index, (segment, span) in enumerate(zip(result.segments, spans.tolist(), strict=True)):
        speaker = NO_SPEAKER if segment.speaker is None else str(segment.speaker)
        if segment.words:
            words = _whole_words(source, index, segment.words, segment.text)
            recording.tokens += [word.word or "" for word in words]
            seconds += [(word.start, word.end) for word in words]
            turns = _turns(words, speaker)
            if len(turns) == 1:
                is_untimed = all(word.start is None for word in words)
                turns = [Segment(turns[0].speaker, len(words), span[0], span[1], is_untimed)]
            recording.segments += turns
        elif segment.text is None:
            raise source.error(None, f"segments[{index}] has neither text nor words")
        else:
            texts = segment.text.split()
            recording.add_utterance(speaker, texts, *span)
            seconds += [(None, None)] * len(texts)
    if any(segment.words for segment in result.segments):
        recording.times = _times(source, seconds)
    return {WHOLE_FILE: recording}


def _decoded(source: SourceFile) -> _Result:
    try:
        # WhisperX writes NaN, which only Python's own decoder takes.
        value = json.loads(source.text())
        return msgspec.convert({"segments": value} if isinstance(value, list) else value, _Result)
    except json.JSONDecodeError as error:
        raise source.error(error.lineno, f"this is not JSON: {error.msg}") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = str(error).replace("`$.", "`")
        raise source.error(None, f"this is not Whisper's JSON: {cause}") from None


def _times(source: SourceFile, seconds: list[tuple[float | None, float | None]]) -> Ints:
    values = np.array(seconds, float).reshape(-1, 2)
    for time in values[abs(values) > MAX_SECONDS][:1].tolist():
        raise source.error(None, f"the time {time} is past the limit of {MAX_SECONDS:,} seconds")
    return milliseconds(np.where(values < 0, 0, values))


def _whole_words(
    source: SourceFile, index: int, pieces: list[_Word], said: str | None
) -> list[_Word]:
    """Where words start with a space, one that has none continues the last: ` 3`, `.5`, `%`."""
    texts = [piece.text if piece.word is None else piece.word for piece in pieces]
    if None in texts:
        place = f"segments[{index}].words[{texts.index(None)}]"
        raise source.error(None, f"{place} has neither word nor text")
    is_spaced = any(text and text[0] == " " for text in texts)
    words: list[_Word] = []
    for piece, text in zip(pieces, texts, strict=True):
        piece.word = text
        if is_spaced and text and text[0] != " " and words and _joins(words[-1], text, said):
            words[-1].word = f"{words[-1].word}{text}"
            words[-1].end = piece.end
        else:
            words.append(piece)
    return words


def _joins(before: _Word, piece: str, said: str | None) -> bool:
    """The segment's text, if it has one, must show them joined."""
    word = (before.word or "").strip()
    return not _UNSPACED.search(word[-1:] + piece[0]) and (not said or word + piece in said)


def _turns(words: list[_Word], segment_speaker: str) -> list[Segment]:
    """A word with no speaker has that of the word before it, or else of its segment."""
    speakers = []
    speaker = segment_speaker or next(
        (str(word.speaker) for word in words if word.speaker is not None), NO_SPEAKER
    )
    for word in words:
        speaker = speaker if word.speaker is None else str(word.speaker)
        speakers.append(speaker)
    return speaker_turns(speakers)
