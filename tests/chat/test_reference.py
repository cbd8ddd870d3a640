"""Against the official parser's words for TalkBank's reference files, and on real corpora."""

import json

import pytest
from support import SHARED, needs_shared

import chatcompare
from chatcompare.chat.diagnostics import ChatError

pytestmark = needs_shared

REFERENCE = SHARED / "chat-reference"


def expected(valid):
    lines = (REFERENCE / "expected.jsonl").read_text("utf-8").splitlines()
    return [each for each in map(json.loads, lines) if each["valid"] == valid]


def refusals(paths):
    found = {}
    for path in paths:
        try:
            chatcompare.read_transcript(path)
        except ChatError as error:
            found[path.stem] = error.line
    return found


def test_valid_files_give_the_official_words():
    files = expected(valid=True)
    assert len(files) == 71
    for file in files:
        utterances, warnings = chatcompare.read_transcript(REFERENCE / file["path"])
        official = [(each["speaker"], each["mor"], each["wor"]) for each in file["utterances"]]
        assert [each[1:] for each in utterances] == official, file["path"]
        assert warnings == []


def test_invalid_files_are_refused_only_if_their_words_cannot_be_known():
    assert refusals(REFERENCE / file["path"] for file in expected(valid=False)) == {
        "E301_auto_1": 6,
        "E311_auto_2": 6,
        "E316_auto_5": 6,
        "E326_auto_1": 7,
        "E375_auto_1": 7,
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "corpus",
    ["bangor-miami", "bangor-siarad", "brown-eve", "cabnc", "enni-ud", "hkcancor", "yip-matthews"],
)
def test_real_corpora_are_read_but_for_three_faulty_drafts(corpus):
    paths = list((SHARED / "corpora" / corpus).rglob("*.cha"))
    faulty = (
        {"herring7": 124, "herring15": 175, "herring17": 987} if corpus == "bangor-miami" else {}
    )
    assert len(paths) >= 24
    assert refusals(paths) == faulty
