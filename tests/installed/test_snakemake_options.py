"""Snakemake's own options, which see the real rules and files."""

import re
import shutil
from itertools import pairwise

import pytest
from support import PROJECT, chatcompare, contents, counts, snakemake, write_files

pytestmark = pytest.mark.slow

RUNS = {"left": "left", "right": "right", "output": "out"}


@pytest.fixture
def study(tmp_path):
    folder = tmp_path / "a {study} of <mine>"
    shutil.copytree(PROJECT / "config/examples/align", folder)
    return folder


def test_any_working_directory_serves_and_forceall_recomputes(study, tmp_path):
    assert counts(snakemake(tmp_path, "-d", study, **RUNS).stderr) == [(2, 0)]
    assert counts(snakemake(study, **RUNS).stderr) == [(0, 2)]
    assert counts(snakemake(study, "--forceall", **RUNS).stderr) == [(2, 0)]
    assert (study / "out/latest/transcribe/report.json").is_file()


@pytest.mark.parametrize(
    ("option", "shown"),
    [
        ("--dry-run", "2 to compute, 0 to reuse"),
        ("--dag", 'label = "aggregate"'),
        ("--list-rules", "compare_runs (Compare pairs of runs"),
        ("--touch", "publish_compare_runs"),
        ("--summary", "out/latest/transcribe/report.json\t-"),
    ],
)
def test_looking_leaves_nothing_behind(study, option, shown):
    done = snakemake(study, option, **RUNS)
    assert done.returncode == 0
    assert shown in done.stdout + done.stderr
    assert not contents(study / "out")


def test_lint_misses_only_conda(study):
    """Every job runs in the environment that runs Snakemake, so no rule names another."""
    lints = set(re.findall(r"^ +\* (.*)", snakemake(study, "--lint").stderr, re.MULTILINE))
    assert lints == {"Specify a conda environment or container for each rule.:"}


def test_a_jobs_refusal_comes_last(study):
    (study / "empty").mkdir()
    done = snakemake(study, **RUNS | {"right": "empty"})
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(
        "error: --config: right.artifacts: empty: no file has"
    )


REPORT = "out/latest/transcribe/report.json"


def test_a_result_is_a_target_and_the_tools_show_it(study):
    done = snakemake(study, REPORT, **RUNS)
    assert (done.returncode, counts(done.stderr)) == (0, [(2, 0)])

    header, *rows = snakemake(study, "--summary", **RUNS).stdout.strip().splitlines()
    assert header.startswith("output_file\t")
    assert {row.rpartition("\t")[2] for row in rows} == {"no update"}
    assert any(row.startswith(REPORT) and "\tpublish_compare_runs\t" in row for row in rows)
    graph = snakemake(study, "--rulegraph", **RUNS).stdout.strip()
    assert graph.startswith("digraph") and graph.endswith("}")
    assert set(re.findall(r'label = "(\w+)"', graph)) == {
        *("manifest", "plan", "compare", "aggregate", "publish_compare_runs", "compare_runs")
    }
    assert "Nothing to be done" in snakemake(study, "-n", **RUNS).stdout
    assert snakemake(study, "--report", "workflow.html", **RUNS).returncode == 0
    assert "out/latest/transcribe/report.html" in (study / "workflow.html").read_text()


def test_a_file_in_a_subfolder_is_a_fresh_target(tmp_path):
    shutil.copytree(PROJECT / "config/examples/utr", tmp_path / "debug")
    keys = {"input": "debug", "output": "out"}
    target = "out/latest/utr_alignment/reports/kite_utr_replay.json"
    assert counts(snakemake(tmp_path, target, **keys).stderr) == [(2, 0)]
    before = (tmp_path / target).read_bytes()
    assert "Nothing to be done" in snakemake(tmp_path, target, **keys).stderr

    other = target.replace("kite", "soup")
    assert snakemake(tmp_path, other, **keys).returncode == 0
    assert "Nothing to be done" in snakemake(tmp_path, target, other, **keys).stderr

    shutil.copy(tmp_path / "debug/soup_utr_tokens.json", tmp_path / "debug/kite_utr_tokens.json")
    done = snakemake(tmp_path, target, **keys)
    assert (counts(done.stderr), (tmp_path / target).read_bytes() != before) == ([(1, 1)], True)
    assert contents(tmp_path / "out/latest/utr_alignment") == contents(
        tmp_path / done.stdout.strip()
    )

    done = snakemake(tmp_path, target.replace("kite", "absent"), **keys)
    assert (done.returncode, "the latest run has no such file" in done.stderr) == (2, True)


def test_the_readme_shows_the_rule_graph(tmp_path):
    shutil.copytree(PROJECT / "config/examples/formats", tmp_path, dirs_exist_ok=True)
    entries = [f"{{left: reference, right: {side}}}" for side in ("whisper", "reference")]
    config = f"{{comparisons: [{', '.join(entries)}], contrasts: [{{}}]}}"
    assert snakemake(write_files(tmp_path, {"config/config.yaml": config})).returncode == 0
    graph = snakemake(tmp_path, "--rulegraph").stdout
    names = dict(re.findall(r'(\d+)\[label = "(\w+?)(?:_\d)?"', graph))
    real = {(names[one], names[other]) for one, other in re.findall(r"(\d+) -> (\d+)", graph)}
    drawing = (PROJECT / "README.md").read_text().partition("flowchart LR")[2].partition("```")[0]
    assert real == {edge for line in drawing.splitlines() for edge in pairwise(line.split()[::2])}


@pytest.mark.parametrize(("rule", "computed"), [("manifest", 0), ("aggregate", 2), ("compare", 2)])
def test_a_rule_can_be_forced(study, rule, computed):
    """`aggregate` alone repeats the counts of the plan that it joins."""
    snakemake(study, **RUNS)
    before = contents(study / "out/latest")
    done = snakemake(study, "-R", rule, **RUNS)
    assert f"(Rule: {rule})" in done.stderr
    assert (done.returncode, counts(done.stderr)) == (0, [(computed, 2 - computed)])
    assert contents(study / "out/latest") == before


def test_touch_cannot_pass_an_edit_off_as_compared(study):
    snakemake(study, **RUNS)
    write_files(study, {"left/song.cha": (study / "right/song.cha").read_bytes()})
    snakemake(study, "--touch", **RUNS)
    assert counts(snakemake(study, **RUNS).stderr) == [(1, 1)]


def test_a_script_in_the_users_folder_is_not_mistaken_for_a_library(study):
    (study / "snakemake.py").write_text("raise SystemExit('the wrong one')")
    done = chatcompare("workflow", "--list-target-rules", cwd=study)
    assert "compare_runs" in done.stdout
