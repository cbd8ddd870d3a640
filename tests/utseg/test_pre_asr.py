"""From bound chunks to a transcript, and the refusals of the pre-asr pass."""

import re
import sys

import pytest
from utseg.builders import artifact, pre_asr, report, response, sidecar, transcript

from chatcompare.errors import InputError
from chatcompare.evaluate.utseg import retained_options
from chatcompare.evaluate.utseg.asr import cantonese

HI = response(("hi", 1, 2))
SAYS_HI = "*PAR0:\tHi . •1000_2000•"
WOR_HI = "%wor:\tHi •1000_2000• ."


def assert_reproduced(*arguments, **options):
    replay = pre_asr(*arguments, **options)
    assert replay.reproduced, replay.difference
    return report(replay)


def assert_refused(reason, asr=HI, items=("hi",), output=None, **options):
    with pytest.raises(InputError, match=re.escape(reason)):
        pre_asr(asr, items, transcript(SAYS_HI) if output is None else output, **options)


@pytest.mark.parametrize(
    ("language", "words", "utterances"),
    [
        ("eng", "a | b ? c ! d", ["A .", "B ?", "C !", "D ."]),
        ("eng", "a | ? b", ["A .", "B ."]),
        ("urd", "a۔ b ۔ c", ["a .", "b .", "c ."]),
        ("eng", "UH mm-hum 'em cuz", ["&-uh Mhm (th)em (be)cause ."]),
        ("eng", "'cause so", ["(be)cause so ."]),
        ("deu", "um so", ["um so ."]),
        ("eng", "no No no way", ["no [/] No [/] No way ."]),
        ("eng", "we go we go on", ["<we go> [/] We go on ."]),
        ("eng", "a a b a b", ["<a a b> [/] A b ."]),
        ("eng", "uh uh we uh we", ["&-uh &-uh we [/] &-uh We ."]),
        ("eng", "xxx élan", ["xxx Élan ."]),
        ("deu", "Ä ä", ["Ä ä ."]),
        ("zho", "好 好 你 来 你 来", ["好 好 <你 来> [/] 你 来 ."]),
        ("cmn", "好 好", ["好 [/] 好 ."]),
        ("eng", "so; it’s R&B * [x]", ["So its RB x ."]),
        ("eng", "* | a", ["A ."]),
        ("eng", "♪ ♪ la", ["♪ [/] ♪ la ."]),
    ],
)
def test_utterances(language, words, utterances):
    asr = response(*words.replace("|", "").split(), language=language)
    retained = transcript(*(f"*PAR0:\t{each}" for each in utterances), language=language)
    assert_reproduced(asr, [words], retained)


def test_commas_stay_only_inside_an_utterance():
    retained = transcript("*PAR0:\ta [/] , A .", "*PAR0:\tB .")
    assert_reproduced(response("a,a,b"), ["a , a , | b"], retained)


def test_a_mark_on_a_joined_word_ends_the_utterance():
    retained = transcript("*PAR0:\tA-b ?", "*PAR0:\tC-d , .", "*PAR0:\tE-f .")
    asr = response("a", "-b؟", "c", '-d،"', "e", "-f。")
    assert_reproduced(asr, ["a-b؟ c-d، e-f。"], retained)


def test_the_comma_of_an_ordinal_is_in_the_request_only():
    retained = transcript("*PAR0:\tOne thousand and first .")
    assert_reproduced(response("1001st"), ["one thousand, and first"], retained)


def test_the_document():
    asr = response(
        ("um", 1, 2, "3"),
        ("xxx", 2, 3, "3"),
        ("cuz,b4", 3, 4, "3"),
        ("Www", None, None, "3"),
        ("xx", None, None, "3"),
        ("?", None, None, "10"),
        ("*", None, None, "7"),
        ("ok", None, None, "1"),
    )
    retained = transcript(
        "*PAR3:\t&-um xxx (be)cause , b4 Www xx . •1000_4000•",
        "%wor:\tum •1000_2000• because •3000_3600• , b4 •3600_4000• xx .",
        "*PAR1:\tOk .",
        speakers=("PAR1", "PAR3", "PAR7", "PAR10"),
        media="day.1",
    )
    items = ["um xxx cuz , b4 Www xx", "?", "*", "ok"]
    found = assert_reproduced(asr, items, retained, media_name="a/day.1.mp4", wor=True)
    assert list(found["pass"].items())[2:] == [
        ("prepared_chunks", 4),
        ("utterances", 4),
        ("language_invalid_words", 3),
    ]
    assert "assumed_compounds" not in found


