"""Requests, splitting and the refusals of the post-chat pass."""

import json
import re

import pytest
from support import SHARED, chat, needs_shared
from utseg.builders import assert_splits, item, post_chat, report, sidecar

from chatcompare.chat.structure import parse_document, read_document
from chatcompare.errors import InputError
from chatcompare.evaluate.utseg.post_chat import collect_requests

PLAIN = chat("*A:\tup down .")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("sure ,", "sure ,"),
        ("(a)round ice+cream no:: wug@n [*] Top_Cat", "around icecream no wug Top_Cat"),
        ("lemme [: let me] “see <it now> [!]”", "let me see it now"),
        ("a [/] <b , c> [//] d [e] e f", "e f"),
        ("&-uh &+b &~ga 0is xxx Www a &=sighs (.) &*B:mhm ; → b •1_2•", "a b"),
        ("+< [- spa] a ‡ b", "a ‡ b"),
        ("xx ♪ [/] ♪ - #1 <yy -> [/] a", "xx ♪ - #1 a"),
    ],
)
def test_request_words(content, words):
    document = parse_document(chat("*A:\tlone .", f"*A:\t{content} . [+ x]"))
    assert collect_requests(document) == [(1, words.split(), 6)]


@needs_shared
def test_requests_are_the_words_that_the_official_parser_hands_to_segmentation():
    folder = SHARED / "chat-reference"
    records = map(json.loads, (folder / "expected.jsonl").read_bytes().splitlines())
    valid = [record for record in records if record["valid"]]
    assert len(valid) > 50
    for record in valid:
        official = enumerate(utterance["mor"] for utterance in record["utterances"])
        requests = collect_requests(read_document(folder / record["path"]))
        assert [each[:2] for each in requests] == [each for each in official if len(each[1]) > 1]


@pytest.mark.parametrize(
    ("parent", "evidence", "children"),
    [
        ("a b c ? •1_9•", "a | b | c", ["a .", "b .", "c ?"]),
        ("a &-uh (.) &=sighs b .", "a | b", ["a &-uh (.) &=sighs .", "b ."]),
        ("&-uh a b .", item("a b", 0, [3, 4]), ["&-uh a .", "b ."]),
        ("a <b c> [//] &-uh d [/] d .", "a | d", ["a .", "<b c> [//] &-uh d [/] d ."]),
        ("a b c [/] .", "a | b", ["a .", "b c [/] ."]),
        ("a x [e] b .", "a | b", ["a x [e] .", "b ."]),
        ("<a b> [!] c .", "a | b c", ["<a b> [!] .", "c ."]),
        ("gonna [: going to] go .", "going | to | go", ["gonna [: going to] .", "go ."]),
        ("a, b c .", item("a , b c", 0, [1, 0, 1, 0]), ["c .", "a b ."]),
        ("a,b .", item("a , b", 0, [0, 1, 0]), ["a b ."]),
        ("a , → b ; c .", "a | , b | c", ["a .", "b ; .", "c ."]),
        ("a , b .", "a , | b", ["a , .", "b ."]),
        ("a b , ! •1_9•", "a b | ,", ["a b ! •1_9•"]),
        ("“a b” . •1_9•", "a | b", ["“a b” . •1_9•"]),
        (", ‡ ? •1_9•", ", | ‡", [", ‡ ? •1_9•"]),
        ("+, [- spa] a b +/. [+ x]", "a | b", ["+, [- spa] a .", "[- spa] b +/. [+ x]"]),
    ],
)
def test_main_tier_is_split(parent, evidence, children):
    assert_splits([f"*A:\t{parent}"], evidence, [f"*A:\t{child}" for child in children])


def test_ca_needs_no_terminator():
    assert_splits(["*A:\ta b"], "a | b", ["*A:\ta .", "*A:\tb ."], headers=["@Options:\tCA"])


def test_an_unsplit_utterance_keeps_everything():
    lines = ["*A:\t, a b . •1_9•", "%mor:\tnot ? morphology", "%wor:\tother •2_3• ."]
    assert_splits(lines, item(", a b", 0, [4, 4, 4]), lines)


def test_tiers_are_dropped_or_go_to_the_first_child():
    dropped = (
        "mor",
        "gra",
        "pho",
        "mod",
        "sin",
        "xcoref",
        "modsyl",
        "xphosyl",
        "phoaln",
        "xphoint",
    )
    parent = [
        "*A:\ta b .",
        "%wor:\ta b .",
        "%xnew:\tn",
        *(f"%{t}:\tt" for t in dropped),
        "%com:\tc",
    ]
    children = ["*A:\ta .", "%xnew:\tn", "%com:\tc", "%wor:\ta .", "*A:\tb .", "%wor:\tb ."]
    assert_splits(parent, "a | b", children)


def test_wor_is_divided_and_gives_the_bullets():
    parent = [
        "*A:\t&-uh &+k xxx goed [: went] , so [/] so: ? •0_99•",
        "%wor:\t[- spa] uh •10_30• goed •5_20• , so •40_50• so •50_60• ?",
    ]
    children = [
        "*A:\t&-uh &+k xxx goed [: went] . •5_30•",
        "%wor:\t[- spa] uh •10_30• goed •5_20• , .",
        "*A:\tso [/] so: ? •40_60•",
        "%wor:\t[- spa] so •40_50• so •50_60• ?",
    ]
    assert_splits(parent, "went | , so", children)


