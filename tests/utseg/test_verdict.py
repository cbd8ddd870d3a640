"""Generated comments, the comparison and the report."""

import pytest
from blake3 import blake3
from support import chat
from utseg.builders import post_chat, report, sidecar

from chatcompare.errors import InputError

PLAIN = chat("*A:\thi .")
UNCHECKED = "Unchecked output of ASR model"


def with_comment(text):
    return post_chat(PLAIN, sidecar(), chat("*A:\thi .", f"@Comment:\t{text}"))


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("[fc-ba3 align | a=1 ; b= ; c=x=y | today]", "command", "align"),
        ("[ba3 two words | today]  ", "command", "two words"),
        ("[ba3 align | a=1 ;\n\tb=2 | to | day]", "command", "align"),
        (f"fc-ba3 9f, ASR engine w (a, b.1). {UNCHECKED}, DO NOT USE.", "engine", "w (a, b.1)"),
        (f"Batchalign 0.7, ASR Engine w. {UNCHECKED}.", "engine", "w"),
        (f"Batchalign 0.7, ASR Engine w. {UNCHECKED}, DO NOT USE.", "engine", "w"),
    ],
)
def test_generated_comments_are_set_aside(text, key, value):
    replay = with_comment(text)
    kind = "stamp" if key == "command" else "unchecked_asr_warning"
    assert replay.reproduced
    assert report(replay)["set_aside"] == {
        "recomputed": [],
        "retained": [{"kind": kind, key: value}],
    }


@pytest.mark.parametrize(
    "text",
    [
        UNCHECKED,
        f"fc-ba3 9f, ASR engine w. {UNCHECKED}.",
        f"fc-ba3 9 f, ASR engine w. {UNCHECKED}, DO NOT USE.",
        f"Batchalign 0.7, ASR engine w. {UNCHECKED}.",
        "[ba3]",
        "see [ba3 align | today]",
    ],
)
def test_near_misses_are_compared(text):
    assert with_comment(text).first_difference == 5


def test_a_com_tier_is_never_set_aside():
    assert (
        post_chat(PLAIN, sidecar(), chat("*A:\thi .", "%com:\t[ba3 a | b]")).first_difference == 4
    )


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[ba3 a | today", "does not end in"),
        ("[ba3  | today]", "names no command"),
        ("[ba3 a]", "must follow the command"),
        ("[ba3 a |today]", "must follow the command"),
        ("[ba3 a | ]", "has no time"),
        ("[ba3 a | k=v | ]", "has no time"),
        ("[fc-ba3 a | k | today]", "'k' is not KEY=VALUE"),
        ("[fc-ba3 a | =v | today]", "'=v' is not KEY=VALUE"),
        ("[fc-ba3 a | k=1 ; k=2 | today]", "'k' is repeated"),
    ],
)
def test_a_damaged_stamp_is_refused(text, fault):
    with pytest.raises(InputError, match=f"out.cha:6: damaged stamp: .*{fault}"):
        with_comment(text)


def test_a_difference_is_reported_and_shown():
    source = chat("@Comment:\t[ba3 transcribe | today]", "*A:\ta b .")
    retained = chat("*A:\ta . •1_2•", "%com:\tc", "*A:\tb .", "@Blank")
    replay = post_chat(source, sidecar("a | b"), retained)
    found = report(replay)
    assert list(found) == [
        *("schema_version", "build", "pass", "evidence", "retained_output", "language"),
        *("bound_items", "set_aside", "outcome"),
    ]
    identity = {"path": "in.cha", "bytes": len(source), "blake3": blake3(source).hexdigest()}
    assert list(found["pass"].items()) == [
        ("kind", "post_chat"),
        ("input_chat", identity),
        ("utterances_before", 1),
        ("utterances_after", 2),
    ]
    assert found["retained_output"]["blake3"] == blake3(retained).hexdigest()
    assert found["set_aside"]["recomputed"] == [{"kind": "stamp", "command": "transcribe"}]
    assert found["outcome"] == {
        "kind": "differing",
        "recomputed_lines": 7,
        "retained_lines": 8,
        "first_difference": {"kind": "line", "index": 4},
    }
    assert (replay.bound_items, replay.utterances, replay.retained_lines) == (1, 2, 8)
    assert replay.difference.split("\n") == [
        "out.cha: not reproduced: 7 lines recomputed and 8 retained, first differing at index 4",
        "recomputed:",
        "    *A:\ta .",
        "retained (out.cha:5):",
        "    *A:\ta . •1_2•",
        "    %com:\tc",
    ]


def test_a_file_cut_short_differs_in_length_and_is_warned_of():
    replay = post_chat(PLAIN, sidecar(), PLAIN.replace(b"@End\n", b""))
    assert report(replay)["outcome"]["first_difference"] == {"kind": "length"}
    assert report(replay)["warnings"] == [
        "out.cha:5: there is no @End, so the file may be cut short"
    ]
    assert replay.difference.endswith("retained:\n    (the document has ended)")


def test_the_way_a_file_was_saved_is_no_difference():
    resaved = b"\xef\xbb\xbf" + chat("*A:\t hi\n\n\t.").replace(b"\n", b"\r\n")
    assert post_chat(PLAIN, sidecar(), resaved).reproduced
    assert post_chat(resaved, sidecar(), PLAIN).reproduced
