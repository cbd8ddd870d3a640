import json

import pytest
from support import chat, chatcompare

from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.gems import find_gems
from chatcompare.chat.lexemes import MOR, MOR_UNTRANSCRIBED, WOR_WORD
from chatcompare.chat.transcript import Transcript


def words(transcript, roles=MOR):
    return " ".join(transcript.texts_at(transcript.positions(roles)))


def warnings(transcript):
    return {each.kind: each.lines for each in transcript.warnings.counted()}


@pytest.mark.parametrize(
    ("written", "mor", "wor"),
    [
        ("&-er &+sn &~blub 0a snail .", "snail", "er snail"),
        ("xxx snail YYY www:: .", "snail", "snail"),
        ("&=sighs snail &*FAT:yes (..) (2.5) (1:02.5) hides .", "snail hides", "snail hides"),
        ("&=sighs‡ snail &=a„b &=nods, hides .", "snail , hides", "snail hides"),
        ("0 [=! nods] .", "", ""),
        ("wet snail [/] snail .", "wet snail", "wet snail snail"),
        ("<a slug> [//] a snail .", "a snail", "a slug a snail"),
        ("so<we [!] go> [/] we go .", "so we go", "so we go we go"),
        (">so fa<st [!] now .", "so fast now", "so fast now"),
        ("<so , we> [/-] look .", "look", "so we look"),
        ("look [*] [///] [!] look .", "look", "look look"),
        ("<one <two three> [e] four> [?] five .", "one four five", "one two three four five"),
        ("<one <two> [/] two> [//] three .", "three", "one two two three"),
        ("hafta [: have to] hide .", "have to hide", "hafta hide"),
        ("hafta [: have to] [/] must hide .", "must hide", "hafta must hide"),
        ("<hafta [: have to] go> [//] stay .", "stay", "hafta go stay"),
        ("xxx [: snail] hides .", "snail hides", "hides"),
        ("snail [: xxx] hides .", "hides", "snail hides"),
        ("so, Gran ‡ look „ eh?", "so , Gran ‡ look „ eh", "so Gran look eh"),
        ("one [^c] two ↗ three ; four : five .", "one two three four five", None),
        ("read “wet paint” ‹to us› 〔out loud〕 .", "read wet paint to us out loud", None),
        ("read “wet paint” [/] again .", "read again", "read wet paint again"),
        ('+" +< [- fra] le snail@s dort +"/. [+ imit] •5_90•', "le snail dort", None),
        ("look [= at <the . [box] here .", "look here", None),
        (
            "(be)hind fin(d)ing lo::ng ˈti^ny rain+coat l~eau .",
            "behind finding long tiny raincoat leau",
            None,
        ),
        (
            "⌈2Mr_Toad⌉2 jack-o'-lantern ↑up °so soft° ↫b-b↫bye .",
            "Mr_Toad jack-o'-lantern up so soft bye",
            None,
        ),
        ("blick@n z@l hop$v pain@s:fra$n ˈpʰo(t)@u .", "blick z hop pain ˈpʰo(t)", None),
        ("&{l=loud look &}l=loud &{n=bang} [^ aside] \x02\x01now\x02\x02 .", "look now", None),
        ("look 12_40 .", "look 12_40", "look"),
        ("(maybe) later .", "maybe later", None),
        # The older notation
        ("&sn # snail ## xx yy .", "snail", None),
        ("ha [x 4] runned [:: ran] .", "ha runned", None),
        ("no [/?] no .", "no", "no no"),
        ('bore@1 da@s:cy . •%snd:"tape one"_5_90•', "bore da", None),
        (">hurry up< >>now<< <slowly> .", "hurry up now slowly", None),
        ("((a door slams)) wh\u0332o\u0332 .", "who", None),
        ("so (    ) wet( ). ((a ))", "so wet", None),
        # One clear meaning
        ("it’s\u00a0here.", "it's here", None),
        ("< a slug > [//] snail,look+...", "snail , look", "a slug snail look"),
        ("it is 3.5 or 1,000 .", "it is 3.5 or 1,000", None),
        ("slug[//]snail[!].", "snail", "slug snail"),
        # As recognisers and word processors write
        ("¡mira! ", "mira", None),
        ("«voilà» ¿(es)tá… ‘wet’ *so* snail— .", "voilà está wet so snail", None),
        ("¿&-eh sí؟ ठीक। ok։ ሰላም። .", "sí ठीक ok ሰላም", "eh sí ठीक ok ሰላም"),
        ("好，TV。「行」wait—no 1，000 col·lega .", "好 TV 行 wait no 1，000 col·lega", None),
        ("'em dogs' sn- C# 40% $5 don´t .", "'em dogs' sn- C# 40% $5 don't", None),
        ("\u200esn\u00adail \u200f[/] \u202bslug\u202c \u200f.", "slug", "snail slug"),
        ("می\u200cروم .", "می\u200cروم", None),
        ("a <Noise> snail <cough>, <unk> <INAUDIBLE> .", "a snail ,", "a snail"),
        ("<snail> [!] <unk> [?] <wet snail> “go” .", "snail unk wet snail go", None),
        ("&= sighs snail &=\n\tnods [# 1:02.5] hides .", "snail hides", None),
        ("[# 2] snail [/] snail .", "snail", "snail snail"),
        ("at 07 0.5 1:30 00:15 0% 0 0a 5: .", "at 07 0.5 1:30 00:15 0% 5", None),
    ],
)
def test_words_of_each_domain(written, mor, wor):
    transcript = Transcript(chat(f"*CHI:\t{written}"))
    assert words(transcript) == mor
    assert words(transcript, WOR_WORD) == (mor if wor is None else wor)
    assert warnings(transcript) == {}


