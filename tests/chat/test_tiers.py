import pytest
from msgspec.structs import astuple
from support import chat

from chatcompare.chat.mor import parse_item
from chatcompare.chat.morphology import Annotation, Morphology
from chatcompare.chat.tagging_tiers import tagsets_on, tiers_present
from chatcompare.chat.timing import Timing, WordTimes
from chatcompare.chat.transcript import Transcript


@pytest.mark.parametrize(
    ("written", "chunks", "host"),
    [
        ("noun|snail-Plur-Acc", [("noun", "snail", ("Plur", "Acc"))], 0),
        ("noun|snail-Number=Plur", [("noun", "snail", ("Number=Plur",))], 0),
        ("pron|who-Int,Rel~aux|be", [("pron", "who", ("Int,Rel",)), ("aux", "be", ())], 0),
        ("v|hide&PAST", [("v", "hide", ("PAST",))], 0),
        ("n|caracol&m-PL=snail", [("n", "caracol", ("m", "PL"))], 0),
        ("re#v|paint-PRESP", [("v", "paint", ("re#", "PRESP"))], 0),
        ("n|+n|rain+n|coat-PL", [("n", "rain+coat", ("PL",))], 0),
        ("det:art|le$n|eau", [("det:art", "le", ()), ("n", "eau", ())], 1),
        ("v|paint^n|paint", [("n^v", "paint", ())], 0),
        ("?|zorp", [("?", "zorp", ())], 0),
    ],
)
def test_mor_items(written, chunks, host):
    item = parse_item(written)
    assert (list(map(astuple, item.chunks)), item.host) == (chunks, host)


@pytest.mark.parametrize("written", ["snail", "|snail", "noun|", "noun|snail~", "n|a|b", "n|<s>a"])
def test_malformed_mor_items(written):
    assert parse_item(written) is None


def analysed(main, *tiers):
    morphology = Morphology(Transcript(chat(f"*CHI:\t{main}", *tiers)))
    items = [morphology.tagset.written[item] for item in morphology.items]
    return Annotation(morphology.states[0]).name.lower(), " ".join(items).strip()


MOR = "%mor:\tn|snail v|hide ."


@pytest.mark.parametrize(
    ("tiers", "state"),
    [
        ([], "absent"),
        (["%gra:\t1|2|SUBJ 2|0|ROOT 3|2|PUNCT"], "absent"),
        (["%umor:\tn|snail v|hide .", "%morx:\tn|snail v|hide ."], "absent"),
        (["@Comment:\tbetween", MOR], "absent"),
        (["%mor:\tn|snail ."], "misaligned"),
        (["%mor:\tsnail v|hide ."], "misaligned"),
        (["%mor:\tn|snail - ."], "misaligned"),
        ([MOR, MOR], "misaligned"),
        ([MOR], "morphology_only"),
        (["%MOR: n|snail\n  v|hide."], "morphology_only"),
        ([MOR, "%gra:\t1|2|SUBJ 2|0|ROOT"], "morphology_only"),
        ([MOR, "%gra:\t1|2|SUBJ 3|0|ROOT 2|2|PUNCT"], "morphology_only"),
        ([MOR, "%gra:\t1|4|SUBJ 2|0|ROOT 3|2|PUNCT"], "morphology_only"),
        ([MOR, "%gra:\t1|x|SUBJ 2|0|ROOT 3|2|PUNCT"], "morphology_only"),
        (["%gra:\t1|2|SUBJ 2|0|ROOT 3|2|PUNCT", MOR], "complete"),
        (["%mor:\tn|snail v|hide", "%gra:\t1|2|SUBJ 2|0|ROOT"], "complete"),
        (
            ["%mor:\t0det|a n|snail v|hide .", "%gra:\t1|2|DET 2|3|SUBJ 3|0|ROOT 4|3|PUNCT"],
            "complete",
        ),
    ],
)
def test_annotation_states(tiers, state):
    fits = state in ("morphology_only", "complete")
    assert analysed("snail hides .", *tiers) == (state, "n|snail v|hide" if fits else "")


@pytest.mark.parametrize(
    "mor", ["n|snail - v|hide .", "n|snail punct|- v|hide .", "n|snail v|hide ."]
)
def test_stray_punctuation_takes_an_item_only_if_there_is_one(mor):
    assert analysed("snail - hides .", f"%mor:\t{mor}") == ("morphology_only", "n|snail v|hide")


def test_stray_punctuation_does_not_excuse_an_extra_word():
    assert analysed("snail - hides .", "%mor:\tn|snail adv|now v|hide .")[0] == "misaligned"