@pytest.mark.parametrize("media", [None, "day.1", '"a, b"'])
@pytest.mark.parametrize("tiers", [(), (WOR_HI,)])
def test_options_can_be_read_from_the_retained_output(media, tiers):
    retained = transcript(SAYS_HI, *tiers, media=media)
    options = retained_options(artifact("out.cha", retained))
    assert_reproduced(HI, ["hi"], retained, **options._asdict())


SUNLIGHT = response(
    ("2", 0, 1, "0"),
    *(("sun", 1, 2, "0"), ("light", 2, 3, "0"), ("-ish", None, None, "0")),
    *(("sun", 3, 4, "1"), ("hat", 4, 5, "1"), ("sun", 5, 6, "1"), ("light", 6, 7, "1")),
)
SUNLIGHT_ITEMS = ["two sunlight-ish", "sun hat sunlight"]
SUNLIGHT_KEPT = transcript(
    "*PAR0:\tTwo sunlight-ish . •0_1000•",
    "*PAR1:\tSun hat sunlight . •3000_6000•",
    speakers=("PAR0", "PAR1"),
)


def test_compounds_are_taken_from_the_evidence_and_listed():
    found = assert_reproduced(SUNLIGHT, SUNLIGHT_ITEMS, SUNLIGHT_KEPT)
    assert found["assumed_compounds"] == [["sun", "light"]]


def test_a_compound_can_move_the_cut_of_a_long_turn():
    rest = [a + b for a in "bcdfghjklnpqrstvz" for b in "bcdfghjklnpqrstvzé"][:299]
    kept = transcript(f"*PAR0:\tSunlight {' '.join(rest)} .")
    found = assert_reproduced(response("sun", "light", *rest), [f"sunlight {' '.join(rest)}"], kept)
    assert found["pass"]["prepared_chunks"] == 1


def test_a_list_of_compounds_is_checked_and_not_assumed():
    files = (SUNLIGHT, SUNLIGHT_ITEMS, SUNLIGHT_KEPT)
    assert "assumed_compounds" not in assert_reproduced(*files, compounds=[["sun", "light"]])
    assert_refused("['sun', 'light'], which is not in the --compounds list", *files, compounds=[])
    too_many = [["sun", "light"], ["sun", "hat"]]
    assert_refused("'sun' in the evidence but 'sunhat'", *files, compounds=too_many)


@pytest.mark.parametrize("table", [{}, [["a"]], [["a", "b", "c"]], [["", "b"]], [[1, 2]], b"a,b"])
def test_a_table_must_be_a_list_of_pairs(table):
    assert_refused("pairs.json", compounds=table)
    assert_refused("yue.json", corrections=table)


def test_cantonese_corrections():
    pytest.importorskip("opencc")
    asr, kept = response("丙丁", language="yue"), transcript("*PAR0:\t甲 丁 .", language="yue")
    files = (asr, ["甲 丁"], kept)
    assert_reproduced(*files, corrections=[["丙", "甲"]])
    assert_refused("(item_ordinal 0) has '甲' where asr.json gives '丙': missing resource", *files)
    assert_refused("neither OpenCC nor the --cantonese-corrections", *files, corrections=[])
    assert_refused("asr.json: Cantonese normalisation turns", *files, corrections=[["丙", "甲甲"]])
    assert_refused("words[0] is 'a' in the evidence", asr, ["a 丁"], kept)


def test_cantonese_without_the_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "opencc", None)
    cantonese._converter.cache_clear()
    files = (response("丙", language="yue"), ["丙"], transcript(language="yue"))
    assert_refused("install chatcompare[cantonese]", *files)


