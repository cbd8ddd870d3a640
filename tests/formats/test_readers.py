"""What each format gives, however it was saved, and what a bad file is told."""

import json
import random
import re

import pytest
from formats.converting import SAMPLES, convert, eaf, read_back, textgrid, tiers

from chatcompare.errors import InputError
from chatcompare.formats.conversion import Converter
from chatcompare.formats.speakers import codes_by_name

EXPECTED = {
    "a.json": [
        "*PAR0: Hello there . •100_900•",
        "%wor: Hello •100_500• there •500_900• .",
        "*PAR0: Up 3.5% . •1000_1900•",
        "%wor: Up •1000_1200• 3.5% •1200_1900• .",
        "*PAR0: No words , Here ? •3000_4000•",
    ],
    "a.TextGrid": [
        "*Ann: red kite . •0_1000•",
        "%wor: red •0_500• kite •600_1000• .",
        "*Bo: yes . •2000_2500•",
        "%wor: yes •2000_2500• .",
        "*Ann: xxx . •3000_4000•",
    ],
    "a.eaf": ["*Ann: Kijk ! •0_900•", "*Bo: waar ? •1000_1500•", "*Ann: ja . •2000_2500•"],
    "a.nlp": [
        "*1: Up 50% . •100_800•",
        "%wor: Up •100_300• 50% •300_800• .",
        "*1: &=laugh .",
        "*2: &+th thanks ! •1000_1100•",
        "%wor: thanks !",
    ],
    "a.ctm": [
        *("*A: red . •0_400•", "%wor: red •0_400• ."),
        *("*B: uh [e] . •1000_1300•", "%wor: uh •1000_1300• ."),
        *("*A: kite . •2000_2400•", "%wor: kite •2000_2400• ."),
        "*A: go .",
    ],
    "a.stm": [
        "*Bo: yes go . •0_1500•",
        "*Ann: a uh [e] kite . •2000_3000•",
        "*Ann: www . •0_9000•",
    ],
    "a.srt": [
        "*PAR0: Look at the kite ! •1000_2500•",
        "*PAR0: 42 . •3000_4000•",
        "*PAR0: &=door_slams . •5000_6000•",
    ],
    "a.vtt": [
        "*Ann_Lee: Q&A now . •1000_2000•",
        "*Bo: No ! •1000_2000•",
        "*PAR0: &=laugh bye . •3603000_3604000•",
    ],
    "a.rttm": ["*s2: www . •250_1250•", "*s1: www . •2000_2500•"],
    "a.txt": ["*PAR0: Look , a kite , Is it red ?", "*PAR0: yes ."],
}
SAVED_AS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "blank lines around": lambda text: f"\n{text}\n \n",
    "trailing blanks": lambda text: text.replace("\n", " \n"),
}


def lines(folder, name, content, **options):
    chats = convert(folder, name, content, **options).values()
    return [line for chat in chats for line in tiers(chat)]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gives_its_words_times_and_speakers(tmp_path, name):
    assert lines(tmp_path, name, SAMPLES[name]) == EXPECTED[name]


@pytest.mark.parametrize("name", SAMPLES)
def test_how_a_file_was_saved_changes_nothing(tmp_path, name):
    clean = convert(tmp_path, name, SAMPLES[name])
    for way, save in SAVED_AS.items():
        assert convert(tmp_path, name.upper(), save(SAMPLES[name])) == clean, way


@pytest.mark.parametrize("name", ["a.ctm", "a.stm", "a.rttm"])
def test_nist_files_may_have_tabs_and_blank_lines(tmp_path, name):
    saved = SAMPLES[name].replace(" ", "\t ").replace("\n", "\n\n")
    assert convert(tmp_path, name, saved) == convert(tmp_path, name, SAMPLES[name])


def test_recordings_of_one_file_are_kept_apart_although_their_lines_are_mixed(tmp_path):
    found = convert(tmp_path, "a.ctm", "x 1 0.2 0.1 b\ny 1 0 1 c\nx 1 0.1 0.1 a\n")
    assert {key: tiers(chat)[0] for key, chat in found.items()} == {
        "x": "*1: a b . •100_300•",
        "y": "*1: c . •0_1000•",
    }


def test_words_that_overlap_keep_their_order(tmp_path):
    ctm = "r A 1.10 0.03 a\nr A 1.06 0.45 result\n"
    assert lines(tmp_path, "a.ctm", ctm)[0] == "*A: a result . •1060_1510•"


