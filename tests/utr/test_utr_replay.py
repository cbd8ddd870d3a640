"""The report, from bytes to bytes."""

import json
from dataclasses import asdict

import pytest
from blake3 import blake3
from hypothesis import given
from hypothesis import strategies as st
from support import PROJECT, SHARED, chat, needs_shared

from chatcompare.chat.structure import parse_document
from chatcompare.errors import InputError
from chatcompare.evaluate.artifacts import Artifact, encode_report, read_artifact
from chatcompare.evaluate.utr import inputs, replay_alignment
from chatcompare.evaluate.utr.similarity import similarity
from chatcompare.version import BUILD

EXCLUDE = "exclude-marked-overlap"


def token_file(*tokens):
    listed = [{"text": text, "start_ms": start, "end_ms": end} for text, start, end in tokens]
    return json.dumps(listed).encode()


def replay(transcript, tokens, **options):
    return replay_alignment(Artifact("in.cha", transcript), Artifact("in.json", tokens), **options)


def entries(lines, tokens, **options):
    result = replay(chat(*(f"*CHI:\t{line}" for line in lines)), token_file(*tokens), **options)
    return json.loads(result.report)["plan"]["utterances"]


def matches(entry):
    return [entry["matches"]["first"], *entry["matches"]["rest"]]


def test_the_whole_report():
    transcript = chat("*A:\t+< oh .", "*B:\tmy grey café . •5_9•", "*A:\twhat ?", "*B:\tyyy .")
    tokens = token_file((" ", 0, 1), ("oh My gray", 10, 90), ("café", 90, 140))

    def match(place, token, word, said, heard, **relation):
        return {
            "word": {"utterance_index": 1, "word_index": place},
            "token": {"token_index": token, "word_index": word},
            "chat_text": said,
            "asr_text": heard,
            "relation": relation,
        }

    def identity(path, data):
        return {"path": path, "bytes": len(data), "blake3": blake3(data).hexdigest()}

    matched = {
        "status": "matched",
        "utterance_index": 1,
        "alignable_words": 3,
        "matches": {
            "first": match(0, 1, 1, "my", "My", kind="case_insensitive"),
            "rest": [
                match(1, 1, 2, "grey", "gray", kind="fuzzy", similarity_millionths=866667),
                match(2, 2, 0, "café", "café", kind="exact"),
            ],
        },
        "proposal": {"status": "positive", "start_ms": 10, "end_ms": 140},
    }
    utterances = [
        {"status": "excluded_marked_overlap", "utterance_index": 0, "alignable_words": 1},
        matched,
        {"status": "unmatched", "utterance_index": 2, "alignable_words": 1},
        {"status": "no_alignable_words", "utterance_index": 3},
    ]
    expected = {
        "schema_version": 2,
        "build": BUILD,
        "chat": identity("in.cha", transcript),
        "tokens": identity("in.json", tokens),
        "match_mode": {"fuzzy": {"threshold": 0.85}},
        "participation": "exclude_marked_overlap",
        "plan": {"strategy": "global_dp", "utterances": utterances},
    }
    result = replay(transcript, tokens, fuzzy_threshold=0.85, participation=EXCLUDE)
    assert result.report.decode() == json.dumps(expected, indent=2, ensure_ascii=False) + "\n"


@pytest.mark.slow
@given(
    st.recursive(
        st.none() | st.integers(0, 2**64) | st.floats(0, 1) | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_reports_are_encoded_as_the_standard_library_would(value):
    expected = json.dumps({"value": value}, indent=2, ensure_ascii=False) + "\n"
    assert encode_report({"value": value}) == expected.encode()


def test_a_whole_threshold_is_written_as_a_float():
    assert b'"threshold": 1.0\n' in replay(chat(), b"[]", fuzzy_threshold=1).report


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("<a big> [/] a cup [e] .", "a big a cup"),
        ("Big_Bird tea+pot (be)cause no:: .", "Big_Bird teapot because no"),
        ("&-I_mean &-_er__um_ yes .", "I mean er um yes"),
        ("dunno [: do not know] xxx [: cat] &-oh_well [: so] .", "dunno oh well"),
        ("&+ba &~gu 0is www 10_250 up .", "up"),
        ("well , (.) &=sighs &*MOT:yes “go ‹on›” ‡ Sam .", "well go on Sam"),
    ],
)
def test_chat_words(line, words):
    (entry,) = entries([line], [(words, 0, 1)])
    assert [match["chat_text"] for match in matches(entry)] == words.split()
    assert entry["alignable_words"] == len(words.split())


