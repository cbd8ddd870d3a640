"""Admission of the sidecar: its shape, and whether its decisions follow from what it records."""

import json
import re

import pytest
from utseg.builders import BOUNDARIES, NONORDINARY, artifact, item, sidecar

from chatcompare.errors import InputError
from chatcompare.evaluate.utseg.admission import admit

ACTIONS = {
    "o": "ordinary",
    "C": "capitalized_onset",
    ",": "comma",
    ".": "period_boundary",
    "?": "question_boundary",
    "!": "exclamation_boundary",
}
UNCLASSIFIED = {"_": "normalization_omission", "s": "model_short_circuit"}
GONE = object()


def state(raw, applied):
    if raw in UNCLASSIFIED:
        return {"kind": UNCLASSIFIED[raw]}
    actions = {"raw_action": ACTIONS[raw], "applied_action": ACTIONS[applied]}
    return {"kind": "classified", **actions, "boundary_probability_micros": 5}


def modelled(raw, applied, groups, policy=NONORDINARY):
    entry = item(["w"] * len(raw), 7, list(map(int, groups)))
    entry["prediction"] |= {
        "source": "boundary_model",
        "evidence": {
            "model_id": "test/model",
            "model_revision": "a" * 40,
            "normalization_revision": "lower-strip-ascii-punctuation-v1",
            "adjacency_policy_revision": policy,
            "word_evidence": list(map(state, raw, applied, strict=True)),
        },
    }
    return sidecar(entry)


def with_receipt(groups="00011", listed=(1,), revision="adjacency_preserve_exact_retraces_v1"):
    """The local policy splits before words 1 and 3, and the worker's only before word 3."""
    evidence = modelled(".C.o.", ".C.o.", groups, BOUNDARIES)
    evidence["items"][0]["prediction"]["local_decision"] = {
        "revision": revision,
        "worker_adjacency_policy_revision": NONORDINARY,
        "local_adjacency_policy_revision": BOUNDARIES,
        "worker_assignments": [0, 0, 0, 1, 1],
        "suppressed_split_before_word_indices": list(listed),
    }
    return evidence


def changed(evidence, key, value):
    """Set or remove the first key of this name, at any depth."""
    waiting = [evidence]
    while key not in (place := waiting.pop(0)):
        inner = place.values() if isinstance(place, dict) else place
        waiting += [each for each in inner if isinstance(each, dict | list)]
    place[key] = value
    if value is GONE:
        del place[key]
    return evidence


def assignments(evidence):
    (only,) = admit(artifact("e.json", evidence), "post_chat").items
    return "".join(map(str, only.prediction.assignments))


def assert_refused(evidence, reason):
    with pytest.raises(InputError, match=f"^e.json.*{re.escape(reason)}"):
        admit(artifact("e.json", evidence), "post_chat")


@pytest.mark.parametrize(
    ("policy", "raw", "applied", "groups"),
    [
        (NONORDINARY, "o?Co", "ooCo", "0000"),
        (BOUNDARIES, "o?Co", "o?Co", "0011"),
        (NONORDINARY, "!.?oo", "oo?oo", "00011"),
        (BOUNDARIES, "!.?oo", "oo?oo", "00011"),
        (NONORDINARY, "!__,o", "o__,o", "00000"),
        (BOUNDARIES, "!__,o", "!__,o", "01111"),
        (NONORDINARY, "C,.o._", "oo.o._", "000112"),
        (NONORDINARY, "s", "s", "0"),
    ],
)
def test_only_the_policys_own_decision_is_admitted(policy, raw, applied, groups):
    assert assignments(modelled(raw, applied, groups, policy)) == groups
    assert_refused(modelled(raw, applied, groups[:-1] + "9", policy), "is 9, but suppress")
    if raw != applied:
        assert_refused(modelled(raw, raw, groups, policy), "applied_action is")


