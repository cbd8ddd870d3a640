"""Writes a recording as CHAT. Each distinct token is spelled once; the rest is done in bulk."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, pick, where
from chatcompare.chat.bullets import DELIMITER
from chatcompare.chat.headers import ARBITRARY_CODES, CONVERTED_CORPUS, UNPUNCTUATED
from chatcompare.formats.phrases import may_join, with_phrases_joined
from chatcompare.formats.recording import UNTIMED, Recording, Token, Turns, time_order
from chatcompare.formats.speakers import name_comments, speaker_codes
from chatcompare.formats.spelling import COMMA, spell

# Where the source has no utterances, a pause of this length starts one.
PAUSE_MS = 500
# Evidence quotes whole lines, so longer runs of tokens are cut.
MAX_UTTERANCE_TOKENS = 100
_MAX_VOCABULARY = 500_000

_BULLET = f" {DELIMITER}%d_%d{DELIMITER}"
_NO_BULLET = "%.0s%.0s"  # Takes the two times and writes nothing.
_SAID, _ENDS_SENTENCE, _MAY_JOIN = 1, 2, 4


class _Vocabulary(dict[Token, int]):
    """Numbers tokens, and keeps how each is written. Every text ends in a space, or is empty."""

    def __init__(self) -> None:
        self.main: list[str] = []
        self.terminators: list[str] = []
        self.wor: list[str] = []  # Two formats for each token: without its times, and with them.
        self.flags = array("B")

    def __missing__(self, token: Token) -> int:
        items, words, terminator = spell(token)
        self.main.append(" ".join([*items, ""]))
        self.terminators.append(terminator)
        listed = " ".join(words).replace("%", "%%")
        untimed = f"{listed}{_NO_BULLET} " if words else _NO_BULLET
        # The times of a token that holds several words belong to none of them.
        self.wor += (untimed, f"{listed}{_BULLET} " if len(words) == 1 else untimed)
        self.flags.append(
            _SAID * (items not in ([], [COMMA]))
            | _ENDS_SENTENCE * bool(terminator)
            | _MAY_JOIN * may_join(token)
        )
        self[token] = number = len(self)
        return number

    def numbers(self, tokens: list[Token]) -> tuple[Ints, Ints]:
        """Each token's number and flags."""
        numbers = np.fromiter(map(self.__getitem__, tokens), np.intp, len(tokens))
        return numbers, np.frombuffer(self.flags, np.uint8).take(numbers)


class _Utterance(NamedTuple):
    speaker: str
    first: int
    stop: int
    start_ms: int
    end_ms: int
    has_word_times: bool


class ChatWriter:
    """One writer serves many recordings, which share most of their words."""

    def __init__(self) -> None:
        self._vocabulary = _Vocabulary()

    def write(self, recording: Recording, language: str) -> bytes:
        if recording.turns:
            return _write_turns(recording.turns, language)
        if len(self._vocabulary) > _MAX_VOCABULARY:
            self._vocabulary = _Vocabulary()
        numbers, flags = self._vocabulary.numbers(recording.tokens)
        if joining := where(flags & _MAY_JOIN != 0).tolist():
            recording = with_phrases_joined(recording, joining)
            numbers, flags = self._vocabulary.numbers(recording.tokens)
        times = _usable_times(recording, flags)
        utterances = _utterances(recording, flags, times)
        if recording.needs_sorting:
            utterances = _by_time(utterances)
        codes = speaker_codes(dict.fromkeys(each.speaker for each in utterances) or [""])
        is_unpunctuated = bool(utterances) and not (flags & _ENDS_SENTENCE).any()
        lines = [
            *_headers(codes, language, [UNPUNCTUATED] * is_unpunctuated),
            *self._tiers(utterances, codes, numbers, times),
            "@End\n",
        ]
        return "\n".join(lines).encode(errors="replace")

    def _tiers(
        self, utterances: list[_Utterance], codes: dict[str, str], numbers: Ints, times: Ints
    ) -> Iterator[str]:
        vocabulary = self._vocabulary
        main = pick(vocabulary.main, numbers)
        terminators = pick(vocabulary.terminators, numbers[[each.stop - 1 for each in utterances]])
        wor: list[str] = []
        flat_times: tuple[int, ...] = ()
        if any(each.has_word_times for each in utterances):
            wor = pick(vocabulary.wor, 2 * numbers + (times[:, 0] != UNTIMED))
            flat_times = tuple(times.ravel().tolist())
        for utterance, written in zip(utterances, terminators, strict=True):
            speaker, first, stop, start_ms, end_ms, has_word_times = utterance
            terminator = written or "."
            bullet = "" if start_ms == UNTIMED else _BULLET % (start_ms, end_ms)
            if stop - first > MAX_UTTERANCE_TOKENS:
                for place in range(first + MAX_UTTERANCE_TOKENS, stop, MAX_UTTERANCE_TOKENS):
                    main[place] = "\n\t" + main[place]
            text = "".join(main[first:stop]).strip(", \n\t").replace(" , , ", " , ")
            yield f"*{codes[speaker]}:\t{text} {terminator}{bullet}"
            if has_word_times and (
                words := "".join(wor[first:stop]) % flat_times[2 * first : 2 * stop]
            ):
                yield f"%wor:\t{words}{terminator}"


