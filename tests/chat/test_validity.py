import json
import re

import pytest
from support import SHARED, chat, needs_shared

from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.structure import parse_document
from chatcompare.chat.validity import check_main_tiers

REFERENCE = SHARED / "chat-reference"


def check(text):
    check_main_tiers(chat("*MOT:\tfine .", f"*CHI:\t{text}"), ["eng"], is_ca=False)


@pytest.mark.parametrize(
    "text",
    [
        "+< [- spa] <el &-eh> [//] el gato@s:eng$n , sí ? [+ exc] •0_20•",
        "gonna [: going to] [* m] (a)bout so:: tooth+brush ↫t-t↫top 0the xxx +...",
        "0 [=! cries <loudly>.] .",
        "&=points:cup &*MOT:mhm (1.5) [^ aside] ⌈2 “a b” [!] ⌉2 °soft voice° ma3@s:zho.",
        "one\n\ttwo •1_2• three „ okay !",
    ],
)
def test_valid(text):
    check(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello [qqq] .", "'[qqq]' is no word"),
        ("hello> .", "'>' closes no group"),
        ("hel%lo .", "'hel%lo' is no word"),
        ("<laugh> hello .", "needs a code"),
        ("&= laugh .", "'&=' is no word"),
        ("&uh don't .", "'&uh' is no word"),
        ("don’t .", "is no word"),
        ("hello [x 3] .", "'[x 3]' is no word"),
        ("hel(lo .", "is no word"),
        ("<a b [/] c .", "'<' is never closed"),
        ("“a b> [/] c .", "'>' closes no group"),
        ("< a> [/] a .", "must touch"),
        ("°soft .", "'°' is never closed"),
        ("hello", "no terminator"),
        ("你好 。", "no terminator"),
        (".", "no content"),
        ("hello . there .", "'.' cannot stand"),
        ("hello [+ exc] .", "cannot stand"),
        ("[/] hello .", "must follow a word"),
        ("hello [/] .", "nothing follows"),
        ("a [: (.)] .", "must hold words"),
        ("hey ,you .", "a space is missing"),
        ("a[/] a .", "a space is missing"),
        ("(the) dog .", "parentheses"),
        ("xx .", "should be xxx"),
        ("in 1999 .", "holds a digit"),
        ("hello . •01_20•", "is no word"),
        ("one\n two .", "is no word"),
        (" hello .", "one tab"),
    ],
)
def test_invalid(text, cause):
    with pytest.raises(ChatError, match=re.escape(cause)) as raised:
        check(text)
    assert raised.value.line == 6


def test_line_ends_a_byte_order_mark_and_the_headers_count():
    saved = b"\xef\xbb\xbf" + chat("*CHI:\tni3\n\t(hao3)").replace(b"\n", b"\r\n")
    check_main_tiers(saved, ["zho"], is_ca=True)


def test_a_long_broken_word_is_refused_in_linear_time():
    for unit in ("a", "°", "(a)", "↫a↫", "a:"):
        with pytest.raises(ChatError):
            check(f"{unit * 20_000}% .")


@needs_shared
def test_the_reference_files():
    passed = {}
    for entry in map(json.loads, (REFERENCE / "expected.jsonl").read_bytes().splitlines()):
        data = (REFERENCE / entry["path"]).read_bytes()
        try:
            document = parse_document(data)
            check_main_tiers(data, document.languages, is_ca=document.is_ca)
        except ChatError:
            assert not entry["valid"], entry["path"]
        else:
            passed.setdefault(entry.get("endangers"), []).append(entry["path"])
    assert len(passed[None]) == 71
    assert passed["words"] == ["invalid/E502_auto_1.cha"]  # It lacks @End, which is no main tier.
