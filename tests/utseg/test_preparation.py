"""From a recogniser's elements to the chunks that the boundary model is shown."""

import pytest
from utseg.builders import artifact, response

from chatcompare.errors import InputError
from chatcompare.evaluate.utseg.asr import numbers
from chatcompare.evaluate.utseg.asr.compounds import joined, listed_joins
from chatcompare.evaluate.utseg.asr.preparation import cut_into_chunks, prepare_words
from chatcompare.evaluate.utseg.asr.response import read_response


def elements(*tokens):
    (monologue,) = read_response(artifact("asr.json", response(*tokens))).monologues
    return monologue.elements


def timed(*tokens, language="eng"):
    return [word[:3] for word in prepare_words(elements(*tokens), language, {})]


def chunks(*tokens):
    found = cut_into_chunks(prepare_words(elements(*tokens), "eng", {}))
    return [" ".join(word.text for word in chunk) for chunk in found]


def test_runs_of_one_speaker_number_are_monologues():
    labels = [None, "x", " 2 ", "02", "-1", "2"]
    asr = response(*(("w", None, None, label) for label in labels), language=" ENG ")
    read = read_response(artifact("asr.json", asr))
    assert read.language == "eng"
    sizes = [(each.speaker, len(each.elements)) for each in read.monologues]
    assert sizes == [(0, 2), (2, 2), (0, 1), (2, 1)]


@pytest.mark.parametrize(("given", "count"), [(None, 1), ([], 0)])
def test_source_monologues_replace_the_tokens(given, count):
    asr = response("w") | {"source_monologues": given, "model": {"any": 1}}
    assert len(read_response(artifact("asr.json", asr)).monologues) == count


def test_compounds_join_left_to_right_and_keep_the_first_time():
    raw = elements(("sun", 1, 2), ("light", 2, 3), "house", " sun", "light", "house")
    pairs = {("sun", "light"), ("light", "house")}
    found = [(each.value, each.end_ts) for each in joined(raw, listed_joins(raw, pairs))]
    assert found == [("sunlight", 2), ("house", None), (" sun", None), ("lighthouse", None)]


@pytest.mark.parametrize(
    ("language", "tokens", "words"),
    [
        ("eng", ["Dr.", "P.M.", " Mr."], "Dr PM Mr ."),
        ("fra", ["Dr."], "Dr ."),
        ("eng", [" a ", "", " ", " <noise> ", "<b"], "a <b"),
        ("eng", ["a,", ",", "‡b؛", "c,d"], "a b c , d"),
        ("eng", ["«a»", '"', "'tis’", '"b,"'], "a 'tis b ,"),
        ("eng", ["-a", "b c", "-d?", "e.", "-f"], "-a b c-d? e .-f"),
        ("spa", ["¿a？¡b！", "c、d。e؟", "..."], "a ? b ! c , d . e ? . . ."),
        ("eng", ['a "b" c'], "a b c"),
        ("eng", ["2.5", "7%", "7.5%"], "two . five seven percent seven . five percent"),
        ("fra", ["7%"], "sept pour_cent"),
        ("cmn", ["7%", "你好"], "七 百分 你好"),
        ("eng", ["i", "I'LL", "i'd", "it", "dr", "-."], "I I'll I'd it dr-."),
        ("ita", ["i"], "i"),
        ("por", ["2000.º", "2000.ºx"], "2000.º dois mil . ºx"),
    ],
)
def test_words(language, tokens, words):
    assert " ".join(text for text, _, _ in timed(*tokens, language=language)) == words


def test_cantonese_is_converted_corrected_and_cut():
    pytest.importorskip("opencc")
    raw = elements("头", "发", "「我们」", "「好」", "ok啦", "丙丁丙")
    words = prepare_words(raw, "yue", {"丙": "甲", "丙丁": "乙乙", "甲": "丁"})
    assert " ".join(word.text for word in words) == "頭 髮 我 們 「好」 ok啦 乙 乙 甲"


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (0.0625, 0.1875, (63, 188)),
        (-0.0001, 1, (0, 1000)),
        (0, 1e9, (0, 10**12)),
        *((*bad, (None, None)) for bad in [(1, 1), (2, 1), (-1, 1), (1, None), (0, 1e308)]),
    ],
)
def test_times(start, end, expected):
    assert timed(("a", start, end)) == [("a", *expected)]


