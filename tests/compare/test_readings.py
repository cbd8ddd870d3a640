"""Notation is no difference of words, and hides none."""

import random

import pytest
from support import chat


def lines(text):
    return [line if line[0] in "*@" else f"*CHI:\t{line} ." for line in text.split("\n")]


@pytest.fixture
def totals(compare):
    def totals(left, right, languages="eng", **options):
        result = compare(lines(left), lines(right), languages=languages, transcription=options)
        return result["totals"]

    return totals


@pytest.mark.parametrize(
    ("left", "right", "edits"),
    [
        ("&-uh <we saw> [//] we seen [: saw] a &+bu bus", "uh we saw we seen a bu bus", 0),
        ("&-uh <we saw> [//] we seen [: saw] a &+bu bus", "we saw a bus", 0),
        ("we we saw uh it", "we [/] we saw &-uh it", 0),
        ("the &-um red hat", "the um bed hat", 1),
        ("the &-um hat", "the uh hat", 1),
        ("red [/] red hat", "hat", 1),
        ("red [/] red hat", "red red red hat", 1),
        ("&~blib okay [e] go", "blib okay go", 0),
        ("up [x 3] now", "up up now", 0),
        ("up [x 3] now", "up up up up now", 1),
        ("up [x 3] now", "now", 1),
        ("<go on> [x 2]", "go on go on", 0),
        ("he falled [: fell] down", "he falls down", 1),
        ("gimme [: give me] it", "give it", 1),
        ("(a)bout goin(g)", "bout going", 0),
        ("(a)bout", "boat", 1),
        ("↫b-b↫boat ↫s↫sails", "b b boat sails", 0),
        ("sea+horse Mr_Fox t_v abc@k", "sea horse mr fox TV a b c", 0),
        ("sea+horse", "sea house", 1),
        ("sea horse", "seahorse", 2),
        ("take xxx home", "take the big one home", 0),
        ("take xxx home", "take home", 0),
        ("take xxx home", "bake the big one home", 1),
        ("take xxx home", "take the big one", 1),
        ("take xxx", "take a b c d e f g h i j k l", 2),
        ("take www", "take a b c d e f g h i j k l", 0),
        ("take the cup", "take xxx", 2),
        ("he 0is &=coughs here", "he is here", 1),
        ("this-", "this", 1),
    ],
)
def test_readings(totals, left, right, edits):
    assert totals(left, right)["wer_numerator"] == edits


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("47", "forty-seven"),
        ("105", "a hundred and five"),
        ("1,250", "twelve hundred fifty"),
        ("1,250", "1250"),
        ("1907", "nineteen oh seven"),
        ("2014", "two thousand fourteen"),
        ("007", "zero zero seven"),
        ("22nd", "twenty second"),
        ("0.75", "point seven five"),
        ("3.5", "three and a half"),
        ("12.50%", "twelve point five percent"),
        ("8%", "8 per cent"),
        ("$1", "a dollar"),
        ("$4.20", "four dollars and twenty cents"),
        ("£0.30", "thirty pence"),
        ("€2.5 billion", "two point five billion euros"),
        ("$7 million", "7 million dollars"),
        ("1980s", "nineteen eighties"),
        ("6:05", "six oh five"),
        ("3/4", "three quarters"),
        ("5-10", "five to ten"),
        ("$2.5M", "two point five million dollars"),
        ("⟦#12⟧", "number twelve"),
        ("6-month-old", "six month old"),
        ("6-month-old", "six-month-old"),
    ],
)
def test_a_number_may_be_written_as_it_is_said(totals, written, said):
    assert totals(f"say {written} now", f"say {said} now")["wer_numerator"] == 0
    assert totals(f"say {said} now", f"say {written} now")["wer_numerator"] == 0


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("47", "forty eight"),
        ("47", "48"),
        ("47", "four seven"),
        ("04", "4"),
        ("$9", "nine"),
        ("$9", "9%"),
        ("9th", "nine"),
        ("2.5", "25"),
        ("$7 million", "seven billion dollars"),
        ("w21", "w twenty one"),
        ("$7bn", "seven million dollars"),
        ("6-month-old", "seven-month-old"),
    ],
)
def test_another_number_is_charged(totals, written, said):
    assert totals(written, said)["wer_numerator"] > 0


@pytest.mark.parametrize(
    ("language", "written", "said", "edits"),
    [
        ("spa", "31 gatos", "treinta y un gatos", 0),
        ("spa", "31 gatos", "thirty one gatos", 2),
        ("deu", "40% 2,5", "vierzig Prozent zwei Komma fünf", 0),
        ("spa", "300 vacas", "trescientas vacas", 0),
        ("por", "200 casas", "duzentas casas", 0),
        ("deu", "120", "hundertzwanzig", 0),
        ("fra", "31", "trente-et-un", 0),
        ("fra", "le 2e", "le deuxième", 0),
        ("zho", "他有12本", "他 有 十二 本", 0),
        ("zho", "他有2 本", "他 有 两本", 0),
        ("zho", "他有12本", "他 有 十三 本", 1),
        ("eng, spa", "[- spa] 3", "tres", 0),
        ("und", "3", "three", 0),
        ("swa", "3", "three", 1),
    ],
)
def test_a_number_is_said_in_its_utterances_language(totals, language, written, said, edits):
    assert totals(written, said, language)["wer_numerator"] == edits