def test_missing_number_words_are_blamed_before_the_count():
    files = (response("2", language="hrv"), ["dva", "tri"], transcript(language="hrv"))
    assert_refused("missing resource: no number words are known for hrv", *files)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"lang": "en"}, "lang"),
        ({"tokens": None}, "tokens"),
        ({"tokens": [{}]}, "the key 'tokens[0].text' is missing"),
        ({"tokens": [{"text": "a", "start_s": "1"}]}, "tokens[0].start_s"),
        ({"tokens": [{"text": "a", "end_s": float("nan")}]}, "tokens[0].end_s"),
        ({"tokens": [{"text": "a", "end_s": 10**400}]}, "tokens[0].end_s"),
        ({"tokens": [{"text": "a", "speaker": 1}]}, "tokens[0].speaker"),
        ({"source_monologues": [{"speaker": -1, "elements": []}]}, "source_monologues[0].speaker"),
        ({"model": "name"}, "model"),
    ],
)
def test_a_misshapen_response_is_refused_before_the_evidence(change, reason):
    assert_refused(f"asr.json: {reason}", HI | change, {})


def test_evidence_of_another_run_is_refused():
    assert_refused("phase is post_chat, not pre_chat", items=sidecar("hi"))
    other = sidecar("hi", phase="pre_chat", language="ENG")
    assert_refused("language is 'ENG', but that of asr.json is 'eng'", items=other)
    assert_refused("the number of items is 2", items=["hi", "ho"])
    assert_refused("words[0] is 'ho' in the evidence but 'hi'", items=["ho"])


def test_a_damaged_or_multilingual_output_is_refused():
    assert_refused("out.cha:6: unbalanced", output=transcript("*PAR0:\tHi ] ."))
    assert_refused("out.cha:6: damaged stamp", output=transcript("@Comment:\t[ba3 a]", SAYS_HI))
    assert_refused("out.cha:3: @Languages is 'eng, spa'", output=transcript(language="eng, spa"))
    assert_refused("out.cha:3: @Languages is 'spa'", output=transcript(language="spa"))
    marked = transcript("*PAR0:\t[- eng] Hi .")
    assert_refused("out.cha:6: the utterance is marked [- eng]", output=marked)


@pytest.mark.parametrize("name", ["", " a.wav", "a .wav", "a,b.wav", 'a"b', "a\nb", '""'])
def test_a_media_name_that_cannot_be_written_is_refused(name):
    assert_refused("no document can be built: a name in @Media", media_name=name)


def test_a_response_that_gives_no_document_is_refused():
    assert_refused("asr.json: no document can be built", response(), [])
    assert_refused("asr.json: no document can be built", response("?"), ["?"])
    long = "a*" * 501
    assert_refused("asr.json: the word that starts", response(long), [long])
    crowd = response(*(("a", None, None, str(speaker)) for speaker in range(501)))
    assert_refused("asr.json: the document recomputed from it cannot be read", crowd, ["a"] * 501)


def test_other_options_than_the_runs_are_refused():
    named = transcript(SAYS_HI, media="a")
    assert_refused("out.cha: @Media names 'a', but --media-name was not given", output=named)
    assert_refused("@Media names 'a', but --media-name gives 'b'", output=named, media_name="b.wav")
    assert_refused("there is no @Media, but --media-name gives 'b'", media_name="b")
    assert_refused("give --wor", output=transcript(SAYS_HI, WOR_HI))
    assert_refused("leave out --wor", wor=True)


def test_a_difference_that_may_be_our_own_guess_is_refused():
    files = (response("a", "c++", "d"), ["a | c++ | d"])

    def kept(words):
        return transcript(*(f"*PAR0:\t{word} ." for word in words))

    assert_reproduced(*files, kept("ACD"))
    reason = "asr.json: unsupported: the first utterance that differs has the word 'c++'"
    assert_refused(reason, *files, kept("AXD"))
    assert pre_asr(*files, kept("XCD")).first_difference == 5
    assert pre_asr(*files, kept("ACX")).first_difference == 7
    assert_refused("the word '+'", response("a", "+"), ["a | +"], kept("AX"))

    files = (response(("a", 2, 3), ("b", 1, 4)), ["a b"])
    assert_reproduced(*files, transcript("*PAR0:\tA b . •2000_4000•"))
    assert_refused("times that are out of order", *files, transcript("*PAR0:\tA b . •1000_4000•"))
