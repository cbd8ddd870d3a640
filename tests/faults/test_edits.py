"""What a user writes into an output is never lost, and the output needs no links or locks."""

import errno
import os
import shutil
import time
from pathlib import Path

import pytest
from faults.study import PAIRS, published
from support import PROJECT, contents

from chatcompare import MachineError, evaluate_l2, load_run
from chatcompare.cli import main

NOTES = b"my notes\n"


def in_place(path):
    with open(path, "ab") as file:
        file.write(NOTES)


def as_excel_saves(path):
    path.with_name("saving").write_bytes(path.read_bytes() + NOTES)
    path.with_name("saving").replace(path)


def change_a_pair(study, name="0.cha"):
    shutil.copyfile(study.right / name, study.left / name)


def refuse(number):
    def refused(*arguments, **options):
        raise OSError(number, os.strerror(number))

    return refused


@pytest.fixture(params=["links", "no links or locks"])
def file_system(request, monkeypatch):
    if request.param != "links":
        monkeypatch.setattr(os, "link", refuse(errno.EPERM))
        monkeypatch.setattr(os, "symlink", refuse(errno.EPERM))
        monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse(errno.ENOLCK))


@pytest.mark.slow
@pytest.mark.parametrize("save", [in_place, as_excel_saves])
@pytest.mark.parametrize("then", ["nothing", "a pair changes", "the cache is deleted"])
def test_an_edited_table_is_kept_and_told(study, file_system, save, then):
    study.compare()
    change_a_pair(study)
    study.compare()
    runs = contents(study.output / "runs")
    save(study.latest / "pairs.csv")
    edited = (study.latest / "pairs.csv").read_bytes()
    assert contents(study.output / "runs") == runs
    if then == "a pair changes":
        change_a_pair(study, "1.cha")
    elif then == "the cache is deleted":
        shutil.rmtree(study.output / "cache")

    said = study.compare().describe()
    (kept,) = study.output.glob("kept/*/pairs.csv")
    assert kept.read_bytes() == edited
    assert f"that version is now {kept}" in said
    assert contents(study.latest) == contents(study.latest_run())
    assert "kept" not in study.compare().describe().replace(str(study.output), "")


@pytest.mark.slow
@pytest.mark.parametrize("then", ["nothing", "a pair changes"])
def test_the_workflow_keeps_an_edit_before_snakemake_deletes_the_file(study, then):
    study.driver = "snakemake"
    study.recovers()
    as_excel_saves(study.latest / "pairs.csv")
    edited = (study.latest / "pairs.csv").read_bytes()
    if then != "nothing":
        change_a_pair(study)
    code, text = study.run()
    assert (code, text.count("pairs.csv was edited")) == (0, 1)
    assert study.take_kept() == [edited]
    assert contents(study.latest) == contents(study.latest_run())


def test_a_second_edit_does_not_overwrite_the_first(study):
    study.compare()
    for text in (b"first", b"second"):
        (study.latest / "pairs.csv").write_bytes(text)
        study.compare()
    assert study.take_kept() == [b"first", b"second"]


def test_an_edit_in_one_run_folder_changes_no_other(study):
    old = Path(study.compare().folder)
    before = contents(old)
    change_a_pair(study)
    new = Path(study.compare().folder)
    for path in (*new.rglob("*.*"), *study.latest.rglob("*.*")):
        in_place(path)
    assert contents(old) == before


def test_added_files_stay_until_another_run_is_the_latest(study):
    study.compare()
    (study.latest / "notes.txt").write_bytes(NOTES)
    (study.latest / ".DS_Store").write_bytes(b"Finder's")
    study.compare()
    assert (study.latest / "notes.txt").read_bytes() == NOTES
    change_a_pair(study)
    study.compare()
    assert study.take_kept() == [NOTES]
    assert contents(study.latest) == contents(study.latest_run())


def test_deleted_run_folders_are_not_taken_for_edits(study):
    study.compare()
    shutil.rmtree(study.output / "runs")
    change_a_pair(study)
    study.compare()
    assert study.take_kept() == []


def test_prune_keeps_an_edit_in_latest(study, file_system, capsys):
    study.compare()
    (study.latest / "pairs.csv").write_bytes(NOTES)
    assert main(["prune", str(study.output), "--keep=0"]) == 0
    assert "pairs.csv was edited" in capsys.readouterr().out
    assert (study.take_kept(), study.latest.exists(), study.records()) == ([NOTES], False, [])


def test_a_loaded_run_is_not_changed_by_the_next(study, file_system):
    first = study.compare().folder
    loaded = load_run(study.latest)
    change_a_pair(study)
    study.compare()
    assert loaded.report["comparison_id"] == Path(first).name != study.latest_run().name


def test_an_edited_l2_report_is_kept(tmp_path):
    evaluate_l2(PROJECT / "config/examples/l2/tagged", tmp_path)
    sound = (tmp_path / "flagged.csv").read_bytes()
    in_place(tmp_path / "flagged.csv")
    said = evaluate_l2(PROJECT / "config/examples/l2/tagged", tmp_path).describe()
    assert list(contents(tmp_path / "kept").values()) == [sound + NOTES]
    assert "flagged.csv was edited" in said
    assert (tmp_path / "flagged.csv").read_bytes() == sound


def test_any_file_system_gives_the_same_output(study, file_system):
    assert study.compare().computed == PAIRS
    assert study.compare().computed == 0
    assert published(study.output) == study.undisturbed()
    assert not list(study.output.glob("cache/scratch/*"))


def test_a_table_that_is_open_in_excel_is_named_and_nothing_is_lost(study, monkeypatch):
    """Windows renames neither an open file nor a folder that holds one."""
    study.compare()
    before, held, replace = contents(study.latest), study.latest / "pairs.csv", os.replace

    def unless_held(*paths):
        if any(held.is_relative_to(path) for path in paths):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", unless_held)
        patch.setattr(time, "sleep", lambda seconds: None)
        assert study.compare().exit_code == 0
        change_a_pair(study)
        with pytest.raises(MachineError, match=r"latest/align: .*Excel has it open, close it"):
            study.compare()
    assert contents(study.latest) == before
    assert study.compare().computed == 0
    assert contents(study.latest) == contents(study.latest_run()) != before


def test_another_hosts_scratch_is_left_until_it_is_old(study):
    """Its lock may be invisible from here."""
    theirs = study.output / "cache/scratch/0a1b2c3d-0123456789abcdef"
    theirs.mkdir(parents=True)
    (theirs / "lock").touch()
    study.compare()
    assert main(["prune", str(study.output), "--keep=0"]) == 0
    assert theirs.exists()
    os.utime(theirs, (0, 0))
    study.compare()
    assert not theirs.exists()
