"""The workflow as cloned, and its config."""

import jsonschema
import pytest
import yaml
from support import (
    PROJECT,
    chatcompare,
    contents,
    counts,
    read_csv,
    read_json,
    snakemake,
    two_runs,
    write_files,
)

from chatcompare.compare.align.figures import TIMING_STATES
from chatcompare.compare.morphotag.figures import AXES
from chatcompare.pipeline.workflow.config_schema import json_schema

pytestmark = pytest.mark.slow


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
    assert all(
        aggregate("diarize")[f"{kind}_ms"] for kind in ("missed", "false_alarm", "confusion")
    )
    assert (aggregate("coding")["word_code_agreement_rate"], aggregate("coding")["spa_items"]) == (
        0.75,
        21,
    )
    child = aggregate("measures")["by_role"]["Target_Child"]
    quoted_in_the_guide = {"mean_difference": 0.35, "lower_limit": -0.45, "icc": 0.98}
    assert {
        key: round(child[f"mlu_{key}"], 2) for key in quoted_in_the_guide
    } == quoted_in_the_guide


def test_the_recogniser_example_is_charged_only_its_three_errors(results):
    pooled = read_json(results / "recogniser/latest/transcribe/report.json")["aggregate"]
    assert (pooled["headline"][0], pooled["speaker_blind_wer_numerator"]) == (
        "speaker_blind_wer",
        3,
    )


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


def test_an_unchanged_rerun_starts_no_job(results):
    done = snakemake(results.parent, "compare_runs")
    assert counts(done.stderr) == [(0, 2), (0, 4), (0, 2), (0, 2), (0, 2), (0, 3), (0, 6)]
    assert "Nothing to be done" in done.stderr
    assert len(done.stdout.splitlines()) == 7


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
        ("compare_runs", FOLDERS | {"collar_ms": "5"}, "it belongs in the table diarization"),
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
        ("compare_runs", {"output": "out"}, "'output', but nothing to work on; add left=DIR"),
        ("compare_runs", FOLDERS | {"strict": "true"}, "compare_runs does not take 'strict'"),
        ("compare_runs", FOLDERS | {"name": "../up"}, "'../up' cannot name a folder"),
        ("out/latest/transcribe/report.json", {"plan": "wrong.toml"}, "unknown key 'outptu'"),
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


def test_a_plan_waits_for_the_rule_that_writes_its_manifest(tmp_path):
    write_files(two_runs(tmp_path), {"config/config.yaml": OWN_CONFIG, "plan.toml": PINNING_PLAN})
    done = snakemake(tmp_path, "all")
    assert (done.returncode, counts(done.stderr)) == (0, [(3, 0)]), done.stderr
    assert "Nothing to be done" in snakemake(tmp_path, "all").stderr
    manifest = (tmp_path / "left.json").read_bytes()
    (tmp_path / "left.json").unlink()
    assert snakemake(tmp_path, "left.json").returncode == 0
    snakemake(tmp_path, "all", "--delete-all-output")
    assert (tmp_path / "left.json").read_bytes() == manifest


def test_a_missing_after_file_that_no_rule_makes_leaves_no_stale_result(tmp_path):
    write_files(two_runs(tmp_path), {"ready": ""})
    assert counts(snakemake(tmp_path, **FOLDERS, after="ready").stderr) == [(3, 0)]
    (tmp_path / "ready").unlink()
    write_files(tmp_path, {"left/a.cha": (tmp_path / "left/b.cha").read_bytes()})
    done = snakemake(tmp_path, **FOLDERS, after="ready")
    assert (done.returncode, "Missing input files" in done.stderr) == (1, True), done.stderr
    write_files(tmp_path, {"ready": ""})
    assert counts(snakemake(tmp_path, **FOLDERS, after="ready").stderr) == [(1, 2)]


def test_a_top_level_key_that_no_section_uses_is_refused(tmp_path):
    config = "strict: true\ncomparisons: [{left: left, right: right, output: out}]"
    write_files(two_runs(tmp_path), {"config/config.yaml": config})
    done = snakemake(tmp_path, "all")
    assert (done.returncode, "does not take 'strict'" in done.stderr) == (2, True)


SHARED_OUTPUT = """
comparisons:
  - {left: left, right: right, output: out, modes: align}
  - {left: right, right: left, output: ./out, modes: align, name: backwards}
"""


def test_entries_that_share_an_output_each_have_a_latest_folder(tmp_path):
    write_files(two_runs(tmp_path), {"config/config.yaml": SHARED_OUTPUT})

    def biases():
        names = ("left-vs-right/align", "backwards/align", "align")
        reports = (read_json(tmp_path / "out/latest" / name / "report.json") for name in names)
        return [round(report["aggregate"]["start_bias_ms"]) for report in reports]

    assert snakemake(tmp_path).returncode == 0
    assert biases() == [30, -30, -30]
    assert "Nothing to be done" in snakemake(tmp_path).stderr
    (tmp_path / "out/latest/left-vs-right/align/pairs.csv").unlink()
    assert counts(snakemake(tmp_path).stderr) == [(0, 3), (0, 3)]
    assert chatcompare("prune", tmp_path / "out", "--keep=1").returncode == 0
    assert (biases(), len(list(tmp_path.glob("out/runs/*")))) == ([30, -30, -30], 2)

    twice = SHARED_OUTPUT.replace("align}", "align, name: Backwards}")
    done = snakemake(write_files(tmp_path, {"config/config.yaml": twice}))
    assert (done.returncode, "give each its own name" in done.stderr) == (2, True)


def test_the_shipped_schema_is_the_models_and_admits_the_examples():
    """Remake it with `python -m chatcompare.pipeline.workflow.config_schema`."""
    schema = read_json(PROJECT / "workflow/schemas/config.schema.json")
    assert schema == json_schema()
    examples = yaml.safe_load((PROJECT / "config/config.yaml").read_text())
    jsonschema.validate(examples | {"after": "one.txt", "modes": "align"}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"comparisons": [{"lfet": "a"}]}, schema)


def test_an_entry_takes_the_keys_of_a_plan(tmp_path):
    keys = {"exclusion_tokens": "[oh]", "transcription": "{words: spoken}", "left_run_id": "007"}
    assert snakemake(two_runs(tmp_path), **FOLDERS, **keys).returncode == 0
    report = read_json(tmp_path / "out/latest/transcribe/report.json")
    assert report["aggregate"]["excluded_left_tokens"] == 3
    assert (report["options"]["words"], report["manifests"][0]["run_id"]) == ("spoken", "007")
    nested = {"alignment": "{review_threshold_ms: 50}", "at_most": "{start_bias_ms: 29.5}"}
    for _ in range(2):  # The gate fails again though nothing has changed.
        assert snakemake(tmp_path, **FOLDERS, **nested, modes="align").returncode == 1
    assert (
        read_json(tmp_path / "out/latest/align/report.json")["options"]["review_threshold_ms"] == 50
    )
    done = snakemake(tmp_path, plan="plan.toml", match="name")
    assert (done.returncode, "match does not go with plan" in done.stderr) == (2, True)
