import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatcompare.compare.modes import MODES


def tagged(text, mor=None, gra=None, speaker="CHI"):
    """By default each word is a noun that depends on the utterance's first."""
    words = text.split()
    mor = mor or " ".join(f"noun|{word}" for word in words)
    gra = gra or " ".join(["1|0|ROOT", *(f"{n}|1|DEP" for n in range(2, len(words) + 2))])
    return [f"*{speaker}:\t{text} .", f"%mor:\t{mor} .", f"%gra:\t{gra}"]


def differences(result):
    rows = (row for row in result["tokens"] if row["differences"])
    return [(row["left_text"], row["right_text"], *row["differences"]) for row in rows]


ITEMS = "pron|he-Prs-Nom~aux|be adj|wet"
TREE = "1|3|NSUBJ 2|3|COP 3|0|ROOT 4|3|PUNCT"


@pytest.mark.parametrize(
    ("mor", "gra", "axes"),
    [
        ("pron|he-Nom-Prs~aux|be adj|wet", TREE.replace("3|0", "3|3"), []),
        ("pron|he-Prs-Nom~aux|have adj|wet", TREE, ["lemma"]),
        ("pron|he-Prs-Nom~verb|be adj|wet", TREE, ["pos"]),
        ("pron|he-Prs~aux|be-Nom adj|wet", TREE, ["feature_set"]),
        (ITEMS, TREE.replace("2|3", "2|1"), ["dependency_head"]),
        (ITEMS, TREE.replace("COP", "AUX"), ["relation"]),
        (
            "pron|he-Prs-Nom adj|wet",
            "1|2|NSUBJ 2|0|ROOT 3|2|PUNCT",
            ["lemma", "pos", "feature_set", "clitic_chunk", "dependency_head", "relation"],
        ),
    ],
)
def test_each_axis_looks_at_every_chunk(compare, mor, gra, axes):
    result = compare(
        tagged("he's wet", ITEMS, TREE), tagged("He's wet", mor, gra, "PAR"), "morphotag"
    )
    assert [row["differences"] for row in result["tokens"]] == [axes, []]
    assert [row["analysis_agreement"] for row in result["tokens"]] == [not axes, True]


def test_a_head_on_another_chunk_of_the_same_word_differs(compare):
    mor = "adv|now pron|he~aux|be"
    left, right = (
        tagged("now he's", mor, f"1|{head}|ADV 2|3|NSUBJ 3|0|ROOT 4|3|PUNCT") for head in (2, 3)
    )
    assert differences(compare(left, right, "morphotag")) == [("now", "now", "dependency_head")]


def test_a_head_word_that_is_cut_up_differently_is_still_the_same_head(compare):
    left = tagged("now he's", "adv|now pron|he~aux|be", "1|3|ADV 2|3|NSUBJ 3|0|ROOT 4|3|PUNCT")
    right = tagged("now he's", "adv|now aux|he", "1|2|ADV 2|0|ROOT 3|2|PUNCT")
    assert [row[0] for row in differences(compare(left, right, "morphotag"))] == ["he's"]


def test_heads_on_omitted_words_correspond_whatever_their_index(compare):
    left = tagged("he 0is wet", "pron|he 0cop|be adj|wet", "1|2|SUBJ 2|0|ROOT 3|2|PRED 4|2|PUNCT")
    right = tagged(
        "oh he 0is wet",
        "co|oh pron|he 0cop|be adj|wet",
        "1|3|COM 2|3|SUBJ 3|0|ROOT 4|3|PRED 5|3|PUNCT",
    )
    assert differences(compare(left, right, "morphotag")) == [(None, "oh", "tokenization")]


def test_an_axis_that_one_side_lacks_is_undefined(compare):
    full = tagged("wet paint")
    result = compare(full * 3, [*full[:2], full[0], full[0], "%mor:\tn|wet ."], "morphotag")
    states = [row["right_annotation_state"] for row in result["tokens"][::2]]
    assert states == ["morphology_only", "absent", "misaligned"]
    assert {row["analysis_agreement"] for row in result["tokens"]} == {None}
    assert [result["axes"][axis]["comparable"] for axis in ("tokenization", "pos", "relation")] == [
        6,
        2,
        0,
    ]
    assert result["totals"]["relation_agreement_rate"] is None


def test_an_extra_utterance_lends_no_word_to_its_neighbour(compare):
    first, extra, last = tagged("look here"), tagged("the cat here"), tagged("the dog ran")
    result = compare(first + last, first + extra + last, "morphotag")
    assert differences(result) == [(None, word, "tokenization") for word in ("the", "cat", "here")]
    assert [(row["utterance"], row["token"]) for row in result["tokens"][2:6]] == [
        (1, 0),
        (1, 1),
        (1, 2),
        (1, 0),
    ]


