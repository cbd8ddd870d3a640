import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import annotated, chat

from chatcompare.arrays import where_sparse
from chatcompare.chat import tier_text, tokenizer
from chatcompare.chat.lexemes import MOR_WORD
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.modes import MODES
from chatcompare.compare.transcripts import compare_transcripts

# Lengths on both sides of a slot's, and tokens that differ only in their last byte.
tokens = st.builds(
    lambda size, end: b"x" * size + end,
    st.sampled_from([0, 1, 6, 7, 8, 22, 23, 24, 54, 55, 56, 90]),
    st.sampled_from([b"a", b"b", b"\x15", b"\xff"]),
)
texts = st.lists(tokens | st.sampled_from([b" ", b"\t", b"\n\t", b"\r", b"\f"]), max_size=30).map(
    b"".join
)


@pytest.mark.slow
@pytest.mark.parametrize("words", [4, 8, None])
@given(st.lists(texts, max_size=5))
def test_the_cache_changes_nothing_even_when_every_slot_is_contested(monkeypatch, words, texts):
    monkeypatch.setattr(tokenizer, "_MAX_SLOT_BITS", 2)
    monkeypatch.setattr(tokenizer, "_SHORT_SLOT_BITS", 2)
    learnt = []

    def learn(token):
        learnt.extend([token] * (len(token) % 3))
        return range(len(learnt) - len(token) % 3, len(learnt))

    splitter = tokenizer.Tokenizer(words) if words else tokenizer.WordTokenizer()
    for text in texts * 2:
        expected = [token for token in text.split() for _ in range(len(token) % 3)]
        assert [learnt[number] for number in splitter.encode(text, learn)] == expected
    assert len(splitter) == len(set(b" ".join(texts).split()))


@given(st.lists(st.integers(0, 69_999), max_size=40), st.lists(st.integers(0, 30), max_size=20))
def test_sparse_search_finds_what_numpy_does(scattered, crowded):
    mask = np.zeros(70_000, bool)
    mask[scattered + crowded] = True
    assert where_sparse(mask).tolist() == np.flatnonzero(mask).tolist()


@given(st.lists(st.binary(min_size=2, max_size=40).map(lambda each: each.replace(b"\r", b"r"))))
def test_joined_tiers_hold_each_tier_and_nothing_of_its_neighbours(monkeypatch, tiers):
    monkeypatch.setattr(tier_text, "_TIERS_AT_ONCE", 3)
    bounds = np.cumsum([0, *map(len, tiers)])
    data = b"".join(tiers) + b" " * tier_text.BLOCK_BYTES
    pieces = tier_text.joined_tiers(data, bounds[:-1:2], bounds[1::2], b"ab")
    found = filter(None, b"".join(pieces).split(b"\r"))
    assert list(found) == [b"ab" + tier[2:] for tier in tiers[::2]]


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_a_lexicon_is_freed_without_waiting_for_the_cycle_collector(mode):
    options = mode.options()  # Pydantic's first use of a model keeps its caller's variables.
    lexicon = Lexicon()
    sides = (Transcript(chat(*annotated("a b")), lexicon) for _ in range(2))
    gc.disable()
    try:
        compare_transcripts(*sides, mode, options)
        watched = weakref.ref(lexicon)
        del lexicon, sides
        assert watched() is None
    finally:
        gc.enable()


bullet_parts = ["\x15", "\x15", " \x15", "_", "0", "12", "123456789", "9" * 16, "-", " ", "a"]
endings = st.lists(st.sampled_from(bullet_parts), max_size=7).map("".join) | st.builds(
    " \x15{}_{}\x15".format, *[st.sampled_from(["", "7", "12345678", "1" * 9, "1" * 40, "x"])] * 2
)


@given(st.lists(endings, min_size=1, max_size=4))
def test_a_closing_bullet_is_read_alike_with_a_space_after_it(endings):
    def read(space):
        transcript = Transcript("".join(f"*A:\ta .{each}{space}\n" for each in endings).encode())
        written = [each.written for each in transcript.lexemes_at(transcript.positions(0xFFFF))]
        times = transcript.times_of(np.arange(len(endings)))
        return written, times, transcript.warnings.counted()

    assert read("") == read(" ")


def test_a_text_that_is_read_again_does_not_share_its_arrays():
    lexicon = Lexicon()
    plain = b"@Languages:\teng\n*A:\t<laugh> a .\n"
    first, second = (Transcript(each + plain, lexicon) for each in (b"", b"@Options:\tCA\n"))
    assert [len(each.positions(MOR_WORD)) for each in (first, second)] == [1, 2]
