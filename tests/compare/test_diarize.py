"""`diarize` counts as pyannote.metrics does, and says when it cannot count."""

import json
import random
from collections import Counter
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from support import SHARED, chat, needs_shared, read_csv, write_files

import chatcompare
from chatcompare.cli import main

KINDS = ("missed", "false_alarm", "confusion")


def turns(*rows, text="www"):
    return chat(*(f"*{code}:\t{text} . •{start}_{end}•" for code, start, end in rows))


@pytest.fixture
def compare(tmp_path):
    def compare(left, right, **options):
        write_files(tmp_path, {"left.cha": left, "right.cha": right})
        files = tmp_path / "left.cha", tmp_path / "right.cha"
        return chatcompare.compare_files(*files, "diarize", **options)

    return compare


def errors(result):
    return [result["totals"][f"{kind}_ms"] for kind in KINDS]


def pooled(left, right, output, **options):
    folder = chatcompare.compare_folders(left, right, output, "diarize", jobs=1, **options).folder
    return chatcompare.load_run(folder)


def test_each_kind_of_error_is_counted_and_shown(compare):
    left = turns(("CHI", 0, 4000), ("MOT", 3000, 8000), ("CHI", 9000, 10000))
    right = turns(("0", 0, 3500), ("1", 3500, 10000), ("1", 11000, 12000))
    result = compare(left, right)
    assert result["speaker_map"] == {"CHI": "0", "MOT": "1"}
    assert errors(result) == [1000, 2000, 1000]
    assert result["totals"]["der_rate"] == 0.4
    assert result["totals"]["jer_rate"] == pytest.approx((1.5 / 5 + 3.5 / 8) / 2)
    shown = [
        (each["changes"][0]["kind"], *each["left_time_ms"], each["left_line"], each["right_line"])
        for each in result["differences"]
    ]
    assert shown == [
        ("missed", 3000, 3500, 6, None),
        ("missed", 3500, 4000, 5, None),
        ("false_alarm", 8000, 9000, None, 6),
        ("confusion", 9000, 10000, 7, 6),
        ("false_alarm", 11000, 12000, None, 7),
    ]


def test_utterance_boundaries_and_self_overlap_are_no_difference(compare):
    cut = turns(("A", 0, 2000), ("A", 2000, 5000), ("A", 4000, 6000), ("A", 4100, 4200))
    totals = compare(cut, turns(("B", 0, 6000)), diarization={"collar_ms": 250})["totals"]
    assert (totals["der_rate"], totals["left_speech_ms"]) == (0, 5500)
    assert (
        errors(compare(cut, turns(("B", 0, 6000)), diarization={"skip_overlap": True})) == [0] * 3
    )


def test_named_speakers_keep_their_codes_unless_inferred(tmp_path):
    left = turns(("CHI", 0, 4000), ("MOT", 4000, 9000), text="hello")
    right = turns(("MOT", 0, 4000), ("CHI", 4000, 9000), text="hello")
    write_files(tmp_path, {"left/a.cha": left, "right/a.cha": right})
    folders = tmp_path / "left", tmp_path / "right", tmp_path / "out"
    aggregate = pooled(*folders).report["aggregate"]
    assert aggregate["der_rate"] == 1
    assert [each["kind"] for each in aggregate["suspect_pairs"]] == ["speakers_swapped"]
    assert pooled(*folders, speakers="infer").report["aggregate"]["der_rate"] == 0


def test_names_in_rttm_are_only_labels(tmp_path):
    line = "SPEAKER a 1 {} 4 <NA> <NA> {} <NA> <NA>\n".format
    files = {"l.rttm": line(0, "Kim") + line(4, "Lee"), "r.rttm": line(0, "Lee") + line(4, "Kim")}
    write_files(tmp_path, files)
    result = chatcompare.compare_files(tmp_path / "l.rttm", tmp_path / "r.rttm", "diarize")
    assert (result["speaker_map"], errors(result)) == ({"Kim": "Lee", "Lee": "Kim"}, [0, 0, 0])


def test_speakers_outside_an_explicit_map_are_not_scored(compare):
    left = turns(("CHI", 0, 4000), ("MOT", 4000, 9000))
    right = turns(("0", 0, 3000), ("1", 3000, 9500))
    result = compare(left, right, speaker_map={"CHI": "0"})
    assert (errors(result), result["totals"]["left_speech_ms"]) == ([1000, 0, 0], 4000)


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_side_without_bullets_has_no_figure(compare, side):
    files = {"left": turns(("CHI", 0, 900)), "right": turns(("CHI", 0, 900))}
    result = compare(**files | {side: chat("*CHI:\thello .")})
    assert [result["totals"][key] for key in ("der_rate", "jer_rate")] == [None, None]
    assert errors(result) == [0, 0, 0]
    assert f"1 {side} file(s) have no time bullets" in result["notes"][0]


