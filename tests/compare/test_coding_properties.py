"""What must hold of `coding` on any input, tried on seeded jumbles of CHAT."""

import json
import random
from collections import Counter

import pytest
from support import chat

from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.coding import MODE
from chatcompare.compare.coding.options import CodingOptions
from chatcompare.compare.differences import joined_differences
from chatcompare.compare.record import records_of
from chatcompare.compare.transcripts import compare_transcripts

PIECES = [
    *["a", "b", "c", "the"] * 4,
    *("&-um", "um", "&+a", "a [/]", "<a b> [//]", "b [x 3]", "<a b> [x 2]", "c [: a b] [* m]"),
    *("[* p]", "[: a]", "0a", "xxx", "www", "&*MOT:a", "&*X:b", "&=laughs", "36", "好啊", "<", ">"),
]
ENDINGS = [".", "?", "", "+... [+ x]"]
TIERS = ["%spa:\t$a", "%spa:\t$b $a", "%cod:\t$1", "%pho:\tab ə", "%pho:\t", "@G:\tone", "@G:\ttwo"]
OPTIONS = [
    {},
    {"disfluent_words": "required", "tiers": ["xg"], "speakers": "infer"},
    {"speaker_map": {"MOT": "MOT"}},
    {"scope": "shared", "normalize": ["fillers"], "exclusion_tokens": ["the"]},
    {"gems": ["one"]},
]


def jumble(chance):
    def line():
        if chance.random() < 0.3:
            return chance.choice(TIERS)
        words = " ".join(chance.choices(PIECES, k=chance.randint(0, 7)))
        return f"*{chance.choice(['CHI', 'MOT'])}:\t{words} {chance.choice(ENDINGS)}"

    def edited(old):
        head, tab, text = old.partition("\t")
        words = [word for word in text.split(" ") if "[" in text or chance.random() < 0.85]
        return chance.choice([[old], [head + tab + " ".join(words)], [line()], [line(), old], []])

    left = [line() for _ in range(chance.randint(0, 10))]
    return chat(*left), chat(*(new for old in left for new in edited(old)))


def records(pairs, keys):
    lexicon = Lexicon()
    left, right = (Transcript(list(files), lexicon) for files in zip(*pairs, strict=True))
    found = records_of(compare_transcripts(left, right, MODE, CodingOptions(**keys)))
    for record in (each for each in found if each.differences):
        columns, _ = joined_differences([record.differences])
        record.differences = {name: column.to_pylist() for name, column in columns.items()}
    return found


@pytest.mark.slow
@pytest.mark.parametrize("keys", OPTIONS)
def test_pairs_are_independent_and_each_disagreement_is_listed_once(keys):
    chance = random.Random(1)
    pairs = [jumble(chance) for _ in range(60)]
    together = records(pairs, keys)
    assert together == [record for pair in pairs for record in records([pair], keys)]
    for record in (each for each in together if not each.reason):
        counts = Counter(record.counts)
        passages = json.loads(b"[%b]" % record.evidence)
        listed = Counter(change["kind"] for each in passages for change in each["changes"])
        edits = listed["substitution"] + listed["deletion"] + listed["insertion"]
        assert edits == counts["word_disagreements"]
        for name, table in record.labels.items():
            differing = [n for key, n in table.items() if len(set(key.split("\t"))) > 1]
            assert listed[name] == sum(differing)
        for side in ("left", "right"):
            unmatched = counts[f"{side}_unmatched_utterances"]
            assert counts["matched_utterances"] + unmatched == counts[f"{side}_utterances"]


@pytest.mark.parametrize("keys", OPTIONS[:3])
def test_a_transcript_agrees_with_itself(keys):
    chance = random.Random(2)
    for record in records([jumble(chance)[:1] * 2 for _ in range(60)], keys):
        assert not record.evidence
        assert "left_unmatched_utterances" not in record.counts
