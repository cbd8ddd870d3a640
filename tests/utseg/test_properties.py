"""A split loses no word, and no change to the retained output goes unseen."""

import random
import re
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SHARED, chat, needs_shared
from utseg.builders import artifact, item, post_chat, pre_asr, response, sidecar

from chatcompare.chat.structure import parse_document
from chatcompare.chat.transcript import Transcript
from chatcompare.chat.writer import write_document
from chatcompare.errors import InputError
from chatcompare.evaluate.utseg.asr.assembly import assemble
from chatcompare.evaluate.utseg.asr.preparation import cut_into_chunks, prepare_words
from chatcompare.evaluate.utseg.asr.requests import Chunk
from chatcompare.evaluate.utseg.asr.response import read_response
from chatcompare.evaluate.utseg.asr.utterances import draft_utterances
from chatcompare.evaluate.utseg.post_chat import collect_requests, split_document
from chatcompare.evaluate.utseg.reading import read_input_chat

pytestmark = pytest.mark.slow

# Each main-tier item, with what it shows on %wor.
CONTENT = {
    **{word: word for word in ("kite", "Río", "貓", "we", ",", "‡")},
    **dict.fromkeys(("&+k", "xxx", "0is", "&=sighs", "(.)", "→", "•3_4•"), ""),
    "&-uh": "uh",
    "(a)bout [!]": "about",
    "we [/]": "we",
    "<we &-uh> [//]": "we uh",
    "oh [e]": "oh",
    "lemme [: let me]": "lemme",
    "“go <far off> [?]”": "go far off",
}
TIER = re.compile(r"^(?:\*[^:\n]+|%wor):\t(.*(?:\n\t.*)*)", re.MULTILINE)
WORD_OR_TIME = re.compile(
    r"\[[^\]]*\]|(?P<time>(?<=[\x15_])\d+(?=_\d+\x15|\x15))|(?P<word>[^\W\d_]+)"
)


def generated(generator):
    lines = []
    for _ in range(5):
        content = generator.choices(list(CONTENT), k=generator.randint(1, 9))
        lines.append(f"*{generator.choice('AB')}:\t{' '.join(content)} ? •1_900•")
        if generator.random() < 0.6:
            words = " ".join(map(CONTENT.get, content)).split()
            timed = (w if w in ",‡" else f"{w} •{at}_{at + 1}•" for at, w in enumerate(words))
            lines.append(f"%wor:\t{' '.join(timed)} ?")
    return chat(*lines)


def random_groups(generator, count):
    return list(accumulate(int(generator.random() < 0.3) for _ in range(count)))


def split_at_random(data, generator):
    document = read_input_chat(artifact("in.cha", data))
    requests = collect_requests(document)
    groups = {each.ordinal: random_groups(generator, len(each.words)) for each in requests}
    evidence = sidecar(*(item(each.words, each.ordinal, groups[each.ordinal]) for each in requests))
    return evidence, write_document(split_document(document, groups)).encode()


def spoken(data):
    """Every word on a main tier, with its speaker and roles, by the flat reader."""
    read = Transcript(data)
    lexemes = (read.lexicon.lexemes[number] for number in read.lexemes)
    speakers = read.speaker_of[read.utterance_at].tolist()
    return [
        (speaker, lexeme.written, roles)
        for speaker, lexeme, roles in zip(speakers, lexemes, read.roles.tolist(), strict=True)
        if any(map(str.isalpha, lexeme.text)) and not lexeme.written.startswith("*")
    ]


def single_changes(data):
    """The file with one word, or one time of a bullet, changed: every way of doing so."""
    text = data.decode()
    for tier in TIER.finditer(text):
        for match in WORD_OR_TIME.finditer(text, *tier.span(1)):
            if match.lastgroup:
                new = str(int(match[0]) + 1) if match["time"] else f"{match[0]}q"
                yield (text[: match.start()] + new + text[match.end() :]).encode()


def check_split(data, generator, most_changes):
    evidence, output = split_at_random(data, generator)
    assert spoken(output) == spoken(data)
    assert post_chat(data, evidence, output).reproduced
    changes = list(single_changes(output))
    for changed in generator.sample(changes, min(most_changes, len(changes))):
        assert not post_chat(data, evidence, changed).reproduced
    return len(Transcript(output)) - len(Transcript(data))


def test_generated_transcripts():
    generator = random.Random(1)
    splits = [check_split(generated(generator), generator, 1000) for _ in range(8)]
    splits += [check_split(generated(generator), generator, 1) for _ in range(100)]
    assert sum(splits) > 200


def opening(path):
    """The file's first utterances."""
    parts = re.split(rb"(?m)^(?=\*|@End)", path.read_bytes())
    return b"".join(parts[:-1][:30]) + b"@End\n"


@needs_shared
@pytest.mark.parametrize(("folder", "step"), [("chat-reference/valid", 1), ("corpora", 6)])
def test_real_transcripts(folder, step):
    generator = random.Random(2)
    paths = sorted((SHARED / folder).rglob("*.cha"))[::step]
    splits = []
    for data in map(opening, paths):
        try:
            read_input_chat(artifact("in.cha", data))
        except InputError:
            assert folder == "corpora"
        else:
            splits.append(check_split(data, generator, 4))
    assert len(splits) > len(paths) * 0.8
    assert sum(splits) > 200


def run_on(texts, language, generator):
    """A response with these words, and the evidence and output of a run on it."""
    asr = response(*((text, at, at + 0.5) for at, text in enumerate(texts)), language=language)
    (monologue,) = read_response(artifact("asr.json", asr)).monologues
    chunks = [
        Chunk(0, words, random_groups(generator, len(words)))
        for words in cut_into_chunks(prepare_words(monologue.elements, language, {}))
    ]
    items = [item([w.text for w in c.words], at, c.assignments) for at, c in enumerate(chunks)]
    document, _ = assemble(draft_utterances(chunks, language), language, None, wor=True)
    return asr, items, write_document(document).encode()


def test_pre_asr_keeps_every_word_and_sees_every_change():
    generator = random.Random(3)
    for _ in range(5):
        texts = generator.choices(["we", "we", "so", "kite,", "um", "río?", "go."], k=12)
        asr, items, output = run_on(texts, "eng", generator)
        words = [w.lower() for each in parse_document(output).utterances for w in each.wor_words]
        assert words == [text.strip(",.?") for text in texts]
        assert pre_asr(asr, items, output, wor=True).reproduced
        changes = list(single_changes(output))
        assert len(changes) > 4 * len(texts)
        assert not any(pre_asr(asr, items, each, wor=True).reproduced for each in changes)


@settings(max_examples=300)
@given(
    st.lists(st.text("ab0é好 -—.,?۔。'’\"<>[]()&+:@$%#*_^~°‹→„♪•\x15\0", max_size=5), max_size=8),
    st.sampled_from(["eng", "zho", "hrv"]),
)
def test_whatever_a_recogniser_writes_gives_readable_chat(texts, language):
    asr, items, output = run_on(["hi", "there", *texts], language, random.Random(4))
    assert pre_asr(asr, items, output, wor=b"%wor" in output).reproduced
