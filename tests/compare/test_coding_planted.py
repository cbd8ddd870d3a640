"""Changes are planted in seeded transcripts, so that every item and its two labels are known."""

import random
from collections import Counter, defaultdict
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import pairwise

import pytest
from support import chat, write_files

import chatcompare

COMMON = ["and", "the", "he", "it", "a"]
WORD_LABELS = {
    "disfluency": ["", "", "", "", "", "", "filler", "fragment", "[/]", "[//]"],
    "word_code": ["", "", "", "", "[* m]", "[* p]", "[* m] [* p]"],
}
UTTERANCE_LABELS = {
    "speaker": ["CHI", "MOT"],
    "terminator": [".", ".", "?", "+..."],
    "intelligibility": ["intelligible"] * 4 + ["unintelligible"],
    "postcode": ["", "", "[+ a]", "[+ a] [+ b]"],
    "spa": ["", "$i", "$i $r", "$r:x"],
}
SPARSE = ("word_code", "postcode", "spa")


@dataclass
class Word:
    text: str
    number: int  # The same on both sides.
    labels: dict


@dataclass
class Utterance:
    words: list
    labels: dict = field(default_factory=dict)


class Author:
    def __init__(self, seed):
        self.random, self.made = random.Random(seed), 0

    def labels(self, choices):
        return {name: self.random.choice(each) for name, each in choices.items()}

    def word(self, text=None):
        self.made += 1
        unique = "w" + "".join("bcdfgjklmn"[int(digit)] for digit in str(self.made))
        labels = dict.fromkeys(WORD_LABELS, "") if text else self.labels(WORD_LABELS)
        return Word(text or unique, self.made, labels)

    def utterance(self):
        """Many begin and end alike, which leaves an aligner a choice of words to match."""
        opening, closing = (
            [self.word(text) for text in COMMON[: self.random.randint(0, 2)]],
            [self.word(text) for text in COMMON[3 : self.random.randint(3, 5)]],
        )
        middle = [self.word() for _ in range(self.random.randint(2, 5))]
        return Utterance([*opening, *middle, *closing], self.labels(UTTERANCE_LABELS))

    def changed(self, original):
        utterances = []
        for each in deepcopy(original):
            for word in each.words:
                if word.text not in COMMON and self.random.random() < 0.1:
                    word.labels = self.labels(WORD_LABELS)
            if self.random.random() < 0.2:
                each.labels = self.labels(UTTERANCE_LABELS)
            if each.labels["intelligibility"] == "intelligible" and self.random.random() < 0.2:
                cut = self.random.randrange(1, len(each.words))
                utterances.append(Utterance(each.words[:cut], each.labels))
                each.words = each.words[cut:]
            elif self.random.random() < 0.15:
                utterances.append(self.utterance())
            utterances.append(each)
        return utterances


def written(utterances):
    def word(each):
        mark = each.labels["disfluency"]
        prefix = {"filler": "&-", "fragment": "&+"}.get(mark, "")
        return f"{prefix}{each.text} {each.labels['word_code']} {'' if prefix else mark}"

    lines = []
    for each in utterances:
        labels, words = each.labels, list(map(word, each.words))
        words.insert(len(words) // 2, "xxx" * (labels["intelligibility"] == "unintelligible"))
        ending = f"{labels['terminator']} {labels['postcode']}"
        lines.append(f"*{labels['speaker']}:\t{' '.join(words)} {ending}")
        lines += [f"%spa:\t{labels['spa']}"] * bool(labels["spa"])
    return chat(*lines)


def items_of(left, right):
    """By the definitions, with the words' numbers in place of an alignment."""
    on_right = {word.number: (word, each) for each in right for word in each.words}
    shared = [(word, each, *on_right[word.number]) for each in left for word in each.words]
    items = defaultdict(list)

    def add(names, one, other):
        for name in names:
            items[name].append((one.labels[name], other.labels[name]))

    for word, utterance, other_word, other in shared:
        add(WORD_LABELS, word, other_word)
        add(["speaker"], utterance, other)
    for here, following in pairwise(shared):
        ends = [here[k] is not following[k] for k in (1, 3)]
        items["boundary"].append(tuple("boundary" if each else "none" for each in ends))
        if all(ends):
            add(["terminator"], here[1], here[3])
    add(["terminator"], shared[-1][1], shared[-1][3])
    for each in left:
        for other in right:
            common = len({w.number for w in each.words} & {w.number for w in other.words})
            if 2 * common > max(len(each.words), len(other.words)):
                add(["intelligibility", "postcode", "spa"], each, other)
    return items


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_planted_changes_are_found_exactly_and_kappa_is_scikit_learns(tmp_path, seed):
    author, items = Author(seed), defaultdict(list)
    sides = ("left", "right") if seed % 2 else ("right", "left")
    for name in "abcd":
        original = [author.utterance() for _ in range(40)]
        changed = author.changed(original)
        for side, utterances in zip(sides, (original, changed), strict=True):
            write_files(tmp_path / side, {f"{name}.cha": written(utterances)})
        for key, found in items_of(original, changed).items():
            items[key] += [each if seed % 2 else each[::-1] for each in found]
    folders = (tmp_path / name for name in ("left", "right", "out"))
    run = chatcompare.load_run(chatcompare.compare_folders(*folders, "coding", jobs=1).folder)
    figures, listed = run.report["aggregate"], Counter(run.differences["kind"])

    for name, pairs in items.items():
        matrix = figures[f"{name}_confusion_matrix"]
        cells = {(one, other): n for one, row in matrix.items() for other, n in row.items()}
        assert cells == Counter(pairs), name
        counted = [each for each in pairs if any(each) or name not in SPARSE]
        differing = sum(one != other for one, other in counted)
        assert (figures[f"{name}_items"], listed[name]) == (len(counted), differing)
        assert figures[f"{name}_agreement_rate"] == pytest.approx(1 - differing / len(counted))
    cohen_kappa_score = pytest.importorskip("sklearn.metrics").cohen_kappa_score
    for name, pairs in items.items():
        assert figures[f"{name}_kappa"] == pytest.approx(
            cohen_kappa_score(*zip(*pairs, strict=True))
        )
        low, high = figures[f"{name}_kappa_interval"]
        assert low <= figures[f"{name}_kappa"] <= high
