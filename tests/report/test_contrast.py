import json
import random

import numpy as np
import pytest
from scipy.stats import bootstrap
from support import chat, chatcompare, write_files

import chatcompare as library

WORDS = 40


def write_run(folder, errors):
    lines = (
        f"*CHI:\t{'other ' * count}{'same ' * (WORDS - count)}w{n} ."
        for n, count in enumerate(errors)
    )
    return write_files(folder, {f"{n:02}.cha": chat(line) for n, line in enumerate(lines)})


@pytest.fixture
def compared(tmp_path):
    def compared(left, right, mode="transcribe", **keys):
        sides = tmp_path / left, tmp_path / right
        return library.compare_folders(*sides, tmp_path / "out", mode, **keys).folder

    for name, errors in (("review", [0, 0, 0]), ("old", [8, 4, 2]), ("new", [1, 4, 3])):
        write_run(tmp_path / name, errors)
    return compared


def test_the_paired_interval_agrees_with_scipy(tmp_path, compared):
    rng = random.Random(2)
    old = np.array([rng.randint(3, 30) for _ in range(50)])
    new = old + [rng.randint(-3, 1) for _ in old]
    for name, errors in (("review", [0] * 50), ("old", old), ("new", new)):
        write_run(tmp_path / name, errors)
    wer = library.contrast_runs(compared("review", "old"), compared("review", "new"))["figures"][
        "wer_rate"
    ]
    changes = (new - old) / (WORDS + 1)
    peer = bootstrap(
        (changes,), np.mean, method="percentile", n_resamples=50_000, rng=1
    ).confidence_interval
    assert wer["change"] == pytest.approx(changes.mean())
    assert wer["interval"] == pytest.approx(peer, abs=0.06 * (peer.high - peer.low))


@pytest.mark.slow
def test_the_pairs_that_moved_most_come_first(compared):
    runs = compared("old", "review"), compared("new", "review")
    result = json.loads(chatcompare("contrast", *runs, "--json").stdout)
    assert result["shared_side"] == "right"
    assert [
        (each["shared_artifact"], round(each["change"] * 41)) for each in result["moved_most"]
    ] == [("00.cha", -7), ("02.cha", 1)]
    assert chatcompare("contrast", *runs).stdout.splitlines()[2].split()[:4] == [
        "WER",
        "11.38%",
        "6.50%",
        "-4.88%",
    ]


def test_a_pair_that_one_comparison_lacks_is_left_out_of_both(compared):
    held_out = [{"left": "00.cha", "reason": "noisy"}]
    result = library.contrast_runs(
        compared("review", "old"), compared("review", "new", held_out=held_out)
    )
    assert result["left_out"] == [{"shared_artifact": "00.cha", "reason": "held out in B"}]
    assert (result["pairs"], result["figures"]["wer_rate"]["a"]) == (2, 6 / 82)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sides", "keys", "reason"),
    [
        (("review", "new"), {"mode": "morphotag"}, "modes differ"),
        (("review", "new"), {"exclusion_tokens": ["um"]}, "exclusion_tokens"),
        (("new", "review"), {}, "same side"),
        (("new", "new"), {}, "share no side"),
    ],
)
def test_refusals_give_the_reason(compared, sides, keys, reason):
    done = chatcompare("contrast", compared("review", "old"), compared(*sides, **keys))
    assert (done.returncode, done.stdout, reason in done.stderr) == (2, "", True), done.stderr


def test_maps_that_score_different_words_are_refused(tmp_path, compared):
    for side in ("review", "old"):
        write_files(tmp_path / side, {"00.cha": chat("*CHI:\tone .", "*MOT:\ttwo .")})
    runs = compared("review", "old"), compared("review", "old", speaker_map={"CHI": "CHI"})
    with pytest.raises(
        library.InputError, match=r"00\.cha, one leaves 0 words unscored and the other 1"
    ):
        library.contrast_runs(*runs)


@pytest.mark.parametrize(
    ("mode", "before", "after", "ranked_by"),
    [
        ("transcribe", ["*CHI:\t0 ."], ["*CHI:\tbye now ."], "wer_rate"),
        (
            "morphotag",
            ["*CHI:\ta .", "%mor:\tn|a ."],
            ["*CHI:\ta .", "%mor:\tn|b ."],
            "lemma_agreement_rate",
        ),
    ],
)
def test_a_pair_that_moved_on_any_figure_is_listed(
    tmp_path, compared, mode, before, after, ranked_by
):
    write_run(tmp_path / "new", [0, 0, 0])
    for side, lines in (("review", before), ("new", after)):
        write_files(tmp_path / side, {"01.cha": chat(*lines)})
    result = library.contrast_runs(
        compared("review", "review", mode), compared("review", "new", mode)
    )
    assert (result["ranked_by"], [each["shared_artifact"] for each in result["moved_most"]]) == (
        ranked_by,
        ["01.cha"],
    )
