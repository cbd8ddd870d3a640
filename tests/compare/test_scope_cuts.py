"""Where `scope` and `gems` cut, seen in the words that a mode is given."""

import random

import pytest
from support import chat

from chatcompare.chat.lexemes import MOR_WORD
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.scope.narrowing import narrow


def file(text):
    return chat(*(each if each[0] in "@*" else f"*CHI:\t{each}" for each in text.split("|")))


def narrowed(left, right, gems=(), shared=None):
    lexicon = Lexicon()
    sides = (
        Transcript([file("@G:\tx|other words ."), file(each)], lexicon) for each in (left, right)
    )
    return narrow(*sides, shared=not gems if shared is None else shared, gems=gems)


def kept(*arguments, **options):
    found = []
    for side in narrowed(*arguments, **options)[:2]:
        words = side.positions(MOR_WORD)
        found.append(" ".join(side.texts_at(words[side.files_at(words) == 1])))
    return tuple(found)


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("c d e f .", "a b .|c d e f .|g h .", ("c d e f",) * 2),
        ("a b c d e f g h .", "c d e f .", ("c d e f",) * 2),
        ("a b c d e f .", "c d e f g h .", ("c d e f",) * 2),
        # Errors at the edges and in the middle stay in.
        ("c d e f g .", "a b x d e f y h i .", ("c d e f g", "x d e f y")),
        ("c d e f g .", "a b .|d e f .|h i .", ("c d e f g", "d e f")),
        (
            "a b c d .|m n o .|e f g h .",
            "a b c d e f g h i .",
            ("a b c d m n o e f g h", "a b c d e f g h"),
        ),
        # Either way of writing a disfluency finds the same edge.
        ("&-um <c d> [/] c d e f .", "a b c d e f g .", ("c d e f",) * 2),
        ("&-um c [/] c d e f .", "a b um c c d e f g .", ("c d e f", "um c c d e f")),
        ("c d e hafta [: have to] .", "b c d e have to g .", ("c d e have to",) * 2),
        ("我们 去 公园 .", "你好 .|我们去 公园 .|再见 .", ("我们 去 公园", "我们去 公园")),
        # With nothing in common, nothing is left out.
        ("a b c d e .", "e v w x y z .", ("a b c d e", "e v w x y z")),
        ("a b .", "0 .", ("a b", "")),
        # Bullets
        ("p q . •50_60•", "a . •0_50•|x y z . •50_60•|b . •60_90•", ("p q", "x y z")),
        ("c d e . •50_60•", "a b c d e f . •0_90•", ("c d e",) * 2),
        ("c d e . •50_60•", "b . •50_52•|c d e . •52_60•", ("c d e", "b c d e")),
        ("p . •50_60•", "a . •0_9•|b .|c . •20_30•|p . •50_60•|d . •70_80•|e .", ("p", "p")),
        ("c d .|e f . •50_60•", "a b . •0_40•|c d . •40_50•|e f . •50_60•", ("c d e f",) * 2),
        ("c d e . •0_10•", "a b . •20_30•|c d e . •30_40•", ("c d e",) * 2),
    ],
)
def test_shared(left, right, expected):
    assert kept(left, right) == expected
    assert kept(right, left) == expected[::-1]


STORY = "a b c .|@G:\tOne|d e f .|@G:\ttwo|g .|@G:\tthree|h i j k ."


@pytest.mark.parametrize(
    ("right", "gems", "expected"),
    [
        ("a .|@Bg:\tone|x y .|@Eg:\tone|d e f .", ["ONE"], ("d e f", "x y")),
        ("a b c d e f g h i j k .", ["one", "three"], ("d e f h i j k",) * 2),
        ("g a b c d e f x h i j k .", ["two"], ("g", "x")),
        ("a b c x y z w g h i j k .", ["one"], ("d e f", "x y z w")),
        ("a b c d e f .", ["three", "absent"], ("h i j k", "")),
        ("@G:\tone|x .|@G:\tother|g h i j k .", ["one", "three"], ("d e f h i j k", "x h i j k")),
    ],
)
def test_gems(right, gems, expected):
    assert kept(STORY, right, gems) == expected


def test_gems_and_shared_scope_together():
    assert kept(STORY, "a b c d e f g h i .", ["two", "three"], shared=True) == ("g h i",) * 2


def test_windows_hold_the_times_that_are_scored():
    left = "@G:\ta|p . •10_20•|@G:\tb|q . •30_40•|@G:\ta|r . •50_60•"
    right = "x . •15_25•|y . •30_40•|z . •45_90•"
    assert kept(left, right, ["a"]) == ("p r", "x z")
    assert narrowed(left, right, ["a"]).right.windows_ms[1] == [(10, 20), (50, 60)]
    assert narrowed(left, right).left.windows_ms == [None, [(15, 60)]]
    assert narrowed(left, right, ["b"]).right.utterances_in_scope[1:].tolist() == [0, 1, 0]


def test_a_file_without_the_gem_is_refused_with_those_it_has():
    refusal = narrowed(STORY, "a .", ["x"]).refusals
    assert list(refusal) == [1]
    assert str(refusal[1]).endswith('no gem "x"; its gems are "One", "two", "three"')


@pytest.mark.parametrize("seed", range(12))
def test_a_noisy_sample_is_found_in_a_long_recording(seed):
    chance = random.Random(seed)
    words = [f"w{rank}" for rank in range(300)]
    speech = chance.choices(words, [1 / (rank + 1) for rank in range(300)], k=3000)
    start, size = chance.randrange(2700), 300
    heard = [chance.choice(words) if chance.random() < 0.3 else word for word in speech]
    sample = speech[start : start + size]
    sides = narrowed(" ".join(sample), " ".join(heard))
    on_left, on_right = (side.positions(MOR_WORD)[2:] - side.starts[1] - 1 for side in sides[:2])
    assert len(on_left) == size
    assert (on_right[0], on_right[-1] + 1) == pytest.approx((start, start + size), abs=3)
