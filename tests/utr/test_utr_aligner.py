"""The fast aligner against a plain transcription of batchalign3's steps."""

import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chatcompare.evaluate.utr import paths, similarity
from chatcompare.evaluate.utr.aligner import align


@cache
def jaro_winkler(a, b):
    reach = max(0, max(len(a), len(b)) // 2 - 1)
    claimed, claiming = set(), []
    for i, character in enumerate(a):
        for k in range(max(0, i - reach), min(len(b), i + reach + 1)):
            if k not in claimed and b[k] == character:
                claimed.add(k)
                claiming.append(character)
                break
    m = len(claimed)
    if m == 0:
        return 0.0
    t = sum(x != b[k] for x, k in zip(claiming, sorted(claimed), strict=True)) // 2
    j = (m / len(a) + m / len(b) + (m - t) / m) / 3
    p = max(size for size in range(min(4, len(a), len(b)) + 1) if a[:size] == b[:size])
    return j + 0.1 * p * (1 - j) if j > 0.7 else j


def matcher(threshold):
    @cache
    def match(a, b):
        if a.encode().lower() == b.encode().lower():
            return True
        return threshold is not None and jaro_winkler(a.lower(), b.lower()) >= threshold

    return match


def costs(chat, asr, match):
    table = [list(range(len(chat) + 1))]
    for i, heard in enumerate(asr, 1):
        above, row = table[-1], [i]
        for j, said in enumerate(chat, 1):
            diagonal = above[j - 1] + (0 if match(said, heard) else 2)
            row.append(min(diagonal, above[j] + 1, row[j - 1] + 1))
        table.append(row)
    return table


def by_table(chat, asr, match):
    table, pairs = costs(chat, asr, match), []
    i, j = len(asr), len(chat)
    while i and j:
        matched = match(chat[j - 1], asr[i - 1])
        if table[i][j] == table[i - 1][j - 1] + (0 if matched else 2):
            i, j = i - 1, j - 1
            if matched:
                pairs.insert(0, (j, i))
        elif table[i][j] == table[i - 1][j] + 1:
            i -= 1
        else:
            j -= 1
    return pairs


def solve(chat, asr, match, largest_table):
    if not chat or not asr:
        return []
    if len(chat) == 1 or len(asr) == 1 or len(chat) * len(asr) <= largest_table:
        return by_table(chat, asr, match)
    h = len(asr) // 2
    before = costs(chat, asr[:h], match)[-1]
    after = costs(chat[::-1], asr[h:][::-1], match)[-1][::-1]
    k = min(range(len(chat) + 1), key=lambda k: before[k] + after[k])
    second = solve(chat[k:], asr[h:], match, largest_table)
    return solve(chat[:k], asr[:h], match, largest_table) + [(c + k, a + h) for c, a in second]


def greedy(chat, asr, places, match):
    return [next((at for at in places if match(word, asr[at])), None) for word in chat]


def oracle(chat, asr, threshold, largest_table=2048):
    match = matcher(threshold)
    if threshold is None:
        forwards = greedy(chat, asr, iter(range(len(asr))), match)
        backwards = greedy(chat[::-1], asr, reversed(range(len(asr))), match)[::-1]
        if None not in forwards and forwards == backwards:
            return "unique_exact_subsequence", list(enumerate(forwards))
    front, back, start, chat_end, asr_end = [], [], 0, len(chat), len(asr)
    while start < min(chat_end, asr_end) and match(chat[start], asr[start]):
        front.append((start, start))
        start += 1
    while start < min(chat_end, asr_end) and match(chat[chat_end - 1], asr[asr_end - 1]):
        chat_end, asr_end = chat_end - 1, asr_end - 1
        back.insert(0, (chat_end, asr_end))
    middle = solve(chat[start:chat_end], asr[start:asr_end], match, largest_table)
    return "global_dp", front + [(c + start, a + start) for c, a in middle] + back


CONFUSABLE = ["a", "an", "and", "An", "at", "he", "the", "The", "then", "Öl", "öl", "no", "not"]
THRESHOLDS = [None, None, None, 0.0, 0.5, 0.7, 0.8, 0.85, 0.85, 0.95, 1.0]


def random_word(rng, letters, longest):
    return "".join(rng.choices(letters, k=rng.randint(1, longest)))


def random_sides(rng, vocabulary, longest):
    chat = rng.choices(vocabulary, k=rng.randint(1, longest))
    if rng.random() < 0.4:
        return chat, rng.choices(vocabulary, k=rng.randint(1, longest))
    noise, asr = rng.choice([0.05, 0.2, 0.5]), []
    for word in chat:
        asr += rng.choices(vocabulary, k=rng.randint(0, 2)) if rng.random() < noise else [word]
    return chat, asr


@pytest.mark.parametrize(
    ("chat", "asr", "strategy", "pairs"),
    [
        ("", "hi", "unique_exact_subsequence", []),
        ("up Go", "um up we go", "unique_exact_subsequence", [(0, 1), (1, 3)]),
        ("hi", "", "global_dp", []),
        ("go", "go go", "global_dp", [(0, 0)]),
        ("go", "um go go on", "global_dp", [(0, 2)]),
        ("up down", "down up", "global_dp", [(1, 0)]),
        ("go go", "um go on", "global_dp", [(0, 1)]),
        ("Öl milk", "öl milk.", "global_dp", []),
    ],
)
def test_worked_cases(chat, asr, strategy, pairs):
    assert align(chat.split(), asr.split()) == (strategy, pairs)
    assert oracle(chat.split(), asr.split(), None) == (strategy, pairs)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(CONFUSABLE), max_size=12),
    st.lists(st.sampled_from(CONFUSABLE), max_size=12),
    st.sampled_from(THRESHOLDS),
)
def test_short_sequences(chat, asr, threshold):
    assert align(chat, asr, threshold) == oracle(chat, asr, threshold)