def test_of_alternatives_the_first_is_used_with_a_warning(tmp_path):
    rows = ["* * <ALT_BEGIN>", "1 1 um", "* * <ALT>", "1 1 uh", "* * <ALT_END>", "2 1 go"]
    ctm = "".join(f"r A {row}\n" for row in rows)
    assert lines(tmp_path, "a.ctm", ctm)[0] == "*A: um go . •1000_3000•"
    for format, text, line in (("ctm", ctm, 1), ("stm", SAMPLES["a.stm"], 3)):
        first = Converter(format).convert("a", "a", text.encode())[0]
        assert first.warnings == [f"a:{line}: of alternative words, only the first are used"]


def test_whisperx_words_may_lack_times_and_speakers(tmp_path):
    words = [
        {"word": "In", "start": 1, "end": 1.2, "speaker": "SPEAKER_01", "score": float("nan")},
        {"word": "2020"},
        {"word": "Right", "start": 2, "end": 2.5, "speaker": "SPEAKER_00"},
    ]
    result = {"segments": [{"start": 1, "end": 3, "text": "", "words": words}]}
    assert lines(tmp_path, "a.json", json.dumps(result)) == [
        "*SPEAKER_01: In 2020 . •1000_1200•",
        "%wor: In •1000_1200• 2020 .",
        "*SPEAKER_00: Right . •2000_2500•",
        "%wor: Right •2000_2500• .",
    ]


def test_whisper_joins_only_what_the_segments_text_joins(tmp_path):
    words = [{"word": word} for word in (" est", "-ce", "vrai")]
    result = json.dumps([{"text": " est-ce vrai", "words": words}])
    assert lines(tmp_path, "a.json", result) == ["*PAR0: est-ce vrai ."]


def test_whisper_keeps_the_times_of_unspaced_words(tmp_path):
    texts = [" OK", "你", "好。"]
    words = [{"text": text, "start": n, "end": n + 1} for n, text in enumerate(texts)]
    found = lines(tmp_path, "a.json", json.dumps([{"words": words}]))
    assert found[1] == "%wor: OK •0_1000• 你 •1000_2000• 好 •2000_3000• ."


@pytest.mark.parametrize(
    ("written", "given", "code"),
    [("fr", None, "fra"), ("english", None, "eng"), ("jw", None, "jav"), ("?", None, "und"),
     ("en", "pt-BR", "por")],
)  # fmt: skip
def test_the_language_is_the_users_or_else_the_files(tmp_path, written, given, code):
    result = json.dumps({"segments": [], "language": written})
    (chat,) = convert(tmp_path, "a.json", result, language=given).values()
    assert f"@Languages:\t{code}\n".encode() in chat
    assert tiers(chat) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("short", [False, True])
def test_a_textgrid_without_word_tiers_has_a_speaker_in_each_tier(tmp_path, short, encoding):
    grid = textgrid(
        {"Ann": [(2, 3, "ça va")], "phones": [(0, 1, "s")], "Bo": [(0, 1, "et toi")]}, short
    )
    saved = grid.rstrip().encode(encoding)
    assert lines(tmp_path, "a.TextGrid", saved) == [
        "*Bo: et toi . •0_1000•",
        "*Ann: ça va . •2000_3000•",
    ]


def test_tiers_are_chosen_by_name(tmp_path):
    grid = textgrid({"ORT": [(0, 1, "red"), (1, 2, "kite")], "notes": [(0, 2, "too loud")]})
    assert lines(tmp_path, "a.TextGrid", grid, tiers=["ORT"]) == [
        "*ORT: red kite . •0_2000•",
        "%wor: red •0_1000• kite •1000_2000• .",
    ]
    assert lines(tmp_path, "a.eaf", SAMPLES["a.eaf"], tiers=["gloss"]) == ["*gloss: look . •0_900•"]
    with pytest.raises(InputError, match="none of the tiers 'ort'; its tiers are 'ORT', 'notes'"):
        convert(tmp_path, "a.TextGrid", grid, tiers=["ort"])


