"""Numbers that are read in bulk are those that `int` reads."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from chatcompare.chat.bullets import BULLET, SET_ASIDE, find_bullets, set_times_aside
from chatcompare.chat.digits import parse_numbers

NUMBERS = st.text("0123456789", min_size=1, max_size=9).map(str.encode)


@given(st.lists(NUMBERS | st.binary(max_size=3), max_size=4))
def test_only_short_runs_of_digits_are_numbers(pieces):
    bounds = np.cumsum([0, *map(len, pieces)])
    found = parse_numbers(b"".join(pieces), bounds[:-1], bounds[1:])
    if all(each.isdigit() and len(each) <= 8 for each in pieces):
        assert found.tolist() == list(map(int, pieces))
    else:
        assert found is None


BULLETS = st.tuples(NUMBERS, NUMBERS).map(lambda times: b"\x15%b_%b\x15" % times)


@given(st.lists(BULLETS | st.sampled_from([b"a_b", b" ", b"7", b"_", b"\x15"]), max_size=6))
def test_times_are_set_aside_as_the_pattern_finds_them(pieces):
    text = b"".join(pieces)
    blanked, times = set_times_aside(text)
    assert times.tolist() == [list(map(int, each)) for each in BULLET.findall(text)]
    assert blanked.split() == BULLET.sub(b" %b " % SET_ASIDE, text).split()


BETWEEN = st.sampled_from(
    [each.encode() for each in ("a", " ", "\t", "\r\n", "\xa0", "\u200e", "“")]
)


@given(st.lists(st.lists(BULLETS | BETWEEN, max_size=4), max_size=4))
def test_a_bullet_ends_its_tier_if_nothing_can_be_seen_after_it(tiers):
    found = find_bullets([b"".join(b"\xff" + b"".join(each) for each in tiers)])
    assert list(zip(*(each.tolist() for each in found), strict=True)) == [
        (
            at,
            *map(int, match.groups()),
            not b"".join(tier[place + 1 :]).decode().strip(" \t\r\n\xa0\u200e"),
        )
        for at, tier in enumerate(tiers)
        for place, piece in enumerate(tier)
        if (match := BULLET.fullmatch(piece))
    ]
