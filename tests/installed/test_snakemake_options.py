"""Snakemake's own options, on a workflow whose work folders are new each time."""

import re
import shutil

import pytest
from support import PROJECT, chatcompare, counts, snakemake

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
        ("--touch", "--touch leaves chatcompare's results as they are"),
    ],
)
def test_looking_leaves_nothing_behind(study, option, shown):
    done = snakemake(study, option, **RUNS)
    assert done.returncode == 0
    assert shown in done.stdout + done.stderr
    assert not (study / "out").exists()
    assert not list(study.glob(".snakemake/chatcompare/work/*/*"))


def test_lint_misses_only_conda(study):
    """Every job runs in the environment that runs Snakemake, so no rule names another."""
    lints = set(re.findall(r"^ +\* (.*)", snakemake(study, "--lint").stderr, re.MULTILINE))
    assert lints == {"Specify a conda environment or container for each rule.:"}


def test_a_jobs_refusal_is_the_only_error_and_comes_last(study):
    (study / "empty").mkdir()
    done = snakemake(study, **RUNS | {"right": "empty"})
    errors = re.findall(r"(?im)^.*(?:error|exception).*$", done.stderr)
    assert done.returncode == 2
    assert errors == done.stderr.splitlines()[-1:]
    assert errors[0].startswith("error: empty holds no file")


def test_a_script_in_the_users_folder_is_not_mistaken_for_a_library(study):
    (study / "snakemake.py").write_text("raise SystemExit('the wrong one')")
    done = chatcompare("workflow", "--list-target-rules", cwd=study)
    assert "compare_runs" in done.stdout
