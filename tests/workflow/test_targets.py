"""The workflow as cloned, and its config."""

import pytest
from support import PROJECT, contents, counts, read_csv, read_json, snakemake, two_runs, write_files

from chatcompare.compare.align.figures import TIMING_STATES
from chatcompare.compare.morphotag.figures import AXES


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    before = contents(PROJECT / "config")
    done = snakemake(folder, "all")
    assert done.returncode == 0, done.stderr
    assert contents(PROJECT / "config") == before
    return folder / "results"


def test_the_examples_show_every_kind_of_difference(results):
    def aggregate(mode):
        return read_json(results / mode / "latest" / mode / "report.json")["aggregate"]

    words, tags, times = map(aggregate, ("transcribe", "morphotag", "align"))
    assert all(
        words[key]
        for key in ("substitutions", "deletions", "insertions", "excluded_left_tokens", "held_out")
    )
    assert all(tags["axes"][axis]["differing"] for axis in AXES)
    states = {
        row["right_annotation_state"]
        for row in read_csv(results / "morphotag/latest/morphotag/summary.csv")
    }
    assert states >= {"absent", "misaligned", "morphology_only", "complete"}
    assert all(times["right_timing_states"][state] for state in TIMING_STATES)
    assert times["right_order_violations"] == 1


def test_the_other_targets_run_as_cloned(results):
    assert read_json(results / "manifests/reviewed.json")["identity"]["kind"] == "human"
    assert len(read_csv(results / "l2/latest/l2_morphotag/per-word.csv")) == 8
    for kind, outcome in (
        ("utr/latest/utr_alignment", "replayed"),
        ("utseg/latest/utseg_replay", "reproduced"),
    ):
        assert {row["outcome"] for row in read_csv(results / kind / "summary.csv")} == {outcome}
    assert {
        each["result"] for each in read_json(results / "fixtures/fixtures.json")["fixtures"]
    } == {"pass"}


def test_an_unchanged_rerun_starts_no_step_and_leaves_no_work_files(results):
    done = snakemake(results.parent, "compare_runs")
    assert counts(done.stderr) == [(0, 4), (0, 2), (0, 2)]
    assert "Rule: manifest" not in done.stderr
    assert not list(results.parent.glob(".snakemake/chatcompare/work/*/*"))


def test_failing_fixtures_exit_1(tmp_path):
    done = snakemake(
        tmp_path,
        "regression_fixtures",
        input=PROJECT / "config/examples/fixtures/root",
        output="out",
    )
    assert (done.returncode, "0 passed, 3 failed" in done.stderr) == (1, True)
    assert b"<failure" in (tmp_path / "out/junit.xml").read_bytes()


FOLDERS = {"left": "left", "right": "right", "output": "out"}


@pytest.mark.parametrize(
    ("target", "config", "message"),
    [
        (
            "compare_runs",
            FOLDERS | {"mode": "align"},
            "unknown key 'mode'; the nearest valid one is 'modes'",
        ),
        ("compare_runs", FOLDERS | {"modes": "transcribe,aline"}, "modes[1]: should be"),
        (
            "compare_runs",
            FOLDERS | {"recompute": "perhaps"},
            "recompute: should be a valid boolean",
        ),
        ("compare_runs", {"left": "left", "output": "out"}, "both left and right"),
        ("compare_runs", FOLDERS | {"right": "rite"}, "rite does not exist"),
        ("compare_runs", {"plan": "wrong.toml"}, "wrong.toml: unknown key 'outptu'"),
        ("l2_morphotag", FOLDERS, "l2_morphotag has nothing to do"),
    ],
)
def test_a_wrong_config_exits_2_before_writing(tmp_path, target, config, message):
    write_files(two_runs(tmp_path), {"wrong.toml": 'outptu = "out"'})
    done = snakemake(tmp_path, target, **config)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "out").exists() and not (tmp_path / "results").exists()


def test_two_folders_need_no_output(tmp_path):
    snakemake(two_runs(tmp_path), left="left", right="right")
    assert (
        read_json(tmp_path / "results/latest/transcribe/report.json")["aggregate"]["included"] == 3
    )


def test_folder_names_that_look_like_numbers_stay_names(tmp_path):
    two_runs(tmp_path)
    (tmp_path / "left").rename(tmp_path / "007")
    (tmp_path / "right").rename(tmp_path / "2026_01")
    assert counts(snakemake(tmp_path, left="007", right="2026_01", output="1.10").stderr) == [
        (3, 0)
    ]
    assert (tmp_path / "1.10/latest/transcribe/report.json").exists()


OWN_CONFIG = """
manifests:
  - {artifacts: left, output: left.json, run_id: one, source_id: tapes,
     identity: {kind: human, protocol: review, cohort: first}}
comparisons:
  - {plan: plan.toml, modes: [align]}
"""
PINNING_PLAN = """
schema_version = 1
output = "out"
left = { artifacts = "left", manifest = "left.json" }
right = { artifacts = "right" }
"""


def test_a_config_in_the_working_directory_authors_and_pins_manifests(tmp_path):
    write_files(two_runs(tmp_path), {"config/config.yaml": OWN_CONFIG, "plan.toml": PINNING_PLAN})
    assert snakemake(tmp_path, "manifests").returncode == 0
    manifest = (tmp_path / "left.json").read_bytes()
    assert snakemake(tmp_path, "compare_runs").returncode == 0
    assert read_json(tmp_path / "out/latest/align/report.json")["aggregate"]["start_bias_ms"] == 30

    write_files(tmp_path, {"left/notes.txt": "new"})
    for target, message in (
        ("compare_runs", "added: notes.txt"),
        ("manifests", "never overwritten"),
    ):
        done = snakemake(tmp_path, target)
        assert (done.returncode, message in done.stderr) == (2, True)
    assert (tmp_path / "left.json").read_bytes() == manifest