def test_speakers_stay_distinct_and_keep_their_names(tmp_path):
    names = [
        "MOT",
        "MOT*",
        "MOT?",
        "Speaker 1",
        "speaker 1",
        "Speaker_1",
        "张三",
        "李四",
        "a, b: c",
    ]
    grid = textgrid({name: [(n, n + 1, "a b")] for n, name in enumerate(names)})
    (chat,) = convert(tmp_path, "a.TextGrid", grid).values()
    codes = [each.speaker for each in read_back(tmp_path, chat).utterances]
    assert len(set(codes)) == len(names)
    assert all(re.fullmatch("[A-Za-z0-9_'+-]+", code) for code in codes)
    assert [codes_by_name(chat).get(name, name) for name in names] == codes


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"segments": [\n{]}', "a.json:2: this is not JSON"),
        ("a.json", '{"segments": [{"text": "a"}, {"start": "x"}]}', "segments[1].start"),
        ("a.json", '{"segments": [{"words": [{}]}]}', "segments[0].words[0] has neither"),
        ("a.json", '{"name": "settings"}', "not Whisper's JSON"),
        ("a.nlp", "hello|1\n", "a.nlp:1: the first line must name the columns"),
        ("a.nlp", "token|ts|endTs\na|1|2\n\nb|1,5|2\n", "a.nlp:4: the start '1,5'"),
        ("a.nlp", "token|speaker\na|1\nb|c|1\n", "a.nlp:3: too many fields"),
        ("a.ctm", "r A 0 1 a\nr A 1 b\nr A 0 1 a 1\n", "a.ctm:2: too few fields"),
        ("a.ctm", "r A 0 1 a\nr A nan 1 b\n", "a.ctm:2: the start 'nan'"),
        ("a.ctm", "r A 0 1 New York\n", "a.ctm:1: the confidence 'York'"),
        ("a.ctm", "r A * * <ALT_BEGIN>\nr A 0 1 a\n", "a.ctm:1: this <ALT_BEGIN> has no"),
        ("a.stm", ";;\nr 1 A 2 1 a\n", "a.stm:2: the segment ends at 1, before"),
        ("a.stm", "r 1 A 0 1 { a / b\n", "a.stm:1: unbalanced braces"),
        ("a.rttm", "SPEAKER r 1 0 -1 <NA> <NA> a <NA>\n", "a.rttm:1: the duration '-1'"),
        ("a.rttm", "SPEKER r 1 0 1 <NA> <NA> a <NA>\n", "a.rttm:1: 'SPEKER' is no RTTM type"),
        ("a.srt", SAMPLES["a.srt"].replace("03,000 -->", "03,000 ->"), "a.srt:7: "),
        ("a.srt", "just words\n", "a.srt:1: a cue must have a timing line"),
        ("a.txt", b"ok\ncaf\xe9\n", "a.txt:2: the file is not UTF-8"),
        ("a.txt", "a " * 1_000_001, "more words than the limit of 1,000,000"),
        ("a.ctm", "\n" * 5_000_001, "more lines than the limit of 5,000,000"),
        ("a.eaf", "<a>\n<b></a>", "a.eaf:2: this is not XML"),
        ("a.eaf", eaf(('TIER_ID="t"', [(5, 2, "a")])), "tier 't': 5 to 2 ms"),
        ("a.TextGrid", "words", "a.TextGrid:1: this is not a TextGrid"),
        (
            "a.TextGrid",
            textgrid({"t": [(0, "x", "a")]}),
            "a.TextGrid:17: tier 't', interval 1 of 1: 'x' is not a plain number",
        ),
        ("a.TextGrid", textgrid({"t": [(0, 1, "a"), (1, 2, "b")]}, True)[:-5], "interval 2 of 2"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, name, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        convert(tmp_path, name, content)


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_refused_or_gives_clean_chat(tmp_path, name):
    rng = random.Random(name)
    inserts = [*'\n\t |"[]{}<>()*-.,:%\\\x15\x00é•', "", "1e999", "-1", "nan", "null", "9" * 30]
    read = 0
    for _ in range(120):
        text = SAMPLES[name]
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(inserts) + text[at + rng.choice((0, 0, 1, 9)) :]
        try:
            read += bool(convert(tmp_path, name, text))
        except InputError as error:
            assert str(error).startswith(name)
    assert read


@pytest.mark.parametrize("short", [False, True])
def test_a_textgrid_that_is_cut_short_or_loses_a_line_names_the_place(tmp_path, short):
    grid = textgrid({"Ann": [(0, 1, "a"), (1, 2, 'b: ""c"" d')], "Bo": [(0, 2, "d")]}, short)
    rows = grid.rstrip().split("\n")
    whole = convert(tmp_path, "a.TextGrid", grid)
    damaged = [rows[:at] for at in range(2, len(rows))]
    damaged += [rows[:at] + rows[at + 1 :] for at in range(2, len(rows)) if "[" not in rows[at]]
    for each in damaged:
        try:
            assert convert(tmp_path, "a.TextGrid", "\n".join(each)) == whole, each
        except InputError as error:
            assert re.search(r"TextGrid:\d+: |interval \d", str(error)), each
