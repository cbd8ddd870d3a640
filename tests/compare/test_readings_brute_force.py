"""The aligner against a plain search over every reading."""

import random
from itertools import product

import numpy as np
import pytest

from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.readings import aligner
from chatcompare.compare.readings.choices import OPTIONAL, WILD
from chatcompare.compare.readings.scoring import Scoring
from chatcompare.compare.readings.speech import read_speech

WORDS = ["a", "b", "c", "thirty", "six", "cause", "because"]
ANY = object()


def item(chance, is_left, words):
    """Some CHAT, and its readings."""
    x, y, z = (chance.choice(WORDS) for _ in range(3))
    is_spoken = words == "spoken"
    if chance.random() < 0.5:
        return x, [[x]]
    return chance.choice(
        [
            (f"&-{x}", [[x]] if is_spoken else [[], [x]]),
            (f"&+{x}", [[], [x]]),
            (f"{x} [e]", [[x]] if is_spoken else [[], [x]]),
            (f"<{x} {y}> [/]", [[x, y]] if is_spoken else [[], [x], [y], [x, y]]),
            (f"{x} [x 3]", [[x], [x, x], [x, x, x]]),
            (f"<{x} {y}> [x 2]", [[x, y], [x, y, x, y]]),
            (f"{x} [: {y} {z}]", [[x]] if is_spoken else [[y, z], [x]]),
            (f"<{x} {y}> [: {z}]", [[x, y]] if is_spoken else [[z], [x, y]]),
            (f"{x} [: {y}] [//]", [[x]] if is_spoken else [[], [x], [y]]),
            (f"{x} [: {y}] [x 2]", [[x], [x, x]] if is_spoken else [[x], [x, x], [y], [y, y]]),
            ("(be)cause", [["cause"]] if is_spoken else [["because"], ["cause"]]),
            (f"{x}+{y}+{z}", [[x + y + z], [x, y, z], [x + y, z], [x, y + z]]),
            ("36", [["36"], ["thirty", "six"]]),
            (f"0{x}", [[]]),
            ("&=laughs", [[]]),
            ("xxx", [[(ANY, 10)]] if is_left else [[]]),
            ("www", [[(ANY, 99)]] if is_left else [[]]),
        ]
    )


def utterance(chance, is_left, words, most):
    items = [item(chance, is_left, words) for _ in range(chance.randint(0, most))]
    readings = {
        tuple(word for part in parts for word in part)
        for parts in product(*(each for _, each in items))
    }
    return " ".join(text for text, _ in items), readings


def distance(left, right):
    row = list(range(len(right) + 1))
    for word in left:
        above = row
        if isinstance(word, tuple):
            row = [min(above[max(0, j - word[1]) : j + 1]) for j in range(len(above))]
            continue
        row = [above[0] + 1]
        for j, other in enumerate(right):
            row.append(min(above[j] + (word != other), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def aligned(lefts, rights, scoring):
    """Each text is a span of its own."""
    lexicon, spans = Lexicon(), []
    for texts, is_left in ((lefts, True), (rights, False)):
        files = [f"@Begin\n@Languages:\teng\n*CHI:\t{text} .\n@End\n".encode() for text in texts]
        speech = read_speech(Transcript(files, lexicon), scoring, is_left=is_left)
        spans.append(aligner.Spans(speech.words, np.arange(len(speech.side)), speech.side.bounds))
    return aligner.align(*spans), lexicon.folded.values


@pytest.mark.parametrize("words", ["either", "spoken"])
@pytest.mark.parametrize("seed", range(3))
def test_the_edits_are_the_fewest_of_any_readings(seed, words):
    chance = random.Random(seed)
    lefts, rights = (
        [utterance(chance, is_left, words, 6) for _ in range(300)] for is_left in (True, False)
    )
    found, texts = aligned(
        [each[0] for each in lefts], [each[0] for each in rights], Scoring(words)
    )
    for span, (left, right, edits) in enumerate(
        zip(lefts, rights, found.edit_counts(), strict=True)
    ):
        assert edits == min(distance(*each) for each in product(left[1], right[1])), (
            left[0],
            right[0],
        )
        columns = slice(*found.bounds[span : span + 2])
        chosen = [texts[form] for form in found.right.forms[columns] if form >= 0]
        assert tuple(chosen) in right[1], (left[0], right[0])
    is_optional = (found.left.flags | found.right.flags) & (OPTIONAL | WILD) == OPTIONAL
    assert found.is_equal[is_optional].all()


def test_text_with_no_difference_takes_the_mor_reading():
    chance = random.Random(7)
    said = [utterance(chance, False, "either", 6)[0] for _ in range(200)]
    said = [text.replace("xxx", "").replace("www", "") for text in said]
    (either, texts), (mor, mor_texts) = (
        aligned(said, said, Scoring(each)) for each in ("either", "mor")
    )
    assert [texts[each] for each in either.left.forms] == [
        mor_texts[each] for each in mor.left.forms
    ]


def test_cutting_long_texts_into_gaps_and_pieces_costs_next_to_nothing(monkeypatch):
    chance = random.Random(3)
    left, right = [], []
    for _ in range(1500):
        word = f"w{chance.choice('abcdefgh')}{chance.choice('abcdefgh')}"
        written, said = chance.choices(
            [
                (word, word),
                (word, "other"),
                (word, ""),
                (f"{word} [/] {word}", word),
                (f"&-um {word}", f"um {word}"),
                ("36", "thirty six"),
                ("xxx", f"{word} {word}"),
            ],
            [70, 10, 4, 5, 5, 3, 3],
        )[0]
        left.append(written)
        right.append(said)

    def edits():
        return aligned([" ".join(left)], [" ".join(right)], Scoring())[0].edit_counts()[0]

    in_gaps = edits()
    monkeypatch.setattr(aligner, "SHORT_SPAN", 10**6)
    in_pieces = edits()
    monkeypatch.setattr(aligner, "_MOST_CELLS", 10**9)
    exact = edits()
    assert 150 < exact <= min(in_gaps, in_pieces)
    assert max(in_gaps, in_pieces) <= exact + 1
