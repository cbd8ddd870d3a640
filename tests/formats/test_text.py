"""Text stays text."""

import random

import pytest
from formats.converting import convert, read_back, tiers


def main_tier(folder, text):
    (line,) = tiers(convert(folder, "a.txt", text)[""])
    return line.removeprefix("*PAR0: ")


def words(folder, text):
    utterances = read_back(folder, convert(folder, "a.txt", text)[""]).utterances
    return [word for each in utterances for word in each.wor_words]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('"Well," she said; “is it?”', "Well , she said , is it ?"),
        ("vraiment ? Oui !", "vraiment , Oui !"),
        ("- so... and then…", "so , and then +..."),
        ("[Music] (laughs) ♪ <laugh>", "&=Music &=laughs &=music &=laugh ."),
        ("she said 'come in' to us", "she said come in to us ."),
        ("‘Come in,’ or ‘go away’", "Come in , or go away ."),
        ("'the boys' hats blew off', he said", "the boys' hats blew off , he said ."),
        ("'cause the boys' hats were goin'", "'cause the boys' hats were goin' ."),
        ("♪la la♪", "&=music la la &=music ."),
        ("[door slams shut] hi (audience laughing)", "&=door_slams_shut hi &=audience_laughing ."),
        ("we won (as I told you before) twice", "we won as I told you before twice ."),
        ("<unk> <inaudible> [inaudible] [Inaudible 00:01:02].", "xxx xxx xxx xxx ."),
        ("th- the I-I well—yes", "&+th the I-I well yes ."),
        ("[00:01.5 --> 00:02.0] \x1b[32mhi\x1b[0m [2]", "&=00_01_5_00_02_0 hi 2 ."),
        ("ask Dr. Lee", "ask Dr Lee ."),
        ("'cause the dogs' 'toy' isn’t", "'cause the dogs' toy isn't ."),
        ("你好，世界。", "你好 , 世界 ."),
        ("a\u200fb\x07c", "ab c ."),
    ],
)  # fmt: skip
def test_punctuation_events_and_fragments(tmp_path, text, written):
    assert main_tier(tmp_path, text) == written


def test_no_character_of_a_word_is_notation_or_lost(tmp_path):
    text = (
        "AT&T a@b.com 007 50% C++ C# $2.45 1,000 0 0.5 .5 -3 1:30 24/7 10-K www xxx & + a+b #tag "
        "@home f(x) a[i] x<y 20°C 10_20 run$v a:b a^b a~b &c a•1_2•b a\\u0041 "
        "a⟧b a.com/?q=1 word(s)"
    )
    assert words(tmp_path, text) == text.split()


def test_a_percent_sign_joins_its_number(tmp_path):
    assert words(tmp_path, "de 50\u202f% à 60 %.") == ["de", "50%", "à", "60%"]


def test_a_very_long_line_is_cut_and_loses_nothing(tmp_path):
    text = [f"w{number}" for number in range(250)]
    assert words(tmp_path, " ".join(text)) == text
    assert len(tiers(convert(tmp_path, "a.txt", " ".join(text))[""])) == 3
    (timed,) = convert(tmp_path, "a.stm", "r 1 A 0 9 " + ", ".join(text)).values()
    assert [each.wor_words for each in read_back(tmp_path, timed).utterances] == [text]


def test_any_text_keeps_its_letters_and_digits_and_reads_without_a_warning(tmp_path):
    rng = random.Random(3)
    signs = "+&@$%#:;^~_=/\\|.,!?'\"`•⌈°↫‡„≈‹›“”〔〕⟦⟧)]>}0 "
    lines = [
        "".join(rng.choice(rng.choice((signs, "abxwé好19"))) for _ in range(rng.randint(1, 14)))
        for _ in range(1500)
    ]
    kept = "".join(filter(str.isalnum, "".join(words(tmp_path, "\n".join(lines)))))
    assert kept == "".join(filter(str.isalnum, "".join(lines)))
    ctm = "".join(f"r A {n / 10} 0.1 {word}\n" for n, word in enumerate(" ".join(lines).split()))
    convert(tmp_path, "a.ctm", ctm.replace("=", "(").replace("`", "[").replace("~", "<"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Speaker 1: hi\nand bye", ["*Speaker_1: hi .", "*Speaker_1: and bye ."]),
        ("[SPEAKER_00]: hi\nListen: no", ["*SPEAKER_00: hi .", "*SPEAKER_00: Listen , no ."]),
        (
            "MOT: hi\n\nMOT:\tlook\nDr Lee: no\nMOT: yes\nhe said: go",
            ["*MOT: hi .", "*MOT: look .", "*Dr_Lee: no .", "*MOT: yes .", "*MOT: he said , go ."],
        ),
        (
            "Look: a\nLook: b\nc\nd",
            ["*PAR0: Look , a .", "*PAR0: Look , b .", "*PAR0: c .", "*PAR0: d ."],
        ),
        ("Note: at 6:05", ["*PAR0: Note , at 6:05 ."]),
    ],
)
def test_a_speakers_label_is_no_word(tmp_path, text, expected):
    assert tiers(convert(tmp_path, "a.txt", text)[""]) == expected


def test_subtitles_may_name_their_speakers_in_the_text(tmp_path):
    cues = [f"00:0{at}.000 --> 00:0{at}.500\nAnn Lee: {said}" for at, said in enumerate("ab", 1)]
    found = tiers(convert(tmp_path, "a.vtt", "\n\n".join(["WEBVTT", *cues]))[""])
    assert found == ["*Ann_Lee: a . •1000_1500•", "*Ann_Lee: b . •2000_2500•"]


def test_a_sign_belongs_to_the_number_before_it(tmp_path):
    assert words(tmp_path, "5 € in 2020 €6 at 30°") == ["5€", "in", "2020", "€6", "at", "30°"]


def test_a_paragraph_is_cut_into_its_sentences(tmp_path):
    found = tiers(convert(tmp_path, "a.txt", "It rained all day. Did it? " * 17)[""])
    assert found == ["*PAR0: It rained all day .", "*PAR0: Did it ?"] * 17