def _write_turns(turns: Turns, language: str) -> bytes:
    codes = speaker_codes(dict.fromkeys(turns.speakers) or [""])
    formats = {name: f"*{code}:\twww .{_BULLET}\n" for name, code in codes.items()}
    body = "".join(map(formats.__getitem__, turns.speakers)) % tuple(turns.times.ravel().tolist())
    lines = [*_headers(codes, language, [ARBITRARY_CODES]), f"{body}@End\n"]
    return "\n".join(lines).encode(errors="replace")


def _headers(codes: dict[str, str], language: str, comments: list[str]) -> list[str]:
    return [
        "@UTF8",
        "@Begin",
        f"@Languages:\t{language}",
        "@Participants:\t" + ", ".join(f"{code} Participant" for code in codes.values()),
        *(
            f"@ID:\t{language}|{CONVERTED_CORPUS}|{code}|||||Participant|||"
            for code in codes.values()
        ),
        *name_comments(codes),
        *(f"@Comment:\t{each}" for each in comments),
    ]


def _usable_times(recording: Recording, flags: Ints) -> Ints:
    """Punctuation has none, nor has a word that lacks one of the two or ends before it starts."""
    if recording.times is None:
        return np.full((len(flags), 2), UNTIMED)
    starts, ends = recording.times.T
    usable = (starts != UNTIMED) & (starts <= ends) & (flags & _SAID != 0)
    return np.where(usable[:, None], recording.times, UNTIMED)


def _utterances(recording: Recording, flags: Ints, times: Ints) -> list[_Utterance]:
    segments = [segment for segment in recording.segments if segment.size]
    if not segments:
        return []
    speakers, *columns = zip(*segments, strict=True)
    sizes, segment_starts, segment_ends, is_utterance = map(np.array, columns)
    has_span = (segment_starts != UNTIMED) & (segment_starts <= segment_ends)
    is_utterance &= has_span | (sizes <= MAX_UTTERANCE_TOKENS)  # Or else it is a paragraph.
    segment_at = np.arange(len(sizes)).repeat(sizes)
    is_said = flags & _SAID != 0
    is_timed = times[:, 0] != UNTIMED

    # Punctuation stays with the word before it, so only what is said can begin an utterance.
    said = where(is_said)
    sentences = (flags & _ENDS_SENTENCE != 0).cumsum()
    new_sentence = np.diff(sentences[said] - (flags[said] & _ENDS_SENTENCE != 0)) > 0
    later, earlier = said[1:], said[:-1]
    paused = is_timed[earlier] & (times[later, 0] - times[earlier, 1] >= PAUSE_MS)
    of_later = segment_at[later]
    begins = np.append(True, np.diff(segment_at) != 0)
    begins[later] |= ~is_utterance[of_later] & (new_sentence | (paused & ~has_span[of_later]))
    # An utterance that only has times as a whole cannot be cut.
    positions = np.arange(len(begins))
    offsets = positions - np.maximum.accumulate(positions * begins)
    begins |= (offsets % MAX_UTTERANCE_TOKENS == 0) & ~(is_utterance & has_span)[segment_at]

    firsts = where(begins)
    stops = np.append(firsts[1:], len(begins))
    owners = segment_at[firsts]
    ends = np.maximum.reduceat(times[:, 1], firsts)
    has_word_times = ends != UNTIMED
    latest = np.iinfo(np.intp).max
    starts = np.minimum.reduceat(np.where(is_timed, times[:, 0], latest), firsts)
    starts[~has_word_times] = UNTIMED
    takes_span = has_span[owners] & ((stops - firsts == sizes[owners]) | ~has_word_times)
    starts = np.where(takes_span, segment_starts[owners], starts)
    ends = np.where(takes_span, segment_ends[owners], ends)
    kept = np.logical_or.reduceat(is_said, firsts)
    fields = (each[kept].tolist() for each in (firsts, stops, starts, ends, has_word_times))
    return list(map(_Utterance, pick(list(speakers), owners[kept]), *fields, strict=True))


def _by_time(utterances: list[_Utterance]) -> list[_Utterance]:
    starts = np.array([each.start_ms for each in utterances], np.intp)
    return pick(utterances, time_order(starts))