@pytest.mark.parametrize(
    ("written", "mor", "warning"),
    [
        ("snail [odd] [] [:] hides .", "snail hides", "unknown_code"),
        ("[/] snail .", "snail", "stranded_code"),
        ("[: slug] snail .", "snail", "stranded_code"),
        ('say "boo" .', "say boo", "unmatched_mark"),
        ("<a snail hides .", "a snail hides", "unmatched_mark"),
        ("a snail> [/] snail .", "a snail", "unmatched_mark"),
        ("(a snail hides .", "a snail hides", "unmatched_mark"),
        ("look.There it is .", "look There it is", "words_after_terminator"),
        ("look +/. [+ bch] now", "look now", "words_after_terminator"),
        ("snail - | hides .", "snail hides", "stray_punctuation"),
        ("snail \x155_90 hides . •5_90•", "snail hides", "malformed_bullet"),
    ],
)
def test_slips_are_read_with_a_warning(written, mor, warning):
    transcript = Transcript(chat(f"*CHI:\t{written}"))
    assert (words(transcript), warnings(transcript)) == (mor, {warning: [5]})


def test_a_code_never_reaches_into_the_utterance_before():
    transcript = Transcript(
        chat("*CHI:\t<look here", "*MOT:\tthere> [/] there", "*CHI:\t[/] yes .")
    )
    assert words(transcript) == "look here there yes"


def test_parentheses_mark_an_omission_only_under_the_ca_option():
    assert words(Transcript(chat("*CHI:\t(the) (s)nail", headers=["@Options:\tCA"]))) == "snail"


CLEAN = chat("*CHI:\tone <two\n\tthree> [/] four . •5_90•", "%com:\tloud", "*MOT:\tfive .")


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        CLEAN.replace(b"\n", b"\r\r\n"),
        CLEAN.replace(b"\x15", b""),
        CLEAN.replace(b"\n", "\n\u200f".encode()).replace(b"\t", "\t\u200e".encode()),
        CLEAN.replace(b"\n", b" \t\n"),
        CLEAN.replace(b"\t", b"    "),
        CLEAN.replace(b"CHI:\t", b"CHI:"),
        CLEAN.replace(b"\x15", "•".encode()),
        CLEAN.replace(b"@End", b"@END").replace(b"@Languages", b"@languages"),
        CLEAN.replace(b"@UTF8\n@Begin", b"\n"),
        CLEAN.rstrip(),
        CLEAN + b"\n \n",
    ],
)
def test_a_file_reads_alike_however_it_was_saved(saved):
    transcript = Transcript(saved)
    assert (words(transcript), transcript.speakers) == ("one four five", ["CHI", "MOT"])
    assert transcript.lines.tolist() == [5, 8]
    assert transcript.times_of([0, 1]) == [(5, 90), None]
    assert (transcript.headers[0].languages, warnings(transcript)) == (["eng"], {})


def test_only_real_line_ends_count():
    transcript = Transcript(chat("@Comment:\tone\u2028*MOT:\ttwo\x0c\x85", "*CHI:\tyes ."))
    assert (transcript.speakers, transcript.lines.tolist()) == (["CHI"], [6])


def test_an_indented_utterance_keeps_its_speaker():
    transcript = Transcript(
        chat("*CHI:\tone .", "\t*MOT: two .", "@Comment:\tas in", "\t*FAT: no .")
    )
    assert (transcript.speakers, warnings(transcript)) == (["CHI", "MOT"], {"indented_tier": [6]})


def test_a_file_may_lack_utterances_or_its_end():
    assert len(Transcript(chat())) == 0
    assert warnings(Transcript(b"*CHI:\tone .\n*CHI:\ttw")) == {"missing_end": [2]}


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (chat("*CHI:\tcafé .").decode().encode("latin-1"), 5, "not UTF-8"),
        (chat("*CHI:\tyes .").decode().encode("utf-16-le"), 1, "not UTF-8"),
        (b"", 1, "not a CHAT file"),
        (b"%PDF-1.4\n", 1, "not a CHAT file"),
        (b"\tloose\n@Begin\n", 1, "no line above"),
        (chat("*CHI:\tyes .", "MOT:\tno ."), 6, "no known kind"),
        (chat("*CHI:\tyes .", "*MOT no ."), 6, "speaker code and a colon"),
        (chat("*:\tno ."), 5, "speaker code and a colon"),
        (chat("*CHI:\tyes [= sure .", "*MOT:\tno] ."), 5, "unbalanced square"),
        (chat("*CHI:\tyes .", "*MOT:\tno] ."), 6, "unbalanced square"),
        (chat("*CHI:\ta [: b c [/] d ."), 5, "unbalanced square"),
        (chat("*CHI:\tyes .") + b"*MOT:\tno .\n", 7, "follows the @End"),
    ],
)
def test_refusals_give_the_line_and_the_cause(data, line, cause):
    with pytest.raises(ChatError, match=cause) as refusal:
        Transcript(data)
    assert refusal.value.line == line


