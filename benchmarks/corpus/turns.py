"""Who spoke when in a recording, and what a diarizer makes of it: about 15% DER."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from benchmarks.corpus.recording import Recording
from benchmarks.corpus.speech import Ints

_OVERLAPPING, _OVERLAP_MS = 0.15, 1800
_MISSED, _CONFUSED = 0.02, 0.06
_JITTER_MS = 120
_SPEAKERS = 2, 9


class _Turns(NamedTuple):
    speakers: Ints
    starts_ms: Ints
    ends_ms: Ints
    utterances: Ints


def turn_files(suffix: str, recording: Recording) -> dict[str, str]:
    """As RTTM, or as CHAT with the recording's words."""
    side, chance = recording.left, np.random.default_rng(recording.number)
    speech, count, people = side.speech, len(side.firsts), int(chance.integers(*_SPEAKERS))
    early = (chance.random(count) < _OVERLAPPING) * chance.integers(0, _OVERLAP_MS, count)
    left = _Turns(
        speech.speakers[side.firsts] % people,
        np.maximum(speech.starts_ms[side.firsts] - early, 0),
        speech.ends_ms[side.lasts],
        np.arange(count),
    )
    heard = np.where(
        chance.random(count) < _CONFUSED, chance.integers(people, size=count), left.speakers
    )
    shifts = chance.normal(0, _JITTER_MS, (2, count)).astype(np.int64)
    starts = np.maximum(left.starts_ms + shifts[0], 0)
    ends = np.maximum(left.ends_ms + shifts[1], starts + 50)
    is_found = chance.random(count) >= _MISSED
    found = (chance.permutation(people)[heard], starts, ends, left.utterances)
    right = _Turns(*(each[is_found] for each in found))

    texts = [text.partition("\x15")[0] for text in side.main()]
    return {
        f"{folder}/{recording.name}.{suffix}": (
            _rttm(recording.name, rows) if suffix == "rttm" else _chat(people, texts, rows)
        )
        for folder, turns in (("left", left), ("right", right))
        for rows in [zip(*(each.tolist() for each in turns), strict=True)]
    }


def _rttm(name: str, rows: Iterable[tuple[int, ...]]) -> str:
    return "".join(
        f"SPEAKER {name} 1 {start / 1000:.3f} {(end - start) / 1000:.3f} <NA> <NA> "
        f"SP{speaker} <NA> <NA>\n"
        for speaker, start, end, _ in rows
    )


def _chat(people: int, texts: list[str], rows: Iterable[tuple[int, ...]]) -> str:
    participants = ", ".join(f"SP{each} Participant" for each in range(people))
    body = "".join(
        f"*SP{speaker}:\t{texts[utterance]}\x15{start}_{end}\x15\n"
        for speaker, start, end, utterance in rows
    )
    return f"@UTF8\n@Begin\n@Languages:\tcym, eng\n@Participants:\t{participants}\n{body}@End\n"