def timed(*tiers, main="&-er we hafta [: must] hide , Gran ."):
    times = WordTimes(Transcript(chat(f"*CHI:\t{main}", *tiers)))
    rows = zip(times.states, times.starts_ms.tolist(), times.ends_ms.tolist(), strict=True)
    return [(a, b) if state == Timing.TIMED else Timing(state).name.lower() for state, a, b in rows]


def test_a_bullet_times_the_word_before_it():
    tier = "%wor:\t•1_2• er •3_4• we •5_6• •7_8• hafta hide , •9_10• Gran •12_11•."
    assert timed(tier) == [(3, 4), (7, 8), "unaligned", "unaligned", "unaligned"]


@pytest.mark.parametrize(
    ("tiers", "state"),
    [
        ([], "no_wor_tier"),
        (["%wor:\ter we hafta hide Gran ."] * 2, "no_wor_tier"),
        (["%wor:\t&-er we must hi:de Gran ."], "unaligned"),
        (["%wor:\twe •1_2• hafta hide Gran ."], "wor_tier_drifted"),
        (["%wor:\ter xxx we hafta hide Gran ."], "wor_tier_drifted"),
        (["%wor:\ter •1_2• we hafta hide Gramps ."], "wor_tier_uncorroborated"),
        (["%wor:\ter •1_2• we •3_x• hafta hide Gran ."], "wor_tier_uncorroborated"),
    ],
)
def test_states_of_a_whole_utterance(tiers, state):
    assert timed(*tiers) == [state] * 5


@pytest.mark.parametrize(
    ("main", "wor", "times"),
    [
        ("Gran hid", "gran •1_2• HID •3_3•", [(1, 2), (3, 3)]),
        ("yo-yo Tāne kōrero", "yoyo •1_2• Tne •3_4• korero •5_6•", [(1, 2), (3, 4), (5, 6)]),
        ("lotta [: lot of] us", "lot •1_2• of •3_4• us •5_6•", [(1, 4), (5, 6)]),
        ("lotta [: lot of] us", "lot •1_2• of us •5_6•", ["unaligned", (5, 6)]),
        ("<unk> we <cough> go", "<unk> •1_2• we •3_4• <cough> go •5_6•", [(3, 4), (5, 6)]),
        ("a [: a lot] lot", "a •1_2• lot •3_4•", [(1, 2), (3, 4)]),
        ("<xxx &+we we> [/] we", "xxx •1_2• we •3_4• we •5_6• we •7_8•", [(5, 6), (7, 8)]),
        ("<xxx &+we we> [/] we", "xxx we •5_6• we •7_8•", [(5, 6), (7, 8)]),
        ("lotta [: lot of] us", "lot •1_2• to us", ["wor_tier_drifted"] * 2),
        ("lotta [: lot of] us", "lot •1_2• of", ["wor_tier_uncorroborated"] * 2),
        ("<&+w we> [/] we", "so we •5_6• we •7_8•", ["wor_tier_drifted"] * 2),
    ],
)
@pytest.mark.parametrize("label", ["wor", "xwor"])
def test_a_tier_fits_as_aligners_write_it_but_not_after_an_edit(main, wor, times, label):
    assert timed(f"%{label}:\t{wor} .", main=f"{main} .") == times


def test_xwor_stands_in_only_where_there_is_no_wor():
    assert timed("%xwor:\tgo •1_2• .", "%wor:\tgo •3_4• .", main="go .") == [(3, 4)]


def test_each_file_is_read_by_its_own_tagging_tier():
    tiers = ["%mor:\tv|go .", "%umor:\tverb|go .", "%ugra:\t1|0|ROOT 2|1|PUNCT", "%xtrn:\tco|go ."]
    transcript = Transcript([chat("*CHI:\tgo .", *tiers)] * 4)
    chosen = ["umor", "mor", "trn", "xmor"]
    morphology = Morphology(transcript, tiers=chosen)
    written = [morphology.tagset.written[item] for item in morphology.items]
    assert written == ["verb|go", "v|go", "co|go", ""]
    assert (morphology.states == Annotation.COMPLETE).tolist() == [True, False, False, False]
    assert tiers_present(transcript.layout) == [["mor", "umor", "trn"]] * 4
    assert tagsets_on(transcript, chosen) == ["UD", "legacy", "legacy", ""]


@pytest.mark.parametrize(
    "other", ["", "•_4•", "•3_•", "•3", '•%snd:"a"_3_4•', "[= •3_4•]", "•3_4-•"]
)
def test_a_bullet_is_read_alike_whatever_bullets_another_tier_has(other):
    lines = ["%wor:\tgo•1_2• on •00_123456789012345•.", "*MOT:\tso .", f"%wor:\tso {other} ."]
    assert timed(*lines, main="go on .")[:2] == [(1, 2), (0, 123456789012345)]