def test_a_refusal_lists_each_faulty_line_where_it_is_written():
    lines = ["*CHI:\tone [= a\n\tb] •1_2•\n\ttwo] .", "MOT:\tit's \\ •3_4•\x1b", "*CHI:\t[ no ."]
    with pytest.raises(ChatError) as refusal:
        Transcript(chat(*lines).replace(b"\n", b"\r\r\n"))
    assert [each.split(" is of")[0] for each in str(refusal.value).splitlines()] == [
        'line 7: unbalanced square brackets at "]"',
        'line 8: the line "MOT: it\'s \\ •3_4•"',
        'line 9: unbalanced square brackets at "[ no ."',
    ]


@pytest.mark.parametrize("line", [b"loose", b"*CHI:\tno] .", b"*CHI:\t\xe9 ."])
def test_a_refusal_stops_at_twenty_lines(line):
    with pytest.raises(ChatError) as refusal:
        Transcript(b"\n".join([b"@Begin", *[line] * 30]))
    assert [fault.line for fault in refusal.value.faults] == list(range(2, 22))


def test_a_slow_word_of_conversation_analysis_is_no_tag():
    line = "*CHI:\tso <slow> <unk> ."
    together = Transcript([chat(line, headers=["@Options:\tCA"]), chat(line)])
    assert words(together) == "so slow so"
    assert words(together, MOR_UNTRANSCRIBED) == "xxx xxx"


def test_letter_case_follows_the_language():
    lines = ["*CHI:\tIrmak İki Ian@s .", "*CHI:\t[- eng] I Irmak@s ."]
    transcript = Transcript([chat(*lines, languages="tur, eng"), chat("*CHI:\tIrmak İki .")])
    forms = transcript.forms_at(transcript.positions(MOR))
    folded = " ".join(transcript.lexicon.folded.values[form] for form in forms)
    assert folded == "ırmak iki ian i ırmak irmak iki"
    assert words(transcript).startswith("Irmak İki")


def test_an_utterance_runs_from_its_first_bullet_to_its_last():
    lines = ["a •10_20• b . •30_40•", "c .", "d •50_60• .", "e . [+ x] 70_80", "f . •95_90•"]
    lines += ['g [% p. 1_2 ] 3_4 . •%pic:"a"•']
    transcript = Transcript(chat(*(f"*CHI:\t{line}" for line in lines * 600)))
    starts, ends = (each.tolist() for each in transcript.utterance_times_ms)
    assert (starts, ends) == ([10, -1, 50, 70, -1, -1] * 600, [40, -1, 60, 80, -1, -1] * 600)
    assert transcript.times_of([3, 2, 0]) == [(70, 80), None, (30, 40)]


@pytest.mark.parametrize(
    ("lines", "gems"),
    [
        ("u|@G:\ta|u|u|@g: b  c|u", [("a", 1, 3), ("b c", 3, 4)]),
        ("@Bg:\ta|u|@Bg:\tb|u|@Eg:\tA|u|@Eg|u", [("a", 0, 2), ("b", 1, 3)]),
        ("@G:\ta|@Bg:\tb|u|@Eg:\tb|u|@Eg:\ta|u", [("a", 0, 2), ("b", 0, 1)]),
        ("@Bg:\ta|@G:\tb|u|@Eg:\ta|u|@Bg:\ta|u", [("a", 0, 1), ("b", 0, 1), ("a", 2, 3)]),
    ],
)
def test_gems(lines, gems):
    data = chat(*("*CHI:\tyes ." if line == "u" else line for line in lines.split("|")))
    found = find_gems(Transcript([chat("@G:\tother"), data, data]).layout, 1)
    assert [(name, each.start, each.stop) for name, each in found] == gems


def test_inspect_prints_what_it_can_and_names_what_it_refuses(tmp_path):
    (tmp_path / "bad.cha").write_bytes(chat("*CHI:\t[ yes ."))
    (tmp_path / "good.cha").write_bytes(chat("*CHI:\t&-um No, no [/] no - ."))
    done = chatcompare("inspect", "bad.cha", "good.cha", cwd=tmp_path)
    assert json.loads(done.stdout) == {
        "file": "good.cha",
        "line": 5,
        "speaker": "CHI",
        "mor_words": ["No", ",", "no"],
        "wor_words": ["um", "No", "no", "no"],
    }
    assert done.returncode == 2
    assert "error: bad.cha:5: unbalanced" in done.stderr
    assert "warning: good.cha:5: stray punctuation" in done.stderr
