import random
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from support import chat

from chatcompare.compare.assignment import best_assignment
from chatcompare.compare.results import UnpairableError


def turns(**speakers):
    return [f"*{code}:\t{words} ." for code, words in speakers.items()]


def cp_edits(left, right):
    """The fewest edits of any pairing, by trying them all."""
    size = max(len(left), len(right))
    left, right = ([*side, *[[]] * (size - len(side))] for side in (left, right))
    return min(
        sum(map(Levenshtein.distance, left, order, strict=True)) for order in permutations(right)
    )


SPEECH = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=7), min_size=1, max_size=4)


@pytest.mark.slow
@given(SPEECH, SPEECH)
def test_anonymous_speakers_are_paired_with_the_fewest_edits(compare, left, right):
    sides = (
        turns(**{f"PAR{number}": " ".join(words) for number, words in enumerate(side)})
        for side in (left, right)
    )
    assert compare(*sides)["totals"]["wer_numerator"] == cp_edits(left, right)


@pytest.mark.slow
def test_the_fewest_edits_are_counted_under_readings(compare):
    chance = random.Random(5)
    items = ["a", "b", "c", "d", "&-a", "b [/]", "c [: a d]", "xxx", "a+b", "d [x 2]", "2", "two"]
    for _ in range(25):
        left, right = (
            turns(**{code: " ".join(chance.choices(items, k=5)) for code in codes})
            for codes in ("ABC", "XYZ")
        )
        fewest = min(
            compare(left, right, speaker_map=dict(zip("ABC", order, strict=True)))["totals"][
                "wer_numerator"
            ]
            for order in permutations("XYZ")
        )
        assert compare(left, right)["totals"]["wer_numerator"] == fewest


@pytest.mark.parametrize(
    "code", ["0", "12", "B", "PAR0", "SP1", "spk_2", "S03", "SPEAKER_00", "Speaker_A", "Guest-1"]
)
def test_an_anonymous_code_settles_nothing(compare, code):
    result = compare(turns(**{code: "red", "X": "blue"}), turns(**{code: "blue", "Y": "red"}))
    assert result["speaker_map"] == {code: "Y", "X": code}


@pytest.mark.parametrize("mode", ["transcribe", "morphotag"])
def test_a_named_code_maps_to_itself_unless_speakers_are_inferred(compare, mode):
    sides = turns(CHI="red", PAR="blue"), turns(CHI="blue", PAR="red")
    assert compare(*sides, mode)["speaker_map"] == {"CHI": "CHI", "PAR": "PAR"}
    assert compare(*sides, mode, speakers="infer")["speaker_map"] == {"CHI": "PAR", "PAR": "CHI"}


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (turns(A="red red", B="blue"), turns(A="blue", B="red red"), {"A": "B", "B": "A"}),
        (turns(A="yes", B="yes"), turns(B="yes", A="yes"), {"A": "A", "B": "B"}),
        (turns(A="a b c d e", B="a b c"), turns(X="a b c", Y="b c d e"), {"A": "Y", "B": "X"}),
        (turns(A="red", B="one"), turns(X="red", Y="two"), {"A": "X", "B": "Y"}),
        (
            turns(A="red", B="one", C="six"),
            turns(X="red", Y="two", C="ten"),
            {"A": "X", "B": "Y", "C": "C"},
        ),
        (turns(A="red", B="one"), turns(X="red", Y="two", Z="ten"), {"A": "X", "B": "Y"}),
        (turns(B="yes", A="yes"), turns(X="yes", Y="yes"), {"B": "X", "A": "Y"}),
        (turns(MOT="one", CHI="two"), turns(PAR0="one two"), {"MOT": "PAR0"}),
    ],
)
def test_inferred_maps(compare, left, right, expected):
    result = compare(left, right)
    assert (result["speaker_map_source"], result["speaker_map"]) == ("inferred", expected)


def test_a_classroom_is_matched(compare):
    words = [f"yes okay own{number}" for number in range(60)]
    left = turns(**{f"L{n}": each for n, each in enumerate(words)}, TEA=" ".join(words))
    right = turns(**{f"R{59 - n}": each for n, each in enumerate(words)}, ADU=" ".join(words))
    expected = {f"L{n}": f"R{59 - n}" for n in range(60)} | {"TEA": "ADU"}
    assert compare(left, right)["speaker_map"] == expected


def test_a_map_that_scores_no_word_is_refused(compare):
    with pytest.raises(UnpairableError, match=r"no word to score.*: A, and of the right: X"):
        compare(turns(A="yes"), turns(X="yes"), speaker_map={"CHI": "PAR0"})


def test_words_cannot_be_hidden_under_an_extra_speaker(compare):
    result = compare(turns(A="one two"), turns(A="one two", X="three four five"))
    assert result["unmatched_right_speakers"] == [{"speaker": "X", "words": 3}]
    assert (result["totals"]["insertions"], result["totals"]["wer_rate"]) == (3, 1.5)


def test_an_empty_output_is_still_compared(compare):
    assert compare(turns(A="one two", B="three"), chat())["totals"]["deletions"] == 3
    assert (
        compare(turns(A="one two", B="three"), chat(), "morphotag")["axes"]["tokenization"][
            "differing"
        ]
        == 3
    )


def test_a_partial_map_scores_only_its_speakers(compare):
    result = compare(
        turns(A="one two", B="six"), turns(X="ten", Y="one too"), speaker_map={"A": "Y", "C": "Z"}
    )
    totals = result["totals"]
    assert (result["speaker_map_source"], result["speaker_map"]) == ("explicit", {"A": "Y"})
    assert result["unmatched_left_speakers"] == [{"speaker": "B", "words": 1}]
    assert (
        totals["wer_rate"],
        totals["speaker_blind_wer_rate"],
        totals["unscored_left_words"],
    ) == (0.5, 0.5, 1)


@pytest.mark.parametrize("mode", ["transcribe", "morphotag", "align"])
def test_a_map_naming_a_missing_speaker_is_unpairable(compare, mode):
    with pytest.raises(UnpairableError, match="names Q") as error:
        compare(turns(A="one"), turns(X="one"), mode, speaker_map={"A": "Q"})
    assert error.value.reason["kind"] == "invalid_speaker_map"


@pytest.mark.parametrize("most", [5, 10**4, 10**8])
def test_the_best_assignment_is_found_however_large_the_gains(most):
    chance = np.random.default_rng(most)
    for _ in range(60):
        gains = chance.integers(0, most, (chance.integers(1, 6), 5))
        rows = np.arange(len(gains))
        best = max(gains[rows, each].sum() for each in permutations(range(5), len(gains)))
        assert gains[best_assignment(gains, np.zeros(gains.shape, bool))].sum() == best