def test_where_nobody_was_found_all_speech_is_missed(compare):
    totals = compare(turns(("CHI", 0, 900), ("MOT", 500, 700)), chat())["totals"]
    assert (totals["missed_ms"], totals["der_rate"], totals["jer_rate"]) == (1100, 1, 1)


def test_untimed_utterances_are_counted_and_left_out(compare):
    left = chat("*CHI:\tone . •0_900•", "*CHI:\ttwo .", "*CHI:\tthree . •2000_1000•")
    result = compare(left, turns(("0", 0, 900)))
    assert (result["totals"]["der_rate"], result["totals"]["left_untimed_utterances"]) == (0, 2)
    assert result["notes"] == ["2 left utterance(s) have no time bullet and were left out."]


def test_scope_and_gems_cut_both_sides_at_the_same_times(compare):
    left = chat(
        *("@G:\tplay", "*CHI:\tmy turn . •10000_14000•"),
        *("@G:\tbook", "*MOT:\tread it . •15000_19000•", "*CHI:\tthe end . •19000_20000•"),
    )
    right = turns(("0", 0, 14500), ("1", 14500, 19500), ("0", 19500, 30000))
    assert errors(compare(left, right)) == [0, 21000, 500]
    assert errors(compare(left, right, scope="shared")) == [0, 1000, 500]
    in_gem = compare(left, right, gems=["book"])
    assert (errors(in_gem), in_gem["totals"]["left_speech_ms"]) == ([0, 0, 500], 5000)
    assert in_gem["notes"] == ["4.0 s of left and 25.0 s of right speaker time are out of scope."]


def test_a_crowd_that_never_stops_is_refused(compare):
    crowd = turns(*((f"S{n}", n, 10_000 + n) for n in range(200)))
    with pytest.raises(chatcompare.InputError, match="limit of 32"):
        compare(crowd, crowd)


def random_turns(chance, prefix):
    return [
        (f"{prefix}{chance.randrange(4)}", start, start + chance.randrange(1, 6000))
        for start in (chance.randrange(60_000) for _ in range(chance.randrange(1, 25)))
    ]


def pyannote_metrics(collar_ms=0, skip_overlap=False):
    metrics = pytest.importorskip("pyannote.metrics.diarization")
    options = {"collar": 2 * collar_ms / 1000, "skip_overlap": skip_overlap}
    return metrics.DiarizationErrorRate(**options), metrics.JaccardErrorRate(**options)


def annotations(pair):
    """Both sides, with each speaker's turns joined, and the time to score."""
    from pyannote.core import Annotation, Segment, Timeline

    sides = Annotation(), Annotation()
    for side, rows in zip(sides, pair, strict=True):
        for track, (code, start, end) in enumerate(rows):
            side[Segment(start / 1000, end / 1000), track] = code
    return *(side.support() for side in sides), Timeline([Segment(0, 10**6)])


def has_one_best_map(pair, **options):
    """Two maps that share the same time have one DER, but each has its own JER."""
    der, _ = pyannote_metrics(**options)
    left, right = der.uemify(*annotations(pair), der.collar, der.skip_overlap)
    shared = np.pad(np.rint(left * right * 1000), (0, 4))
    maps = {
        frozenset(cell for cell in enumerate(each) if shared[cell])
        for each in permutations(range(4))
    }
    totals = [sum(shared[cell] for cell in each) for each in maps]
    return totals.count(max(totals)) == 1


def by_pyannote(pairs, **options):
    """The pooled figures, of pairs of lists of turns."""
    der, jer = pyannote_metrics(**options)
    for left, right, scored in map(annotations, pairs):
        for metric in (der, jer):
            metric(left, right, uem=scored)
    parts = "missed detection", "false alarm", "confusion"
    return {
        "der_rate": abs(der),
        "jer_rate": abs(jer),
        **{f"{ours}_rate": der[its] / der["total"] for ours, its in zip(KINDS, parts, strict=True)},
    }


