import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from support import chat

from chatcompare.chat.transcript import Transcript
from chatcompare.evaluate.l2.flags import flags_of
from chatcompare.evaluate.l2.results import OUTCOMES, Tagging
from chatcompare.evaluate.l2.words import analyse


def analysed(*lines, languages="eng, spa"):
    return analyse(Transcript(chat(*lines, languages=languages)))[0]


def rows(*lines, **keys):
    return [word.tagging for word in analysed(*lines, **keys).words]


ITEMS = [
    "he's",
    "gonna [: going to]",
    ",",
    "comer@s",
    ";",
    "the",
    "pan@s [: bread]",
    "↘",
    "hoy@s:spa",
]
TIERS = [
    "%mor:\tpron|he~aux|be verb|go part|to cm|cm verb|comer-Inf det|the noun|bread adv|hoy .",
    "%gra:\t1|3|NSUBJ 2|3|AUX 3|0|ROOT 4|6|MARK 5|6|PUNCT"
    " 6|3|XCOMP 7|8|DET 8|6|OBJ 9|6|ADVMOD 10|3|PUNCT",
]
EXPECTED = [
    ("spa", "comer", "verb|comer-Inf", "verb", "comer", "Inf", "XCOMP", "spliced"),
    ("spa", "pan", "noun|bread", "noun", "bread", "", "OBJ", "spliced"),
    ("spa", "hoy", "adv|hoy", "adv", "hoy", "", "ADVMOD", "spliced"),
]
NOISE = [
    *("&-um", "&-este@s", "&+co", "&~bla@s", "xxx", "0is", "(.)", "&=coughs", "&*MOT:sí@s"),
    *(
        "no@s [/]",
        "<el@s , la> [//]",
        "<muy bien> [@s] [///]",
        "wanna@s [: want to] [/-]",
        "pues@s [e]",
    ),
]


@pytest.mark.slow
@given(st.lists(st.tuples(st.integers(0, len(ITEMS)), st.sampled_from(NOISE)), max_size=8))
def test_retraces_fillers_and_fragments_change_no_row(insertions):
    items = list(ITEMS)
    for place, noise in sorted(insertions, reverse=True):
        items.insert(place, noise)
    assert list(map(structs.astuple, rows(f"*CHI:\t{' '.join(items)} .", *TIERS))) == EXPECTED


@pytest.mark.parametrize(
    ("main", "languages", "expected"),
    [
        ("a@s b@s:fra c@s:ita+eng d@s:cym&eng", "eng, spa", "a:spa b:fra c:ita d:cym"),
        ("[- spa] a@s b", "eng, spa", "a:eng"),
        ("[- fra] a@s", "eng, spa, fra", "a:"),
        ("a@s b@2", "eng", "a: b:"),
        ("a@si b@sl c@sas d@s$n", "eng, spa", "d:spa"),
        ("<a <b> [@s:deu] , c@s:fra> [@s] d", "eng, spa", "a:spa b:deu c:fra"),
        ("a [: b@s c d@s] e@s [: f g]", "eng, spa", "b:spa d:spa e:spa"),
        ("<a b> [@s] [: c]", "eng, spa", "a:spa"),
        ("a@s:fra [: b c@s]", "eng, spa", "c:spa"),
    ],
)
def test_which_words_give_rows_and_in_what_language(main, languages, expected):
    found = rows(f"*CHI:\t{main} .", languages=languages)
    assert " ".join(f"{row.surface}:{row.effective_lang}" for row in found) == expected


@pytest.mark.parametrize(
    ("tiers", "status", "relation", "outcome"),
    [
        ([], "missing_mor", "", "pipeline_absorbed_failure"),
        (
            ["%mor:\tnoun|gato .", "%gra:\t1|0|ROOT 2|1|PUNCT"],
            "missing_mor",
            "",
            "count_mismatch_in_file",
        ),
        (["%mor:\tdet|a noun|gato .", "%gra:\t1|2|DET 2|0|ROOT"], "spliced", "", "aligned"),
        (
            ["%mor:\tdet|a L2|xxx .", "%gra:\t1|2|DET 2|0|ROOT 3|2|PUNCT"],
            "l2xxx",
            "ROOT",
            "aligned",
        ),
        (["%mor:\tdet|a L2|gato ."], "l2xxx", "", "aligned"),
        (
            ["%mor:\tdet|a det|el$n|gato .", "%gra:\t1|3|DET 2|3|DET 3|0|ROOT 4|3|PUNCT"],
            "spliced",
            "ROOT",
            "aligned",
        ),
    ],
)
def test_nothing_is_guessed(tiers, status, relation, outcome):
    result = analysed("*MOT:\txxx .", "*CHI:\ta gato@s .", *tiers)
    (word,) = result.words
    assert (word.tagging.status, word.tagging.gra_deprel, word.line, word.speaker) == (
        status,
        relation,
        6,
        "CHI",
    )
    assert result.outcomes == [int(name in ("not_applicable", outcome)) for name in OUTCOMES]


@pytest.mark.parametrize(
    ("surface", "pos", "features", "flags"),
    [
        ("El", "PROPN", "", ["PropnForFunctionWord"]),
        ("El", "propn", "Mood=Ind", ["PropnForFunctionWord", "FeaturePosMismatch"]),
        ("Lima", "propn", "", []),
        ("casa", "noun", "Fem-Ind", []),
        ("casa", "noun", "Ind-Pres", ["FeaturePosMismatch"]),
        ("casa", "noun", "Fin", ["FeaturePosMismatch"]),
        ("casa", "noun", "Subj-Part-Pres", []),
        ("come", "verb", "Gender=Com", []),
        ("come", "verb", "Plur", ["FeaturePosMismatch"]),
        ("es", "aux", "Plur", []),
    ],
)
def test_flags(surface, pos, features, flags):
    assert (
        flags_of(Tagging("spa", surface, "", pos, "", features, "", "spliced"), {"spa": {"el"}})
        == flags
    )


def test_files_give_the_same_rows_alone_and_together():
    files = [
        chat(f"*CHI:\t{' '.join(ITEMS)} .", *TIERS, languages="eng, spa"),
        chat(),
        chat("*MOT:\t[- eng] a Hund@s .", "*CHI:\t<ja> [@s] .", languages="deu, eng")[:-5],
    ]
    assert analyse(Transcript(files)) == [analyse(Transcript(each))[0] for each in files]