def test_sequences_long_enough_to_be_split():
    rng, decided_by_splitting = random.Random(1), 0
    for _ in range(120):
        chat, asr = random_sides(rng, rng.sample(CONFUSABLE, rng.randint(2, 13)), 150)
        threshold = rng.choice(THRESHOLDS)
        expected = oracle(chat, asr, threshold)
        assert align(chat, asr, threshold) == expected
        decided_by_splitting += expected != oracle(chat, asr, threshold, largest_table=10**9)
    assert decided_by_splitting >= 10


@pytest.mark.parametrize(
    "shape", [(32, 64), (64, 32), (3, 683), (683, 3), (1, 2100), (2100, 1), (2, 1100), (1100, 2)]
)
def test_shapes_on_either_side_of_the_largest_table(shape):
    rng = random.Random(2)
    for _ in range(10):
        chat, asr = (rng.choices("abc", k=size) for size in shape)
        longer = max(chat, asr, key=len)
        longer[0] = longer[-1] = "untrimmed"
        assert align(chat, asr) == oracle(chat, asr, None)


def test_deep_splits_across_many_blocks(monkeypatch):
    monkeypatch.setattr(paths, "_LARGEST_TABLE", 6)
    monkeypatch.setattr(paths, "_ROWS_PER_CHECKPOINT", 5)
    monkeypatch.setattr(similarity, "_WORDS_PER_BLOCK", 1)
    rng = random.Random(3)
    for _ in range(500):
        vocabulary = [random_word(rng, "abcdeÉé", 5) for _ in range(rng.choice([3, 10, 80]))]
        chat, asr = random_sides(rng, vocabulary, 40)
        threshold = rng.choice(THRESHOLDS)
        assert align(chat, asr, threshold) == oracle(chat, asr, threshold, largest_table=6)


@pytest.mark.parametrize("threshold", [None, 0.85])
def test_a_recording_longer_than_a_checkpoint(threshold):
    rng = random.Random(4)
    vocabulary = [random_word(rng, "etaoinshr", 6) for _ in range(250)] + CONFUSABLE * 20
    chat = rng.choices(vocabulary, k=600)
    asr = [rng.choice(vocabulary) if rng.random() < 0.2 else word for word in chat[30:]]
    assert align(chat, asr, threshold) == oracle(chat, asr, threshold)


@pytest.mark.parametrize(
    ("chat", "asr"), [("pots kettle", "kettle pot"), ("kettle pot", "pots kettle")]
)
def test_a_fuzzy_tie_as_far_from_the_diagonal_as_can_be(chat, asr, monkeypatch):
    monkeypatch.setattr(similarity, "_WORDS_PER_BLOCK", 1)
    assert align(chat.split(), asr.split(), 0.9) == ("global_dp", [(1, 0)])


@pytest.mark.parametrize("dense_share", [-1, 1], ids=["whole blocks", "chosen pairs"])
@pytest.mark.parametrize(
    ("letters", "longest"), [("ab", 9), ("abcdefgh", 12), ("aá1qя猫😀'", 7), ("abcd", 90)]
)
def test_no_similar_pair_is_lost_even_at_the_threshold(letters, longest, dense_share, monkeypatch):
    monkeypatch.setattr(similarity, "_DENSE_SHARE", dense_share)
    rng = random.Random(5)
    chat = [random_word(rng, letters, longest) for _ in range(40)]
    asr = [word[: rng.randint(0, longest)] + random_word(rng, letters, 3) for word in chat]
    scores = [[jaro_winkler(said, heard) for said in chat] for heard in asr]
    for threshold in [0.0, 0.7, 1.0, *(row[place] for place, row in enumerate(scores))]:
        expected = [sum((score >= threshold) << i for i, score in enumerate(row)) for row in scores]
        assert similarity.similar_rows(chat, asr, threshold, assured=0) == expected
