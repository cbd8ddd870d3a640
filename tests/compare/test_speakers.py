from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import chat

from chatcompare.compare.assignment import best_assignment
from chatcompare.compare.results import UnpairableError


def turns(**speakers):
    return [f"*{code}:\t{words} ." for code, words in speakers.items()]


@given(
    st.integers(1, 4).flatmap(
        lambda n: st.lists(
            st.lists(st.integers(0, 3), min_size=n, max_size=n), min_size=1, max_size=4
        )
    )
)
def test_assignment_agrees_with_trying_every_permutation(rows):
    size = max(len(rows), len(rows[0]))
    options = {
        frozenset(
            (i, j) for i, j in enumerate(order[: len(rows)]) if j < len(rows[0]) and rows[i][j]
        )
        for order in permutations(range(size))
    }
    totals = {option: sum(rows[i][j] for i, j in option) for option in options}
    best = {option for option, total in totals.items() if total == max(totals.values())}
    chosen, rival = best_assignment(rows)
    assert frozenset(chosen.items()) in best
    assert (rival is not None) == (len(best) > 1)


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (turns(A="red red", B="blue"), turns(A="blue", B="red red"), {"A": "B", "B": "A"}),
        (turns(A="yes", B="yes"), turns(B="yes", A="yes"), {"A": "A", "B": "B"}),
        (turns(A="a b c d e", B="a b c"), turns(X="a b c d", Y="d e"), {"A": "Y", "B": "X"}),
        (turns(A="red", B="one"), turns(X="red", Y="two"), {"A": "X", "B": "Y"}),
        (
            turns(A="red", B="one", C="six"),
            turns(X="red", Y="two", C="ten"),
            {"A": "X", "B": "Y", "C": "C"},
        ),
        (turns(A="red", B="one"), turns(X="red", Y="two", Z="ten"), {"A": "X"}),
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


def test_a_tie_is_unpairable_and_suggests_a_map(compare):
    with pytest.raises(UnpairableError, match="speaker_map") as error:
        compare(turns(A="yes", B="yes"), turns(X="yes", Y="yes"))
    assert error.value.reason["kind"] == "speaker_correspondence"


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


def test_commas_are_no_shared_words(compare):
    result = compare(turns(A="a , b", B="c d"), turns(A="e f", B="g , h"), "morphotag")
    assert result["speaker_map"] == {"A": "A", "B": "B"}