@pytest.mark.slow
@pytest.mark.parametrize("skip_overlap", [False, True])
@pytest.mark.parametrize("collar_ms", [0, 250])
def test_random_turns_give_pyannotes_figures(tmp_path, collar_ms, skip_overlap):
    chance = random.Random(collar_ms + skip_overlap)
    pairs = [(random_turns(chance, "SP"), random_turns(chance, "PAR")) for _ in range(40)]
    options = {"collar_ms": collar_ms, "skip_overlap": skip_overlap}
    pairs = [pair for pair in pairs if has_one_best_map(pair, **options)]
    assert len(pairs) > 30
    for number, (left, right) in enumerate(pairs):
        files = {f"left/{number}.cha": turns(*left), f"right/{number}.cha": turns(*right)}
        write_files(tmp_path, files)
    run = pooled(
        *(tmp_path / name for name in ("left", "right", "out")),
        diarization=options | {"review_threshold_ms": 0},
    )
    aggregate, expected = run.report["aggregate"], by_pyannote(pairs, **options)
    assert {key: aggregate[key] for key in expected} == pytest.approx(expected, abs=1e-8)
    shown = Counter()
    for row in run.differences.itertuples():
        shown[row.kind] += row.end_ms - row.start_ms
    assert shown == {kind: aggregate[f"{kind}_ms"] for kind in KINDS}


@needs_shared
@pytest.mark.parametrize(
    ("files", "options", "expected"),
    [
        (("dscore/ref", "dscore/sys"), {}, {"der_rate": 0.263931, "jer_rate": 0.332171}),
        (("dscore/ref", "dscore/sys"), {"collar_ms": 250}, {"der_rate": 0.240114}),
        (
            ("dscore/ref", "dscore/sys"),
            {"collar_ms": 250, "skip_overlap": True},
            {"der_rate": 0.215329},
        ),
        (("meeteval/ref", "meeteval/hyp"), {}, {"der_rate": 0.54}),
    ],
)
def test_public_files_give_their_known_values(tmp_path, files, options, expected):
    sides = (SHARED / "formats" / f"{name}.rttm" for name in files)
    aggregate = pooled(*sides, tmp_path, diarization=options).report["aggregate"]
    assert {key: aggregate[key] for key in expected} == pytest.approx(expected, abs=1e-6)


@needs_shared
@pytest.mark.slow
def test_earnings_calls_give_pyannotes_figures(tmp_path):
    def read(file):
        lines = (line.split("\x15") for line in file.read_text("utf-8").splitlines())
        return [
            (text.partition(":")[0], *map(int, rest[0].split("_")))
            for text, *rest in lines
            if text.startswith("*") and rest
        ]

    for name in ("reference-rttm", "amazon"):
        source = SHARED / "corpora/earnings21" / name
        assert main(["convert", str(source), "--output", str(tmp_path / name)]) == 0
    sides = tmp_path / "reference-rttm", tmp_path / "amazon"
    pairs = [(read(file), read(sides[1] / file.name)) for file in sides[0].glob("*.cha")]
    aggregate = pooled(*sides, tmp_path / "out").report["aggregate"]
    expected = by_pyannote(pairs)
    assert len(pairs) == 11
    assert {key: aggregate[key] for key in expected} == pytest.approx(expected, abs=1e-8)


def test_roles_contrast_gates_and_the_timeline(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    left = turns(("CHI", 0, 4000), ("MOT", 5000, 9000)).replace(b"CHI Participant", b"CHI Child")
    for name, end in (("a.cha", 3000), ("b.cha", 2000)):
        sides = {
            "left": left,
            "near": turns(("0", 0, end), ("1", 5000, 9000)),
            "far": turns(("0", 0, 9000)),
        }
        write_files(tmp_path, {f"{side}/{name}": data for side, data in sides.items()})
    near, far = (
        chatcompare.compare_folders("left", side, f"out-{side}", "diarize").folder
        for side in ("near", "far")
    )
    by_role = chatcompare.load_run(near).report["aggregate"]["by_role"]
    assert {role: each["der_rate"] for role, each in by_role.items()} == {
        "Child": 3 / 8,
        "Participant": 0,
    }
    review = Path(near, "review", read_csv(Path(near, "pairs.csv"))[0]["pair_id"] + ".json")
    assert json.loads(review.read_bytes())["for_view"]["right"] == {"0": [0, 300], "1": [500, 400]}
    assert main(["contrast", near, far, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["figures"]["der_rate"]["change"] == 5 / 8 - 3 / 16
    command = ["compare-runs", "diarize", "--left=left", "--right=near", "--output=out-near"]
    assert [main([*command, f"--at-most=jer_rate={most}"]) for most in (0.2, 0.1)] == [0, 1]
    write_files(tmp_path, {"near/b.cha": chat("*0:\thello .")})
    assert main([*command, "--at-most=jer_rate=0.2"]) == 1
    assert "1 left file(s) are not in the figure: b.cha" in capsys.readouterr().err
