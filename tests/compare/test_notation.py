"""Notation that independent transcribers of real corpora differ in."""

import pytest


@pytest.mark.parametrize(
    ("left", "right", "edits"),
    [
        ("four (     ) snails .", "four big wet snails .", 0),
        ("four (     ) snails .", "five big wet slugs .", 2),
        ("four snails .", "four (  ) snails .", 0),
        ("four xxxx snails .", "four xxx snails .", 0),
        ("four YYYYY snails .", "four big wet snails .", 0),
        ("four wet snails .", "four xxxx snails .", 1),
        ("a hot_dog_stand .", "a hotdog stand .", 0),
        ("a hot_dog_stand .", "a hotdog van .", 1),
    ],
)
def test_it_is_not_charged_but_an_error_beside_it_is(compare, left, right, edits):
    assert compare(f"*CHI:\t{left}", f"*CHI:\t{right}")["totals"]["wer_numerator"] == edits