def test_dependent_tiers_play_no_part():
    tiers = ("%wor:\tbye [ •9_x", "%mor:\t|||")
    plain, tiered = (
        replay(chat("*A:\thi .", *more), token_file(("hi", 1, 2))) for more in ((), tiers)
    )
    assert json.loads(plain.report)["plan"] == json.loads(tiered.report)["plan"]


def test_tokens_are_split_at_unicode_white_space_only():
    (entry,) = entries(["a b c d e ."], [("", 0, 0), (" a\u00a0\u3000b\x85c\x1cd\ne ", 1, 2)])
    found = [(match["asr_text"], *match["token"].values()) for match in matches(entry)]
    assert found == [("a", 1, 0), ("b", 1, 1), ("e", 1, 3)]


@pytest.mark.parametrize(
    ("line", "is_marked"),
    [
        *((line, True) for line in ["+< hi .", "++ +< hi .", "⌊ hi ⌋ .", "h⌊2i .", "+< xxx ."]),
        *((line, True) for line in ["<⌊hi> [/] hi .", "⌊&-um hi .", "⌊xxx⌋ hi ."]),
        *((line, False) for line in ["⌈hi⌉ .", "hi⌋ .", "hi [<] .", "hi [>] .", "+, hi ."]),
        *((line, False) for line in ["hi [% ⌊] .", "hi [^ ⌊] .", "hi . [+ ⌊]", "hi [= +<] ."]),
    ],
)
def test_marked_overlaps(line, is_marked):
    lines, tokens = [line, "bye ."], [("hi", 0, 1), ("bye", 1, 2)]
    first, second = entries(lines, tokens, participation=EXCLUDE)
    everyone = entries(lines, tokens)
    assert (first["status"] == "excluded_marked_overlap") == is_marked
    assert everyone[0]["status"] != "excluded_marked_overlap"
    assert second == everyone[1]


@pytest.mark.parametrize(
    ("said", "heard", "millionths"),
    [("Öl", "öl", 1_000_000), ("cup", "cup.", 941_667), ("he", "the", 0)],
)
def test_fuzzy_relations(said, heard, millionths):
    (entry,) = entries([f"{said} ."], [(heard, 0, 1)], fuzzy_threshold=0)
    assert matches(entry)[0]["relation"] == {"kind": "fuzzy", "similarity_millionths": millionths}
    assert entries([f"{said} ."], [(heard, 0, 1)])[0]["status"] == "unmatched"


def test_half_a_millionth_goes_up():
    said, heard = "a" * 3 + "b" * 3, "a" * 3 + "c" * 125
    assert similarity(said, heard) * 1_000_000 == 507_812.5
    (entry,) = entries([f"{said} ."], [(heard, 0, 1)], fuzzy_threshold=0)
    assert matches(entry)[0]["relation"]["similarity_millionths"] == 507_813


@pytest.mark.parametrize(
    ("times", "proposal"),
    [
        ([(50, 999), (0, 5), (10, 60)], ["positive", 50, 60]),
        ([(50, 60), (60, 70), (40, 50)], ["non_positive", 50, 50]),
        ([(2**64 - 1, 0), (1, 2), (9, 3)], ["non_positive", 2**64 - 1, 3]),
    ],
)
def test_a_proposal_runs_from_the_first_matched_token_to_the_last(times, proposal):
    tokens = [(text, *span) for text, span in zip("abc", times, strict=True)]
    (entry,) = entries(["a b c ."], [("um", 0, 1), *tokens, ("um", 0, 1)])
    assert list(entry["proposal"].values()) == proposal


def test_utterances_that_share_a_token_share_its_time():
    both = entries(["hi .", "bye ."], [("hi bye", 3, 8)])
    assert [list(entry["proposal"].values()) for entry in both] == [["positive", 3, 8]] * 2


@pytest.mark.parametrize(
    ("stem", "counts"),
    [
        ("kite", ["global_dp", 6, 3, 1, 1, 1, 14, 13, 10, 3, 0]),
        ("soup", ["unique_exact_subsequence", 5, 3, 0, 1, 1, 8, 10, 8, 2, 1]),
    ],
)
def test_counts_of_the_examples(stem, counts):
    folder = PROJECT / "config/examples/utr"
    files = (read_artifact(folder / f"{stem}_utr_{end}") for end in ("input.cha", "tokens.json"))
    assert list(asdict(replay_alignment(*files, participation=EXCLUDE).counts).values()) == counts


