"""Small artifacts for the replay's tests. A `|` among words marks a recorded boundary."""

import json

from support import chat

from chatcompare.evaluate.artifacts import Artifact
from chatcompare.evaluate.utseg import replay_post_chat, replay_pre_asr

NONORDINARY = "suppress-earlier-adjacent-nonordinary-v1"
BOUNDARIES = "suppress-earlier-adjacent-boundaries-v1"


def artifact(name, content):
    return Artifact(name, content if isinstance(content, bytes) else json.dumps(content).encode())


def item(words, ordinal=0, assignments=None):
    if isinstance(words, str):
        groups = [part.split() for part in words.split("|")]
        words = [word for group in groups for word in group]
        assignments = assignments or [number for number, group in enumerate(groups) for _ in group]
    prediction = {"source": "constituency", "assignments": assignments}
    return {
        "item_ordinal": ordinal,
        "words": words,
        "text": " ".join(words),
        "prediction": prediction,
    }


def sidecar(*items, phase="post_chat", language="eng"):
    items = [item(each, at) if isinstance(each, str) else each for at, each in enumerate(items)]
    return {"schema_version": 4, "phase": phase, "language": language, "items": items}


def post_chat(input_chat, evidence, output_chat):
    return replay_post_chat(
        artifact("in.cha", input_chat),
        artifact("evidence.json", evidence),
        artifact("out.cha", output_chat),
    )


def response(*tokens, language="eng"):
    """Each token is its text, or its text, start, end and perhaps speaker."""
    keys = ("text", "start_s", "end_s", "speaker")
    rows = [(token,) if isinstance(token, str) else token for token in tokens]
    return {"lang": language, "tokens": [dict(zip(keys, row, strict=False)) for row in rows]}


def transcript(*lines, language="eng", speakers=("PAR0",), media=None):
    """The file that a run builds from a response, around these lines."""
    top = [
        "@UTF8",
        "@Begin",
        f"@Languages:\t{language}",
        "@Participants:\t" + ", ".join(f"{code} Participant" for code in speakers),
        *(f"@ID:\t{language}|corpus_name|{code}|||||Participant|||" for code in speakers),
        *([f"@Media:\t{media}, audio"] if media else []),
    ]
    return "\n".join([*top, *lines, "@End", ""]).replace("•", "\x15").encode()


def pre_asr(asr, items, output_chat, compounds=None, corrections=None, **options):
    if not isinstance(items, dict):
        items = sidecar(*items, phase="pre_chat", language=asr["lang"])
    return replay_pre_asr(
        artifact("asr.json", asr),
        artifact("evidence.json", items),
        artifact("out.cha", output_chat),
        compounds=None if compounds is None else artifact("pairs.json", compounds),
        cantonese_corrections=None if corrections is None else artifact("yue.json", corrections),
        **options,
    )


def report(replay):
    return json.loads(replay.report)


def assert_splits(lines, evidence_item, expected, **headers):
    replay = post_chat(chat(*lines, **headers), sidecar(evidence_item), chat(*expected, **headers))
    assert replay.reproduced, replay.difference
