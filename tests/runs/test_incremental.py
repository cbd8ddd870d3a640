"""Only what changed is computed, through either driver, and the bytes never depend on how."""

import os
import shutil

import pytest
from support import (
    chat,
    chatcompare,
    contents,
    counts,
    plan,
    read_csv,
    read_json,
    snakemake,
    two_runs,
    write_files,
)

from chatcompare.compare.modes import MODES as REGISTRY

pytestmark = pytest.mark.slow

MODES = ("transcribe", "morphotag", "align")


@pytest.fixture(params=["command line", "snakemake"])
def computed(request):
    """Run a folder's plan in some modes; give how many pairs each computed."""

    def computed(folder, *modes, exit_code=0):
        if request.param == "snakemake":
            runs = [snakemake(folder, "compare_runs", plan="plan.toml", modes=",".join(modes))]
        else:
            runs = [
                chatcompare("compare-runs", mode, "--plan", "plan.toml", cwd=folder)
                for mode in modes
            ]
        assert {done.returncode for done in runs} == {exit_code}, runs[0].stderr
        return [count for done in runs for count, _ in counts(done.stderr)]

    return computed


@pytest.fixture
def study(tmp_path):
    return write_files(two_runs(tmp_path / "study"), {"plan.toml": plan()})


def aggregate(folder):
    return read_json(folder / "out/latest/transcribe/report.json")["aggregate"]


def test_an_edit_or_a_new_file_computes_one_pair(study, computed):
    assert computed(study, "transcribe") == [3]
    (first,) = study.glob("out/runs/*")
    before = contents(first)
    assert computed(study, "transcribe") == [0]

    edited = study / "right/b.cha"
    status = edited.stat()
    edited.write_bytes(edited.read_bytes().replace(b"see", b"sea"))
    os.utime(edited, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert computed(study, "transcribe") == [1]
    assert aggregate(study)["wer_rate"] == 1 / 12

    write_files(study, {f"{side}/new.cha": chat("*CHI:\thello .") for side in ("left", "right")})
    assert computed(study, "transcribe") == [1]
    assert aggregate(study)["wer_rate"] == 1 / 13
    assert contents(first) == before


def test_a_touch_a_hold_out_or_a_move_computes_nothing(study, computed):
    computed(study, "transcribe")
    before = contents(study / "out/latest/transcribe")
    for path in study.rglob("*.cha"):
        path.touch()
    assert computed(study, "transcribe") == [0]
    moved = study.rename(study.with_name("moved"))
    assert computed(moved, "transcribe") == [0]
    assert contents(moved / "out/latest/transcribe") == before

    write_files(moved, {"plan.toml": plan('[[held_out]]\nleft = "b.cha"\nreason = "noisy"')})
    assert computed(moved, "transcribe") == [0]
    assert (aggregate(moved)["held_out"], aggregate(moved)["left_words"]) == (1, 8)
    rows = read_csv(moved / "out/latest/transcribe/summary.csv")
    assert [row["aggregate"] for row in rows[::2]] == ["included", "held_out", "included"]


def test_options_recompute_only_the_pairs_and_modes_that_they_bear_on(study, computed):
    assert computed(study, *MODES) == [3, 3, 3]
    own_map = '[[pairs]]\nleft = "a.cha"\nright = "a.cha"\nspeaker_map = { CHI = "CHI" }'
    write_files(study, {"plan.toml": plan(own_map, top='match = "path"')})
    assert computed(study, *MODES) == [1, 1, 1]
    write_files(study, {"plan.toml": plan(top='exclusion_tokens = ["oh"]')})
    assert computed(study, *MODES) == [3, 0, 0]
    assert aggregate(study)["excluded_left_tokens"] == 3


def test_an_unpairable_pair_exits_2_after_writing_everything_and_again(study, computed):
    write_files(study, {"right/b.cha": chat("*CHI:\tsee [ kite .")})
    assert computed(study, *MODES, exit_code=2) == [3, 3, 3]
    assert computed(study, *MODES, exit_code=2) == [0, 0, 0]
    for mode in MODES:
        folder = study / "out/latest" / mode
        report = read_json(folder / "report.json")
        reason = report["pairs"][1]["outcome"]["reason"]
        assert (reason["kind"], reason["side"], reason["diagnostics"][0]["line"]) == (
            "artifact_parse",
            "right",
            5,
        )
        assert (report["aggregate"]["included"], report["aggregate"]["unpairable"]) == (2, 1)
        (row,) = (
            row for row in read_csv(folder / "summary.csv") if row["left_artifact"] == "b.cha"
        )
        assert set(list(row.values())[3:]) <= {"", "included"}
        assert len(list(folder.glob("*/*.json"))) == 6


def test_every_driver_and_core_count_gives_the_same_bytes(tmp_path):
    two_runs(tmp_path / "one", [f"{number % 7}/{number}.cha" for number in range(400)])
    shutil.copytree(tmp_path / "one", tmp_path / "other")
    folders = {"left": "left", "right": "right", "modes": ",".join(MODES)}
    snakemake(tmp_path / "one", cores=1, output="s1", **folders)
    batched = snakemake(
        tmp_path / "other", cores=3, output="../one/s3", batch_seconds=0.2, **folders
    )
    assert batched.stderr.count("(Rule: compare)") > 1
    for mode in MODES:
        for jobs in (1, 3):
            flags = ("--left", "left", "--right", tmp_path / "other/right", "--output", f"c{jobs}")
            chatcompare("compare-runs", mode, *flags, "--jobs", jobs, cwd=tmp_path / "one")
        first, *others = (
            contents(tmp_path / "one" / out / "latest" / mode) for out in ("s1", "s3", "c1", "c3")
        )
        assert len(first) == 2 * 400 + len(REGISTRY[mode].result_files)
        assert others == [first] * 3


def test_recompute_ignores_the_cache(study):
    flags = ("compare-runs", "transcribe", "--plan", "plan.toml")
    chatcompare(*flags, cwd=study)
    before = contents(study / "out/runs")
    assert counts(chatcompare(*flags, "--recompute", cwd=study).stderr) == [(3, 0)]
    assert counts(snakemake(study, plan="plan.toml", recompute="false").stderr) == [(0, 3)]
    assert counts(snakemake(study, "--forceall", plan="plan.toml", recompute="false").stderr) == [
        (3, 0)
    ]
    for _ in range(2):
        assert counts(snakemake(study, plan="plan.toml", recompute="true").stderr) == [(3, 0)]
    assert contents(study / "out/runs") == before


def test_a_dry_run_lists_the_pairs_and_writes_nothing(study):
    flags = ("compare-runs", "transcribe", "--plan", "plan.toml")
    assert len(chatcompare(*flags, "--dry-run", cwd=study).stdout.splitlines()) == 3
    assert not (study / "out").exists()
    chatcompare(*flags, cwd=study)
    write_files(study, {"left/b.cha": chat()})
    before = contents(study / "out")
    assert chatcompare(*flags, "--dry-run", cwd=study).stdout == "b.cha\tb.cha\n"
    assert (
        "1 to compute, 2 to reuse\n  b.cha\tb.cha"
        in snakemake(study, "-n", plan="plan.toml").stderr
    )
    assert contents(study / "out") == before