def test_a_byte_order_mark_line_ends_and_extra_fields_change_only_the_fingerprints():
    transcript, tokens = chat("*A:\thi\n\tthere ."), token_file(("hi there", 1, 2))
    saved = b"\xef\xbb\xbf" + transcript.replace(b"\n", b"\r\n")
    extended = b"\xef\xbb\xbf" + tokens.replace(b"{", b'{\r\n"speaker": null,')
    clean, other = (
        json.loads(replay(*each).report) for each in [(transcript, tokens), (saved, extended)]
    )
    assert other["plan"] == clean["plan"]
    assert other["chat"]["blake3"] == blake3(saved).hexdigest()


@pytest.mark.parametrize(
    ("tokens", "message"),
    [
        (b"", "in.json:1: not valid JSON"),
        (b"[\n\xff]", "in.json:2: the file is not UTF-8"),
        (b'{"tokens": []}', "in.json: should be a JSON array"),
        (b'["hi"]', "in.json: [0]: should be a table"),
        (b'[{"text": "a", "start_ms": 1}]', "in.json: the key '[0].end_ms' is missing"),
        (b'[{"text": "a", "text": "b"}]', "the key 'text' is repeated"),
        (token_file(("\ud800", 0, 1)), "in.json:1: not valid JSON"),
        (token_file((7, 0, 1)), "in.json: [0].text: should be a valid string"),
        *(
            (token_file(("a", 0, 1), ("b", time, 1)), "in.json: [1].start_ms: should be")
            for time in (400.0, "400", None, True, -1, 2**64)
        ),
    ],
)
def test_bad_tokens_are_refused(tokens, message):
    with pytest.raises(InputError) as refusal:
        replay(chat("*A:\thi ."), tokens)
    assert message in str(refusal.value)


@pytest.mark.parametrize("line", [b"*A:\tcaf\xe9 .", b"*A:\thi [= there .", b"no kind of line"])
def test_bad_chat_is_refused_before_the_tokens_are_parsed(line):
    with pytest.raises(InputError, match=r"^in\.cha:3: "):
        replay(b"@UTF8\n@Begin\n" + line + b"\n@End\n", b"{")


@pytest.mark.parametrize(
    "options",
    [{"fuzzy_threshold": 1.01}, {"fuzzy_threshold": float("nan")}, {"participation": "x"}],
)
def test_bad_settings_are_refused(options):
    with pytest.raises(InputError, match="should be"):
        replay(chat(), b"[]", **options)


@pytest.mark.parametrize(
    ("limit", "lines", "texts", "message"),
    [
        ("MAX_WORDS", ["a a a a"], [], "in.cha: there are more words"),
        ("MAX_WORDS", ["&-a_a_a_a"], [], "in.cha: there are more words"),
        ("MAX_WORDS", ["0"] * 4, [], "in.cha: there are more utterances"),
        ("MAX_WORDS", [], ["a a a a"], "in.json: there are more words"),
        ("MAX_WORDS", [], [""] * 4, "in.json: there are more tokens"),
        ("MAX_DISTINCT_WORDS", ["a b c d"], [], "in.cha: there are more distinct words"),
        ("MAX_DISTINCT_CHARACTERS", [], ["ab ab cd"], "in.json: there are more characters"),
    ],
)
def test_limits(limit, lines, texts, message, monkeypatch):
    tokens = [(text, 0, 1) for text in texts]
    monkeypatch.setattr(inputs, limit, 4)
    assert len(entries(lines, tokens)) == len(lines)
    monkeypatch.setattr(inputs, limit, 3)
    with pytest.raises(InputError, match=f"{message}.* than the limit of 3 "):
        entries(lines, tokens)


def test_an_oversized_token_file_is_refused():
    with pytest.raises(InputError, match=r"in\.json: .* limit of 32 MB"):
        replay(chat(), b"[]" + b" " * inputs.MAX_TOKEN_FILE_BYTES)


@needs_shared
def test_reference_transcripts_match_their_own_spoken_words():
    matched = 0
    for path in sorted((SHARED / "chat-reference").rglob("*.cha")):
        try:
            utterances = parse_document(path.read_bytes()).utterances
        except InputError:
            continue
        spoken = [each.wor_words for each in utterances]
        if any("_" in word for words in spoken for word in words):
            continue
        tokens = token_file(*((" ".join(words), at, at + 1) for at, words in enumerate(spoken)))
        found = json.loads(replay(path.read_bytes(), tokens).report)["plan"]["utterances"]
        starts = [entry["proposal"]["start_ms"] for entry in found if "proposal" in entry]
        assert starts == [at for at, words in enumerate(spoken) if words], path
        matched += len(starts)
    assert matched > 300
