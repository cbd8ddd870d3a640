"""Documents survive being written and read again, and are equal exactly when they mean the same."""

import random

import pytest
from support import SHARED, chat, needs_shared

from chatcompare.chat.bullets import Bullet
from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.structure import parse_document, read_document
from chatcompare.chat.writer import write_document


def document(text):
    return parse_document(chat(text))


def assert_survives(original, source):
    written = write_document(original)
    again = parse_document(written.encode())
    assert again == original, source
    return again


def visible(data):
    """Everything that is not white space: an oracle that owes nothing to the reader."""
    return "".join(data.split())


def test_a_tidy_file_is_written_back_byte_for_byte():
    data = chat(
        "@Comment:\tone line\n\tand another",
        "*ANA:\t+< [- spa] <el el> [/] “el gato” comió [: come] [*] (.) , ya +... [+ a] •5_90•",
        "%mor:\tdet|el noun|gato verb|comer cm|cm adv|ya +...",
        "%wor:\t[- spa] el •5_9• el el gato comió •20_30• , ya +...",
        "%com:\twrapped\n\ttext •1_2•",
        "@New Episode",
        "*BEN:\t0 [=! nods] .",
    )
    assert write_document(parse_document(data)).encode() == data


def test_an_utterance_is_cut_into_its_parts():
    line = "*ANA:\t+< ++ [- spa] <a b> [/] c [: d e] [*] &-uh , f ? [+ x] [+ y] •1_2•"
    (utterance,) = document(line).utterances
    assert (utterance.linkers, utterance.precode) == (("+<", "++"), "[- spa]")
    assert (utterance.terminator, utterance.postcodes) == ("?", ("[+ x]", "[+ y]"))
    assert utterance.bullet == Bullet(1, 2)
    assert [(item.mor_words, item.wor_words, item.is_retraced) for item in utterance.items] == [
        ([], ["a", "b"], True),
        (["d", "e"], ["c"], False),
        ([], ["uh"], False),
        ([","], [], False),
        (["f"], ["f"], False),
    ]


def test_slips_on_dependent_tiers_are_counted():
    read = document("%com:\tearly\n*ANA:\tgo .\n%wor:\tgo •1-2• .")
    assert {(each.kind, *each.lines) for each in read.warnings} == {
        ("orphan_tier", 5),
        ("malformed_bullet", 7),
    }


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("*A:\twell , go . •1_2•", "*A:\t well,   go.•1_2•"),
        ("*A:\t<a b> [/] c .", "*A:\t<a\n\tb> [/]\n\tc ."),
        ("*A:\ta .\n%mor:\tn|a n|b +...", "*A:\ta .\n%mor:\tn|a\n\tn|b+..."),
        ("*A:\ta .\n%gra:\t1|0|ROOT 2|1|PUNCT", "*A:\ta .\n%gra:\t1|0|ROOT\n\t2|1|PUNCT"),
        ("*A:\ta .\n%wor:\ta •1_2• , .", "*A:\ta .\n%wor:\t•0_1• a •7_8• •1_2•\n\t, •3_4• ."),
        ("*A:\ta .\n%com:\tso", "*A:\ta .\n%COM:\t  so  "),
        ("@Languages:\teng, spa", "@languages:\teng,spa"),
        ("@Participants:\tA Ana Child, B Adult", "@Participants:\tA Ana  Child,\n\tB Adult"),
        ("@ID:\teng, spa|c|A|3;02.05||||Child|||", "@ID:\teng,spa|c|A|3;2.5||||Child|||"),
        ("@Date:\t01-MAY-2001", "@Date:\t1-May-2001"),
        ("@Time Duration:\t09:05-10:00", "@Time Duration:\t9:05-10:00"),
    ],
)
def test_equal_in_meaning(left, right):
    left, right = (document(text).entries[4:] for text in (left, right))
    assert left == right
    assert hash(left) == hash(right)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("*A:\tabout .", "*A:\t(a)bout ."),
        ("*A:\tabout .", "*A:\tabout@n ."),
        ("*A:\tabout .", "*A:\tAbout ."),
        ("*A:\tcaf\u00e9 .", "*A:\tcafe\u0301 ."),
        ("*A:\ta .", "*B:\ta ."),
        ("*A:\ta .", "*A:\ta ?"),
        ("*A:\ta .", "*A:\t+< a ."),
        ("*A:\ta .", "*A:\t[- eng] a ."),
        ("*A:\ta .", "*A:\ta [!] ."),
        ("*A:\ta .", "*A:\ta (.) ."),
        ("*A:\ta .", "*A:\ta . [+ exc]"),
        ("*A:\ta [/] a .", "*A:\t<a> [/] a ."),
        ("*A:\ta [: b] .", "*A:\ta [: c] ."),
        ("*A:\ta . •1_2•", "*A:\ta . •1_3•"),
        ("*A:\ta •1_2• b .", "*A:\ta •1_3• b ."),
        ("*A:\ta .\n%wor:\ta •1_2• .", "*A:\ta .\n%wor:\ta •0_2• ."),
        ("*A:\ta .\n%wor:\t- •1_2• .", "*A:\ta .\n%wor:\t- •0_2• ."),
        ("*A:\ta .\n%wor:\ta . •1_2•", "*A:\ta .\n%wor:\ta . •0_2•"),
        ("*A:\ta .\n%mor:\tn|a-X-Y .", "*A:\ta .\n%mor:\tn|a-Y-X ."),
        ("*A:\ta .\n%com:\tx\n%act:\ty", "*A:\ta .\n%act:\ty\n%com:\tx"),
        ("*A:\ta .\n%com:\tx y", "*A:\ta .\n%com:\tx\n\ty"),
        ("@Comment:\tx y", "@Comment:\tx\n\ty"),
        ("@Comment:\t07", "@Comment:\t7"),
        ("@Comment:\tx", "%Comment:\tx"),
        ("@Languages:\teng, spa", "@Languages:\tspa, eng"),
        ("@ID:\teng|c|A|3;02.||||Child|||", "@ID:\teng|c|A|3;20.||||Child|||"),
        ("@ID:\teng|c|A|3;02.||||Child|||", "@ID:\teng|c|A|3;.02||||Child|||"),
        ("@Time Start:\t1:00.05", "@Time Start:\t1:00.5"),
    ],
)
def test_different_in_meaning(left, right):
    assert document(left).entries[4:] != document(right).entries[4:]


