"""A recording as the inputs of the replays and as a regression fixture."""

import json
from itertools import accumulate, groupby, pairwise

import numpy as np

from benchmarks.corpus.recording import Recording

_MODEL = {
    "model_id": "invented/boundaries",
    "model_revision": "0" * 40,
    "normalization_revision": "lower-strip-ascii-punctuation-v1",
    "adjacency_policy_revision": "suppress-earlier-adjacent-nonordinary-v1",
}
_ACTIONS = ("ordinary", "period_boundary")


def utr_files(recording: Recording) -> dict[str, str]:
    heard = recording.right
    times = zip(heard.speech.starts_ms.tolist(), heard.speech.ends_ms.tolist(), strict=True)
    tokens = [
        {"text": word, "start_ms": start, "end_ms": end}
        for word, (start, end) in zip(heard.words, times, strict=True)
    ]
    return {
        f"{recording.name}_utr_input.cha": recording.chat(recording.left),
        f"{recording.name}_utr_tokens.json": json.dumps(tokens, indent=2),
    }


def utseg_files(recording: Recording) -> dict[str, str]:
    """Each speaker's turn is one utterance, which a boundary model has split."""
    side, speech = recording.left, recording.left.speech
    headers = list(side.headers(recording.name, recording.number, ["PAR0", "PAR1"]))
    before, after, items = headers.copy(), headers.copy(), []
    turns = np.flatnonzero(np.diff(speech.speakers, prepend=-1, append=-1)).tolist()
    for ordinal, (start, end) in enumerate(pairwise(turns)):
        words, label = side.words[start:end], f"*PAR{speech.speakers[start]}:\t"
        bullet = side.bullet.format(speech.starts_ms[start], speech.ends_ms[end - 1])
        raw = [*(np.diff(speech.turns[start:end]) > 0).tolist(), True]
        applied = [this and not following for this, following in pairwise([*raw, False])]
        groups = list(accumulate(applied[:-1], initial=0))
        before.append(f"{label}{' '.join(words)} . {bullet}")
        if groups[-1]:
            children = groupby(range(len(words)), groups.__getitem__)
            after += [f"{label}{' '.join(words[at] for at in child)} ." for _, child in children]
        else:
            after.append(before[-1])
        if len(words) > 1:
            item = {"item_ordinal": ordinal, "words": words, "text": " ".join(words)}
            items.append(item | {"prediction": _prediction(groups, raw, applied)})
    evidence = {"schema_version": 4, "phase": "post_chat", "language": "eng", "items": items}
    return {
        f"{recording.name}_pre_utseg.cha": "\n".join([*before, "@End\n"]),
        f"{recording.name}_post_chat_utseg_evidence.json": json.dumps(evidence),
        f"{recording.name}_post_utseg.cha": "\n".join([*after, "@End\n"]),
    }


def _prediction(groups: list[int], raw: list[bool], applied: list[bool]) -> dict[str, object]:
    words = [
        {
            "kind": "classified",
            "raw_action": _ACTIONS[predicted],
            "applied_action": _ACTIONS[kept],
            "boundary_probability_micros": 900_000 * predicted + at % 1000 * 37,
        }
        for at, (predicted, kept) in enumerate(zip(raw, applied, strict=True))
    ]
    evidence = _MODEL | {"word_evidence": words}
    return {"source": "boundary_model", "assignments": groups, "evidence": evidence}


def fixture_files(recording: Recording) -> dict[str, str]:
    """A fixture whose assertions all hold, so that its run must exit with 0."""
    folder = f"align/regressions/align-regression-{recording.number + 1:03}"
    last = len(recording.left.firsts) - 1
    source = {
        "command": "align",
        "language": "eng",
        "input_chat": "input.cha",
        "audio": f"{recording.name}.wav",
        "source": {"report": "none", "original_chat": "generated"},
        "bug": {"summary": "None.", "class": "benchmark", "affected_main_tier_index": 0},
        "assertions": [
            {"kind": "min_main_tier_utterance_count", "threshold_count": last + 1},
            {"kind": "utterance_bullet_monotonicity_preserved"},
            {"kind": "media_header_matches_input_basename"},
            {"kind": "no_silent_timing_strip"},
            {"kind": "min_utr_coverage_percent", "threshold_percent": 90},
        ],
    }
    chat = recording.chat(recording.left)
    files = {"source.json": json.dumps(source), "input.cha": chat, "actual.cha": chat}
    return {f"{folder}/{name}": content for name, content in files.items()}