def test_parts_share_their_words_time():
    assert timed(("a bc,defg", 0, 0.1)) == [
        ("a", 0, 14),
        ("bc", 14, 42),
        (",", None, None),
        ("defg", 42, 100),
    ]
    assert timed(("10%", 0, 0.3)) == [("ten", 0, 200), ("percent", 200, 300)]
    assert timed(("10%", 0, 0.3), language="swe") == [("tio", 0, 200)]
    assert timed(("£2", 0, 0.9)) == [("two", 0, 300), ("pounds", 300, 900)]
    assert timed(("a b", 0, 0.001)) == [("a", 0, 0), ("b", 0, 1)]


def test_a_hyphen_join_takes_the_later_end_even_if_missing():
    assert timed(("a", 1, 2), ("-b", 2, 3)) == [("a-b", 1000, 3000)]
    assert timed(("a", 1, 2), "-b") == [("a-b", 1000, None)]


@pytest.mark.parametrize(
    ("language", "word", "spelt"),
    [
        ("eng", "42nd", "forty-second"),
        ("eng", "305th", "three hundred and fifth"),
        ("eng", "2002nd", "two thousand, and second"),
        ("eng", "3400th", "three thousand, four hundredth"),
        ("eng", "10002nd", "10002th"),
        ("eng", "60s", "sixties"),
        ("eng", "1870s", "eighteen seventies"),
        ("eng", "1800s", "eighteen hundreds"),
        ("eng", "1807s", "eighteen sevens"),
        ("eng", "2003s", "two thousand and threes"),
        ("eng", "500s", "500s"),
        ("fra", "42nd", "42nd"),
        ("eng", "3–4—5", "three four five"),
        ("eng", "a—b", "a-b"),
        ("eng", "6–foot-2", "six-foot-2"),
        ("cym", "6-oed", "6-oed"),
        ("cmn", "6-a", "六-a"),
        ("eng", "$1", "one dollars"),
        ("deu", "3€", "drei euros"),
        ("eng", "3$", "3$"),
        ("eng", "0", "zero"),
        ("eng", "007", "seven"),
        ("eng", "342", "three hundred forty-two"),
        ("eng", "3015", "three one thousand fifteen"),
        ("eng", "2000000", "two hundred ten thousand"),
        ("eng", str(2**64), str(2**64)),
        pytest.param("eng", "9" * 5000, "9" * 5000, id="endless"),
        ("eng", "٣", "٣"),
        ("ell", "12", "12"),
        ("por", "1001ª", "1001ª"),
        ("zho", "0", "零"),
        ("zho", "13", "十三"),
        ("zho", "213", "二百一十三"),
        ("cmn", "3005", "三千零五"),
        ("cmn", "150020", "十五万零二十"),
        ("yue", "20000300", "二千萬零三百"),
        ("jpn", "300000007", "三億零零七"),
        ("zho", "2000000000000", "二兆"),
    ],
)
def test_numbers(language, word, spelt):
    assert numbers.expand(word, language) == spelt


def test_every_language_with_a_table_names_every_key():
    for language in numbers.NUM2WORDS_CODES:
        keys = [*range(100), *range(100, 1001, 100), 10_000]
        assert not any(numbers.cardinal(str(key), language).isdigit() for key in keys), language


def test_a_portuguese_ordinal_is_refused():
    with pytest.raises(InputError, match=r"missing resource: .*'3\.º'"):
        timed("3.º", language="por")


def test_long_turns_are_cut_into_blocks():
    assert [len(chunk.split()) for chunk in chunks(*["a."] * 301)] == [300, 300, 2]


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ([("a", 0, 1), ("b", 1, 2), ("So", 2.8, 3)], ["a b", "So"]),
        ([("a", 0, 1), ("b", 1, 2), ("so", 2.799, 3)], ["a b so"]),
        ([("a", 0, 1), ("b", 1, 2), ("she", 5, 6)], ["a b she"]),
        ([("a", 0, 1), ("so", 5, 6), ("we", 9, 10)], ["a so", "we"]),
        ([("a.", 0, 1), "b", ("(why);", 5, 6)], ["a . b", "(why);"]),
        (["a", "b", ("so", 5, 6)], ["a b so"]),
    ],
)
def test_a_pause_before_a_likely_first_word_cuts(tokens, expected):
    assert chunks(*tokens) == expected