def test_a_moved_boundary_changes_no_word(compare):
    result = compare(tagged("a b") + tagged("c d"), tagged("a b c") + tagged("d"), "morphotag")
    assert result["axes"]["tokenization"] == {"comparable": 4, "differing": 0}
    assert [row[0] for row in differences(result)] == ["c", "d"]


def test_a_changed_word_is_paired_within_its_own_utterance(compare):
    left = tagged("look") + tagged("big dog ran")
    right = tagged("look") + tagged("oh no") + tagged("pig dog ran")
    assert ("big", "pig", "tokenization", "lemma") in differences(compare(left, right, "morphotag"))


utterances = st.lists(st.sampled_from("abcd"), min_size=1, max_size=5).map(" ".join)


@pytest.mark.slow
@given(st.lists(utterances, max_size=8), utterances, st.integers(0, 8))
def test_an_inserted_utterance_affects_only_its_own_tokens(compare, texts, extra, place):
    left = [line for text in texts for line in tagged(text)]
    right = left[: 3 * place] + tagged(extra) + left[3 * place :]
    found = differences(compare(left, right, "morphotag"))
    assert found == [(None, word, "tokenization") for word in extra.split()]


@pytest.mark.slow
@given(st.lists(utterances, max_size=6), st.lists(utterances, max_size=6))
def test_every_token_has_one_row_in_order(compare, left, right):
    sides = [[line for text in texts for line in tagged(text)] for texts in (left, right)]
    rows = compare(*sides, "morphotag")["tokens"]
    assert [row["left_text"] for row in rows if row["left_text"]] == " ".join(left).split()
    assert [row["right_text"] for row in rows if row["right_text"]] == " ".join(right).split()


def test_evidence_shows_both_analyses(compare):
    right = tagged("wet paint", "adj|wet noun|paint", "1|2|AMOD 2|0|ROOT 3|2|PUNCT")
    (passage,) = compare(tagged("wet paint"), right, "morphotag")["differences"]
    change = passage["changes"][0]
    assert change["left_analysis"] == {
        "state": "complete",
        "mor": "noun|wet",
        "relation": "ROOT",
        "heads": [""],
        "pos": "noun",
    }
    assert change["right_analysis"] == {
        "state": "complete",
        "mor": "adj|wet",
        "relation": "AMOD",
        "heads": ["paint"],
        "pos": "adj",
    }


@pytest.mark.parametrize(
    ("speakers", "other_words", "kind"),
    [
        (("MOT", "CHI", "FAT"), "w", "speakers_swapped"),
        (("PAR0", "PAR0", "PAR0"), "w", None),
        (("CHI", "MOT", "FAT"), "x", "mispaired"),
    ],
)
def test_wrong_speakers_are_told_from_a_wrong_file(compare, speakers, other_words, kind):
    def lines(codes, stem):
        return [
            f"*{code}:\t{' '.join(f'{stem}{turn}n{n}' for n in range(12))} ."
            for turn, code in enumerate(codes)
        ]

    left, right = lines(("CHI", "MOT", "FAT"), "w"), lines(speakers, other_words)
    suspect = MODES["morphotag"].suspect(compare(left, right, "morphotag")["totals"])
    assert (suspect and suspect.kind) == kind


def test_a_side_that_tells_no_speakers_apart_has_all_its_tags_compared(compare):
    left = tagged("a ball") + tagged("big ball", speaker="MOT") + tagged("mine")
    right = [
        *tagged("a ball", speaker="PAR0"),
        *tagged("big ball", "adj|big noun|ball", speaker="PAR0"),
        *tagged("mine", speaker="PAR0"),
    ]
    result = compare(left, right, "morphotag")
    assert differences(result) == [("big", "big", "pos")]
    assert result["totals"]["pos_coverage_rate"] == 1
    (passage,) = result["differences"]
    assert (passage["left_speaker"], passage["right_speaker"]) == ("MOT", "PAR0")
    assert differences(compare(right, left, "morphotag")) == [("big", "big", "pos")]
    mapped = compare(left, right, "morphotag", speaker_map={"CHI": "PAR0"})
    assert mapped["totals"]["pos_comparable"] == 3


@pytest.mark.parametrize("seed", range(20))
def test_ignoring_speakers_loses_no_token(compare, seed):
    chance = random.Random(seed)
    sides = [
        [
            (speaker, chance.choices("abcd", k=chance.randint(1, 4)))
            for speaker in speakers * chance.randint(1, 3)
        ]
        for speakers in chance.sample([["CHI", "MOT", "FAT"], ["PAR0"]], 2)
    ]
    files = [
        [line for speaker, words in side for line in tagged(" ".join(words), speaker=speaker)]
        for side in sides
    ]
    rows = compare(*files, "morphotag")["tokens"]
    for name, side in zip(("left", "right"), sides, strict=True):
        found = [(row[f"{name}_speaker"], text) for row in rows if (text := row[f"{name}_text"])]
        assert sorted(found) == sorted((speaker, word) for speaker, said in side for word in said)