def test_numbers_without_evidence_may_skip_or_fall():
    assert assignments(sidecar(item("a b c", assignments=[5, 9, 2]))) == "592"


def test_unknown_keys_and_a_null_receipt_are_ignored():
    evidence = modelled("o_", "o_", "00") | {"new": 1}
    evidence["items"][0]["prediction"] |= {"local_decision": None, "new": []}
    assert assignments(evidence) == "00"


@pytest.mark.parametrize(
    ("key", "value", "reason"),
    [
        ("schema_version", 3, "schema version 3, and only version 4"),
        ("schema_version", 4.0, "schema_version: should be a valid integer"),
        ("schema_version", GONE, "'schema_version' is missing"),
        ("phase", "pre_chat", "phase is pre_chat, not post_chat"),
        ("phase", "later", "phase: should be"),
        ("language", 1, "language: should be a valid string"),
        ("items", GONE, "'items' is missing"),
        ("item_ordinal", True, "item_ordinal: should be a valid integer"),
        ("item_ordinal", "1", "item_ordinal: should be a valid integer"),
        ("item_ordinal", -1, "item_ordinal: should be greater than or equal to 0"),
        ("source", "guess", "'guess'"),
        ("source", [], "prediction"),
        ("evidence", GONE, "evidence' is missing"),
        ("model_revision", "A" * 40, "model_revision"),
        ("model_revision", "a" * 40 + "\n", "model_revision"),
        ("normalization_revision", "v2", "normalization_revision"),
        ("adjacency_policy_revision", "v2", "adjacency_policy_revision"),
        ("kind", "other", "'other'"),
        ("raw_action", "stop", "raw_action"),
        ("boundary_probability_micros", 1_000_001, "boundary_probability_micros"),
        ("revision", "v9", "local_decision.revision"),
        ("assignments", [0], "items[0] (item_ordinal 7): assignments has length 1"),
        ("model_id", "", "model_id is empty"),
        ("word_evidence", [], "word_evidence has length 0"),
        ("applied_action", "ordinary", "word_evidence[0].applied_action is ordinary"),
        ("local_adjacency_policy_revision", NONORDINARY, "but the evidence declares"),
        ("worker_assignments", [0], "worker_assignments has length 1"),
        ("worker_assignments", [0, 1, 1, 2, 2], "worker_assignments[1] is 1"),
        ("local_decision", None, "assignments[1] is 0"),
    ],
)
def test_each_fault_is_refused_by_name(key, value, reason):
    assert_refused(changed(with_receipt(), key, value), reason)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (b"{", "not valid JSON"),
        (b"[]", "should be a table"),
        (b"\xff", "not UTF-8"),
        (b'{"phase": "post_chat", ' + json.dumps(sidecar()).encode()[1:], "'phase' is repeated"),
    ],
)
def test_a_file_that_is_no_sidecar_is_refused(text, reason):
    assert_refused(text, reason)


def test_a_genuine_receipt_is_admitted():
    assert assignments(with_receipt()) == "00011"
    assert assignments(with_receipt("01122", [])) == "01122"
    assert assignments(with_receipt("01122", [], "adjacency_only_v1")) == "01122"


@pytest.mark.parametrize(
    ("receipt", "reason"),
    [
        (("01122", [1]), "assignments[1] is 1, but the receipt gives 0"),
        (("00011", []), "assignments[1] is 0, but the receipt gives 1"),
        (("01111", [3]), "assignments[3] is 1, but the receipt gives 2"),
        (("00011", [1], "adjacency_only_v1"), "the receipt gives 1"),
        (("01122", [1], "adjacency_only_v1"), "is [1], but adjacency_only_v1 suppresses []"),
        *((("00011", odd), "suppresses [1]") for odd in ([1, 1], [0, 1], [1, 2], [1, 3], [1, 5])),
    ],
)
def test_a_forged_receipt_is_refused(receipt, reason):
    assert_refused(with_receipt(*receipt), reason)