@pytest.mark.parametrize("second", ["b", "b •3_3•", "b •4_3•"])
def test_one_word_without_a_duration_costs_every_child_its_bullet(second):
    children = ["*A:\ta .", "%wor:\ta •1_2• .", "*A:\tb .", f"%wor:\t{second} ."]
    assert_splits(["*A:\ta b . •1_9•", f"%wor:\ta •1_2• {second} ."], "a | b", children)


def test_a_child_without_a_slot_costs_every_child_its_bullet():
    parent = ["*A:\ta xxx [: b] . •1_9•", "%wor:\ta •1_2• ."]
    assert_splits(parent, "a | b", ["*A:\ta .", "%wor:\ta •1_2• .", "*A:\txxx [: b] ."])


@pytest.mark.parametrize("wor", ["a •1_2•", "A •1_2• b •2_3•", "a •1_2• b •2_3• c •3_4•"])
def test_a_wor_tier_that_does_not_fit_is_dropped(wor):
    assert_splits(["*A:\ta b . •1_9•", f"%wor:\t{wor} ."], "a | b", ["*A:\ta .", "*A:\tb ."])


def assert_refused(reason, input_chat=PLAIN, evidence=("up down",), output_chat=PLAIN):
    with pytest.raises(InputError, match=re.escape(reason)):
        post_chat(input_chat, sidecar(*evidence), output_chat)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (PLAIN.replace(b"up", b"\xe9"), "5: the file is not UTF-8"),
        (chat("*A:\tup [/ down ."), "5: unbalanced square brackets"),
        (chat("*A:\tup .", "down"), '6: the line "down" is of no known kind'),
        (chat("*A:\tup [zz] down ."), "5: a bracket code is unknown"),
        (chat("*A:\t<up down ."), "5: a bracket is unmatched"),
        (chat("*A:\tup . down ."), "5: words follow the terminator"),
        (chat("*A:\tup down . •1_2• [+ x]"), "5: only postcodes and then one bullet may follow"),
        (chat("*A:\tup down . •1_2• •3_4•"), "5: only postcodes and then one bullet may follow"),
        (chat("*A:\tup down . [!]"), "5: only postcodes and then one bullet may follow"),
        (chat("*A:\tup down ? ."), "5: only postcodes and then one bullet may follow"),
        (chat("*A:\tup down . •1-2•"), "5: a time bullet is malformed"),
        (chat("*A:\tup down .", "%wor:\tup •1-2• down ."), "6: a time bullet is malformed"),
        (chat("%com:\tearly", "*A:\tup down ."), "5: a dependent tier follows no utterance"),
        (chat("@Comment:\t[ba3 x]", "*A:\tup down ."), "5: damaged stamp"),
    ],
)
def test_a_damaged_transcript_is_refused_on_either_side(data, reason):
    assert_refused(f"in.cha:{reason}", input_chat=data)
    assert_refused(f"out.cha:{reason}", output_chat=data)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b"A Participant", b"", "in.cha: @Participants is missing or names nobody"),
        (b"@Languages:\teng\n", b"", "in.cha: @Languages is missing"),
        (b"*A", b"*B", "in.cha:5: the speaker B is not in @Participants"),
        (b" .", b"", "in.cha:5: the utterance has no terminator"),
    ],
)
def test_only_the_input_is_gated(old, new, reason):
    assert_refused(reason, input_chat=PLAIN.replace(old, new))
    assert not post_chat(PLAIN, sidecar("up down"), PLAIN.replace(old, new)).reproduced


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        (
            [],
            "evidence.json: the number of items is 0, but the number of requests from in.cha is 1",
        ),
        (["up down", "a b"], "the number of items is 2"),
        ([item("up down", 1)], "does not fit in.cha:5: the request's item_ordinal is 0"),
        (["up Down"], "words[1] is 'Down' in the evidence but 'down' in the input"),
        (["up"], "words[1] is absent in the evidence"),
        ([item("up down") | {"text": "up  down"}], "its text is not its words"),
    ],
)
def test_evidence_for_other_words_is_refused(evidence, reason):
    assert_refused(reason, evidence=evidence)


def test_a_split_that_cannot_be_read_again_is_refused():
    reason = "in.cha: the document recomputed from it cannot be read again"
    assert_refused(reason, chat("*A:\tup >down< ."), ["up | down"])


def test_the_first_failure_is_the_one_reported():
    assert_refused("assignments has length", b"", [item("a b", 0, [0])], b"")
    assert_refused("in.cha:1", b"", [], b"")
    assert_refused("out.cha:1", PLAIN, [], b"")
    assert_refused("number of items", PLAIN, [], chat("@Comment:\t[ba3 x]"))


def test_the_language_is_only_echoed():
    assert report(post_chat(PLAIN, sidecar("up down", language="fra"), PLAIN))["language"] == "fra"
