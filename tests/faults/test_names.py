"""Odd names of files and folders are carried through as they are."""

import os

import pytest
from faults.study import Study, write_runs
from support import chatcompare, read_csv, read_json

from chatcompare import compare_folders

NOT_UTF8 = os.fsdecode(b"caf\xe9")
NAMES = [
    *(
        "two words",
        " edge ",
        "{x}",
        "{",
        "it's",
        '"q"',
        "a,b",
        "a\nb",
        "a\rb",
        "a\tb",
        "-n",
        "=1+1",
    ),
    *("é漢", "$HOME`id`", "[a]*?", "a\\b", "%s", "#", "<!--<script>", NOT_UTF8),
]


@pytest.mark.slow
def test_names_of_files(tmp_path, driver):
    names = [path for name in NAMES for path in (f"{name}.cha", f"{name}/a.cha")]
    study = Study(write_runs(tmp_path, names), driver)
    assert study.recovers() == len(names)
    shown = sorted(name.replace(NOT_UTF8, "caf\\xe9") for name in names)
    assert [p["left_artifact"] for p in read_json(study.latest / "report.json")["pairs"]] == shown
    cells = ["'" * name.startswith(("-", "=")) + name for name in shown]
    assert [row["left_artifact"] for row in read_csv(study.latest / "pairs.csv")] == cells
    assert {row["right_artifact"] for row in read_csv(study.latest / "summary.csv")} == set(cells)
    assert "<!--<script>" not in (study.latest / "report.html").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    "names",
    [("-l {x} it's", '=r "q", é漢', "-o {y} $HOME #1: [a]*"), ("a\nb", NOT_UTF8, f"o\n{NOT_UTF8}")],
    ids=["marks", "bytes"],
)
def test_names_of_roots_the_output_and_the_working_directory(tmp_path, driver, names):
    # Snakemake's own log cannot name a working directory that is not UTF-8.
    folder = "".join(names).replace(NOT_UTF8, "" if driver == "snakemake" else NOT_UTF8)
    study = Study(write_runs(tmp_path / folder), driver, names)
    (study.folder / "left").rename(study.left)
    (study.folder / "right").rename(study.right)
    study.recovers()
    assert chatcompare("prune", study.output, "--keep=0").returncode == 0
    assert not study.records()


def test_a_name_that_is_not_utf8_cannot_hide_another(tmp_path):
    study = Study(write_runs(tmp_path, [f"{NOT_UTF8}.cha", "caf\\xe9.cha"]))
    message = "error: left: two files are both written caf\\xe9.cha; rename one\n"
    assert study.run() == (2, message)


def test_a_pattern_fits_a_name_in_either_unicode_form(tmp_path):
    study = Study(write_runs(tmp_path, ["a.cha", "cafe\u0301.cha", "n\u00e9.cha"]))
    ignore = ["caf\u00e9.cha", "ne\u0301.cha"]
    assert compare_folders(study.left, study.right, study.output, ignore=ignore).computed == 1