@pytest.mark.parametrize(
    ("rule", "left", "right"),
    [
        ("spelling", "mm-hm OK Mr Lee", "mhm okay mister Lee"),
        ("spelling", "the ⟦U.S⟧ and the UK", "the US and the u k"),
        ("spelling", "wh- where I-I wa- went", "where I wa went"),
        ("spelling", "Q3 ⟦R&D⟧ 10-K", "q three r and d ten k"),
        ("compounds", "e-mail well-off 9-year-old", "email well off nine year old"),
        ("colloquial", "gonna", "going to"),
        ("contractions", "she's gone we'd go", "she has gone we would go"),
        ("fillers", "um yes", "yes uh"),
        ("width", "ＯＫ ﬁne", "ok fine"),
        ("width", "می\u200cروم", "میروم"),
    ],
)
def test_a_rule_adds_readings(totals, rule, left, right):
    plain, ruled = totals(left, right), totals(left, right, normalize=[rule])
    assert plain["wer_numerator"] > ruled["wer_numerator"] == 0
    assert plain["left_words"] == ruled["left_words"]


def test_no_rule_adds_an_edit(totals):
    rules = ["compounds", "colloquial", "contractions", "fillers", "spelling", "width"]
    sides = "snow+man gonna can't um", "snowman gone cat a"
    assert totals(*sides, normalize=rules, equivalences={"cat": "big dog"})["wer_numerator"] == 3


@pytest.mark.parametrize("left", ["佢 點解 走", "佢點解走", "佢點 解走"])
def test_an_equivalence_is_found_however_the_text_is_spaced(totals, left):
    found = totals(left, "佢為乜嘢走", "yue", equivalences={"點解": "為乜嘢"})
    assert (found["wer_numerator"], found["left_words"]) == (0, 4)


@pytest.mark.parametrize(
    ("words", "right", "edits", "left_words"),
    [
        ("either", "he fell cause", 0, 3),
        ("spoken", "um he he falled cause", 0, 5),
        ("spoken", "um he he f falled cause", 0, 5),
        ("spoken", "he fell because", 4, 5),
        ("mor", "he fell because", 0, 3),
        ("mor", "um he he falled cause", 4, 3),
    ],
)
def test_the_words_setting(totals, words, right, edits, left_words):
    found = totals("&-um he [/] he &+f falled [: fell] (be)cause", right, words=words)
    assert (found["wer_numerator"], found["left_words"]) == (edits, left_words)


@pytest.mark.parametrize("other", ["", "\n*FAT:\tfine ."])
def test_an_interposed_word_is_its_own_speakers(totals, other):
    left = "so &*FAT:yeah we left" + other
    heard = totals(left, "so\n*FAT:\tyeah .\nwe left" + other)
    assert (heard["wer_numerator"], heard["speaker_blind_wer_numerator"]) == (0, 0)
    assert totals(left, "so we left" + other)["wer_numerator"] == 0
    misheard = totals(left, "so yeah we left" + other)
    assert (misheard["wer_numerator"], misheard["speaker_blind_wer_numerator"]) == (1, 0)


def test_a_prefix_is_no_false_start(compare):
    def edits(left, right):
        options = {"transcription": {"normalize": ["spelling"]}}
        result = compare(f"*CHI:\t{left} .", f"*CHI:\t{right} .", **options)
        return result["totals"]["wer_numerator"]

    assert (edits("re-read", "read"), edits("r-read", "read")) == (1, 0)


def test_cut_offs_and_breaths_are_optional_in_conversation_analysis(compare):
    left = chat("*A:\t∙hhh wh- what is he tk heh Hah hh", headers=["@Options:\tCA"])
    assert compare(left, "*A:\twhat is .")["totals"]["wer_numerator"] == 1


def test_style_is_counted_and_shown_but_not_charged(compare):
    result = compare(
        lines("&-um &-uh she [/] she goed [: went] and gots [: has got] xxx there"),
        lines("um she she went and gots a ball there"),
    )
    totals = result["totals"]
    assert (totals["wer_numerator"], totals["disfluency_kept_rate"]) == (0, 2 / 3)
    assert (totals["corrected_forms"], totals["opposite_unintelligible"]) == (1, 2)
    (passage,) = result["differences"]
    assert passage["left_context"] == "um she she went and gots xxx there"
    assert [
        (each["kind"], each.get("left_value"), each["left_at"], each["right_text"])
        for each in passage["changes"]
    ] == [
        ("corrected_form", "goed", 3, "went"),
        ("opposite_unintelligible", None, 6, "a"),
        ("opposite_unintelligible", None, 6, "ball"),
    ]


def test_a_transcript_keeps_all_of_its_own_style(compare):
    same = lines("&-um she [/] she goed [: went] xxx")
    result = compare(same, same)
    assert result["differences"] == []
    assert [result["totals"][key] for key in ("matches", "disfluency_kept_rate")] == [2, 1]


def test_the_other_figures_use_the_chosen_readings(totals):
    found = totals("&-um big xxx 21 dogs ran", "um big old twenty one ran dogs")
    assert [found[f"{name}_numerator"] for name in ("wer", "cwer", "indel")] == [2, 0, 2]


@pytest.mark.parametrize(
    "left",
    [
        "<go on> " + " ".join(f"[x {times}]" for times in range(2, 40)),
        "go [x 999999999] on",
        "<" + "go+on " * 90 + "> [: go on]",
    ],
)
def test_readings_do_not_multiply_without_bound(totals, left):
    assert totals(left, "go in")["wer_numerator"] == 1


@pytest.mark.slow
def test_www_takes_up_a_long_recording_around_a_sample(totals):
    chance = random.Random(2)
    heard = ["".join(chance.choices("abcdef", k=3)) for _ in range(5000)]
    sample = [word if place % 3 else "other" for place, word in enumerate(heard[2000:2060])]
    found = totals(f"www {' '.join(sample)} www", " ".join(heard))
    assert (found["wer_numerator"], found["matches"]) == (20, 40)
