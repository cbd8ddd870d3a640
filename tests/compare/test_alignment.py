import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatcompare.compare.results import UnpairableError


def timed(*times, speaker="CHI"):
    slots = [f"w{n} •{each[0]}_{each[1]}•" if each else f"w{n}" for n, each in enumerate(times)]
    words = " ".join(f"w{n}" for n in range(len(times)))
    return [f"*{speaker}:\t{words} .", f"%wor:\t{' '.join(slots)} ."]


bullets = st.tuples(st.integers(0, 300), st.integers(0, 300)).map(sorted)


@pytest.mark.slow
@given(st.lists(st.tuples(bullets, bullets), min_size=1, max_size=45))
def test_distributions_follow_their_definitions(compare, pairs):
    left, right = zip(*pairs, strict=True)
    result = compare(timed(*left), timed(*right), "align")
    shifts = [[b[end] - a[end] for a, b in pairs] for end in (0, 1)]
    for name, signed in zip(("start", "end"), shifts, strict=True):
        deltas = sorted(map(abs, signed))
        assert result[f"{name}_deltas"] == {
            "count": len(deltas),
            "min_ms": deltas[0],
            "median_ms": deltas[math.ceil(50 * len(deltas) / 100) - 1],
            "p95_ms": deltas[math.ceil(95 * len(deltas) / 100) - 1],
            "max_ms": deltas[-1],
        }
        assert [row[f"{name}_delta_ms"] for row in result["tokens"]] == list(map(abs, signed))
        assert result["totals"][f"{name}_bias_ms"] == sum(signed) / len(signed)
    for limit in (10, 20, 25, 50, 100):
        within = sum(abs(shift) <= limit for shift in shifts[0] + shifts[1])
        assert result["totals"][f"within_{limit}_ms_rate"] == within / (2 * len(pairs))


def test_each_state_has_its_fields(compare):
    line = "*CHI:\tw0 w1 ."
    right = [*timed((5, 9), None), line, line, "%wor:\tw0 .", line, "%wor:\tw0 other ."]
    result = compare(timed((1, 2), (3, 4)) * 4, right, "align")
    assert [result["tokens"][index]["right_timing"] for index in (0, 1, 2, 4, 6)] == [
        {"state": "timed", "start_ms": 5, "end_ms": 9},
        {"state": "unaligned"},
        {"state": "no_wor_tier"},
        {"state": "wor_tier_drifted", "wor_slots": 1, "main_words": 2},
        {"state": "wor_tier_uncorroborated", "mismatches": 1},
    ]
    assert list(result["right_timing_states"].values()) == [1, 1, 2, 2, 2]
    assert [row["start_delta_ms"] for row in result["tokens"]] == [4, *[None] * 7]


def test_order_is_kept_per_speaker_across_untimed_words_and_other_turns(compare):
    left = timed((50, 60), None, (40, 70)) + timed((0, 5), speaker="MOT") + timed((45, 65))
    right = timed((50, 60), None, (50, 60)) + timed((0, 5), speaker="MOT") + timed((70, 80))
    result = compare(left, right, "align")
    assert (result["left_order_violations"], result["right_order_violations"]) == (2, 0)


def test_review_shows_large_deltas_and_always_the_largest(compare):
    def shown(shifts, **options):
        sides = (
            timed(*[(0, 500)] * len(shifts)),
            timed(*((0, 500 + each) for each in sorted(shifts))),
        )
        passages = compare(*sides, "align", **options)["differences"]
        return [each["right_timing"]["end_ms"] - 500 for p in passages for each in p["changes"]]

    assert shown([0, 0, 5]) == [5]
    assert shown(range(50)) == list(range(30, 50))
    assert shown(range(150)) == list(range(101, 150))
    assert shown(range(50), alignment={"review_threshold_ms": 0}) == list(range(1, 50))


@pytest.mark.parametrize(
    ("right", "facts"),
    [
        (["*CHI:\ta .", "*CHI:\tb d ."], (3, "c", 6, "d", 6)),
        (["*CHI:\ta .", "*CHI:\tb ."], (2, "c", 6, None, None)),
        (["*CHI:\ta b .", "*CHI:\tc ."], (3, "b", 6, "b", 5)),
    ],
)
def test_other_words_or_utterances_are_unpairable(compare, right, facts):
    with pytest.raises(UnpairableError) as error:
        compare(["*CHI:\tA .", "*CHI:\tb c ."], right, "align")
    reason = error.value.reason
    assert (reason["kind"], reason["left_tokens"]) == ("token_identity_mismatch", 3)
    assert (
        tuple(
            reason[key]
            for key in ("right_tokens", "left_word", "left_line", "right_word", "right_line")
        )
        == facts
    )