PIECES = """
    kite Río 貓 (a)bout so:: ice+cream wug@n sol@s:spa run$v 0the 0 xxx yy 3.5 10_20 don’t (the)
    &-uh &+k &~ga &uh &=sighs &*BEN:mhm &{l=sing &}l=sing ↑up °low° ↫k↫kite ⌈ ⌉ ⌊2 - | # ...
    , „ ‡ ; : → ≈ (.) (1.5) < > < > “ ” ‹ › 〔 〕 " ( ) >fast< ((far~off)) + +/
    [/] [//] [/-] [e] [!] [*~p] [=!~cries] [:~went~off] [::~real] [x~3] [@s] [^c] [^~free] [zz] []
    +< ++ +" +, [-~spa] . ? ! +... +/. +"/. +". [+~exc] •10_20• •010_20-• •%snd:"f"_1_2• •1-2•
""".split()  # noqa: SIM905


def random_tier(generator, label):
    gaps = (" ",) * 6 + ("", "", "  ", "\n\t")
    pieces = generator.choices(PIECES, k=generator.randrange(9))
    spaced = (piece if piece[0] == "&" else piece.replace("~", " ") for piece in pieces)
    return label + "".join(piece + generator.choice(gaps) for piece in spaced)


@pytest.mark.parametrize("label", ["*ANA:\t", "*ANA:\ta .\n%wor:\t", "%com:\t", "@Comment:\t"])
def test_random_lines_survive(label):
    for seed in range(4):
        generator = random.Random(seed)
        original = parse_document(chat(*(random_tier(generator, label) for _ in range(500))))
        again = assert_survives(original, seed)
        for before, after in zip(original.utterances, again.utterances, strict=True):
            assert (before.mor_words, before.wor_words) == (after.mor_words, after.wor_words)


@needs_shared
def test_valid_reference_files_survive_with_every_character():
    paths = sorted((SHARED / "chat-reference" / "valid").rglob("*.cha"))
    assert len(paths) > 50
    for path in paths:
        original = read_document(path)
        assert_survives(original, path)
        assert visible(write_document(original)) == visible(path.read_text("utf-8-sig")), path


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("folder", ["chat-reference/invalid", "corpora"])
def test_every_readable_file_survives(folder):
    paths = sorted((SHARED / folder).rglob("*.cha"))
    refused = 0
    for path in paths:
        try:
            original = read_document(path)
        except ChatError:
            refused += 1
        else:
            assert_survives(original, path)
    assert refused < len(paths) / 10
