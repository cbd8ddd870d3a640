"""The corpus statistics, against independent implementations."""

import random
import tomllib
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import cohen_kappa_score
from support import annotated, chat, plan, read_csv, read_json, write_files

import chatcompare


def aggregate_of(folder, pairs, mode="transcribe", tables=()):
    for name, (left, right) in pairs.items():
        write_files(folder, {f"left/{name}.cha": chat(*left), f"right/{name}.cha": chat(*right)})
    write_files(folder, {"plan.toml": plan(*tables)})
    return read_json(Path(chatcompare.run_plan(folder / "plan.toml", mode).folder) / "report.json")[
        "aggregate"
    ]


def said(*words, speaker="CHI"):
    return [f"*{speaker}:\t{' '.join(words)} ."]


def with_errors(errors, words):
    return said(*["same"] * words), said(*["other"] * errors, *["same"] * (words - errors))


def test_the_interval_agrees_with_scipy(tmp_path):
    rng = random.Random(3)
    sizes = np.array([rng.randint(10, 80) for _ in range(60)])
    errors = np.array([rng.randint(0, size // 2) for size in sizes])
    aggregate = aggregate_of(
        tmp_path, dict(enumerate(map(with_errors, errors, sizes, strict=True)))
    )
    peer = bootstrap(
        (errors, sizes),
        lambda e, s, axis: e.sum(axis) / s.sum(axis),
        paired=True,
        method="percentile",
        n_resamples=50_000,
        rng=1,
    ).confidence_interval
    # 1,000 resamples place each end to about 2% of the interval's width.
    assert aggregate["wer_interval"] == pytest.approx(peer, abs=0.06 * (peer.high - peer.low))
    quartiles = np.percentile(errors / sizes, [0, 25, 50, 75, 100], method="inverted_cdf")
    assert list(aggregate["wer_spread"].values()) == quartiles.tolist()


def test_one_pair_has_no_interval_and_no_pair_has_no_rate(tmp_path):
    pairs = {"a": with_errors(1, 4)}
    assert aggregate_of(tmp_path, pairs)["wer_interval"] is None
    for mode in ("transcribe", "morphotag", "align"):
        empty = aggregate_of(
            tmp_path, {"a": with_errors(0, 4)}, mode, ['[[held_out]]\nleft = "a.cha"\nreason = "x"']
        )
        assert {value for key, value in empty.items() if key.endswith(("_rate", "_kappa"))} == {
            None
        }


def test_kappa_and_attachment_agree_with_independent_counts(tmp_path):
    rng = random.Random(5)

    def tag(head_count):
        return (
            rng.choice(["noun", "verb", "adj"]),
            rng.randint(0, head_count),
            rng.choice(["OBJ", "DET", "OBL"]),
        )

    def lines(tags):
        gra = [f"{n}|{head}|{relation}" for n, (_, head, relation) in enumerate(tags, 1)]
        return [
            *said(*["w"] * 6),
            f"%mor:\t{' '.join(f'{t[0]}|w' for t in tags)} .",
            f"%gra:\t{' '.join(gra)} 7|1|PUNCT",
        ]

    def rooted(tags):
        return [
            (pos, 0 if head == n else head, relation)
            for n, (pos, head, relation) in enumerate(tags, 1)
        ]

    left = [[tag(6) for _ in range(6)] for _ in range(40)]
    right = [
        [
            tuple(a if rng.random() < 0.7 else b for a, b in zip(each, tag(6), strict=True))
            for each in tags
        ]
        for tags in left
    ]
    aggregate = aggregate_of(
        tmp_path, {n: (lines(left[n]), lines(right[n])) for n in range(40)}, "morphotag"
    )
    a, b = ([each for tags in side for each in rooted(tags)] for side in (left, right))
    for name, field in (("pos", 0), ("relation", 2)):
        peer = cohen_kappa_score([each[field] for each in a], [each[field] for each in b])
        assert aggregate[f"{name}_kappa"] == pytest.approx(peer)
    assert aggregate["unlabelled_attachment_rate"] == np.mean(
        [x[1] == y[1] for x, y in zip(a, b, strict=True)]
    )
    assert aggregate["labelled_attachment_rate"] == np.mean(
        [x[1:] == y[1:] for x, y in zip(a, b, strict=True)]
    )
    top = aggregate["top_pos_confusions"][0]
    assert (
        top["count"]
        == sum((x[0], y[0]) == (top["left"], top["right"]) for x, y in zip(a, b, strict=True))
        > 0
    )


def test_corpus_quantiles_are_exact(tmp_path):
    shifts = [5, -40, 7, 300, 7, -1, 90]
    pairs = {
        n: (
            annotated("w " * (n + 1), start_ms=100),
            annotated("w " * (n + 1), start_ms=100 + shift),
        )
        for n, shift in enumerate(shifts)
    }
    aggregate = aggregate_of(tmp_path, pairs, "align")
    signed = np.repeat(shifts, range(1, 8))
    expected = np.percentile(np.abs(signed), [0, 50, 95, 100], method="inverted_cdf").tolist()
    assert list(aggregate["start_deltas"].values()) == [28, *expected]
    assert aggregate["end_bias_ms"] == pytest.approx(signed.mean())
    histogram = {
        centre: count
        for centre, count in zip(*aggregate["shift_histogram"].values(), strict=True)
        if count
    }
    assert histogram == {-40: 4, 0: 12, 10: 18, 90: 14, 300: 8}


def test_breakdowns_and_commonest_changes_leave_out_held_out_pairs(tmp_path):
    roles = ["@Participants:\tCHI Target_Child, MOT Mother"]
    pairs = {
        "home/a": (
            roles + said("a", "cat", "sat") + said("oh", "good", speaker="MOT"),
            said("a", "hat", "sat") + said("good", speaker="MOT"),
        ),
        "home/b": (roles + said("my", "cat"), said("too", "my", "hat")),
        "park/c": (roles + said("cat", "go"), said("cat", "go")),
        "park/d": (roles + said("dog"), said("frog")),
    }
    tables = [
        '[groups]\nfirst = ["a.cha", "c.cha"]',
        '[[held_out]]\nleft = "park/d.cha"\nreason = "x"',
    ]
    aggregate = aggregate_of(tmp_path, pairs, tables=tables)

    def rates(name):
        return {label: (each["pairs"], each["wer_rate"]) for label, each in aggregate[name].items()}

    assert rates("by_folder") == {"home": (2, 4 / 7), "park": (1, 0)}
    assert rates("by_role") == {"Mother": (1, 1 / 2), "Target_Child": (3, 3 / 7)}
    assert rates("by_group") == {"first": (2, 2 / 7)}
    assert aggregate["top_substitutions"] == [{"left": "cat", "right": "hat", "count": 2}]
    assert aggregate["top_deletions"] == [{"left": "oh", "right": None, "count": 1}]
    assert aggregate["top_insertions"] == [{"left": None, "right": "too", "count": 1}]


def test_suspect_pairs_are_counted_until_their_plan_lines_are_used(tmp_path):
    pairs = {
        'cut "short"': (said(*["same"] * 20), said(*["same"] * 60)),
        "fine": with_errors(6, 60),
        "other": with_errors(55, 60),
    }
    aggregate = aggregate_of(tmp_path, pairs)
    suspects = aggregate["suspect_pairs"]
    assert ([each["kind"] for each in suspects], aggregate["included"]) == (
        ["incomplete", "mispaired"],
        3,
    )
    assert tomllib.loads(suspects[0]["plan_lines"])["held_out"][0]["left"] == 'cut "short".cha'
    after = aggregate_of(tmp_path, pairs, tables=[each["plan_lines"] for each in suspects])
    assert (after["wer_rate"], after["held_out"], after["suspect_pairs"]) == (0.1, 2, [])
    assert [row["aggregate"] for row in read_csv(tmp_path / "out/latest/transcribe/pairs.csv")] == [
        "held_out",
        "included",
        "held_out",
    ]


def test_a_pair_that_one_side_left_untagged_is_a_suspect(tmp_path):
    tagged = annotated("w " * 40)
    (suspect,) = aggregate_of(tmp_path, {"a": (tagged[:1], tagged)}, "morphotag")["suspect_pairs"]
    assert suspect["detail"] == "the left has 0 tagged words and the right has 40"


def test_losing_a_speaker_lowers_the_timed_coverage_and_is_pointed_out(tmp_path):
    kept = annotated("oh " * 10, "MOT")
    aggregate = aggregate_of(tmp_path, {"a": (annotated("w " * 30) + kept, kept)}, "align")
    assert aggregate["timed_coverage_rate"] == 1 / 4
    assert aggregate["suspect_pairs"][0]["detail"] == "the left has 40 words and the right has 10"
