import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from faults.study import (
    PAIRS,
    STORING_A_RECORD,
    WRITING_THE_DRAFT,
    Running,
    killed_before_change,
    published,
)
from support import chatcompare, contents, write_files

from chatcompare import evaluate_l2
from chatcompare.cli import main

DAY_SECONDS = 24 * 60 * 60


@pytest.fixture
def prune(study, capsys):
    def prune(keep, *flags):
        assert main(["prune", str(study.output), f"--keep={keep}", *flags]) == 0
        return capsys.readouterr().out

    return prune


@pytest.fixture
def history(study):
    """Three run folders, the oldest first. Each of the later two has one pair changed."""
    folders = [Path(study.compare().folder)]
    for name in ("0.cha", "1.cha"):
        shutil.copyfile(study.right / name, study.left / name)
        folders.append(Path(study.compare().folder))
    for days, folder in zip((3, 2, 1), folders, strict=True):
        age(study.output / "cache" / "seals" / folder.name, days)
    return folders


def age(path, days):
    then = path.stat().st_mtime - days * DAY_SECONDS
    os.utime(path, (then, then))


def disk_used(folder):
    return sum(
        {p.stat().st_ino: p.stat().st_size for p in folder.rglob("*") if p.is_file()}.values()
    )


def test_it_says_what_it_removes_and_keeps_all_that_the_rest_need(study, history, prune):
    other_mode = Path(study.compare(mode="transcribe").folder)
    kept = {folder: contents(folder) for folder in (*history[1:], other_mode)}
    before, size = contents(study.output), disk_used(study.output)
    forecast = prune(2, "--dry-run")
    assert contents(study.output) == before

    said = prune(2)
    assert said == forecast.replace("would remove", "removing")
    assert said == (
        f"removing {history[0]} (align)\nremoving 1 run folder(s) and 1 cache record(s), "
        f"{(size - disk_used(study.output)) / 2**20:.1f} MB\n"
    )
    assert {folder: contents(folder) for folder in study.output.glob("runs/*")} == kept
    assert len(study.records()) == 2 * PAIRS + 1
    assert study.compare().computed == study.compare(mode="transcribe").computed == 0
    assert prune(2) == "removing 0 run folder(s) and 0 cache record(s), 0.0 MB\n"


def test_keeping_none_frees_everything_but_the_manifests(study, history, prune):
    evaluate_l2(study.left, study.output)
    prune(0)
    left = [name for name, data in contents(study.output).items() if data and "/" in name]
    assert {Path(name).parent.name for name in left} == {"manifests"}
    assert not study.latest.exists()
    assert (study.output / "summary.md").exists()
    assert study.compare().computed == PAIRS


def test_the_latest_run_stays_whatever_the_times_say(study, history, prune):
    age(study.output / "cache" / "seals" / history[2].name, 9)
    prune(1)
    assert list(study.output.glob("runs/*")) == [history[2]] == [study.latest_run()]


def test_no_file_of_the_users_is_lost(study, history, prune):
    old, kept = history[0], study.output / "kept" / history[0].name
    mine = {"notes.txt": b"added", "pairs/deep/x": b"added too", "summary.csv": b"edited"}
    elsewhere = {"runs/own/a": b"1", "cache/records/b": b"2", f"kept/{old.name}/notes.txt": b"3"}
    write_files(old, mine)
    write_files(study.output, elsewhere)
    (old / "inputs").symlink_to(study.left)
    moved = history[1].rename(study.folder / "archive")
    history[1].symlink_to(moved)
    archived = contents(moved)

    said = prune(0)
    assert f"  moving 4 file(s) that were added or edited to {kept}-2\n" in said
    assert f"keeping {study.output}/runs/own: the cache has no record of it\n" in said
    assert not old.exists()
    assert contents(f"{kept}-2") == mine
    assert Path(f"{kept}-2/inputs").resolve() == study.left
    assert elsewhere.items() <= contents(study.output).items()
    assert contents(history[1]) == archived


def test_what_a_killed_run_left_is_freed_in_time(study, prune):
    with study.held(STORING_A_RECORD, 3) as running:
        running.end()
    left = [*study.output.glob("cache/records/*"), *study.output.glob("cache/leases/*")]
    assert len(left) == 4  # Two records, one half made, and the reservation.
    prune(0)
    assert all(path.exists() for path in left)
    for path in left:
        age(path, 15)
    prune(0)
    assert not any(path.exists() for path in left)


@pytest.mark.slow
def test_a_kill_before_each_change_loses_nothing(study, history, prune):
    (history[0] / "notes.txt").write_text("mine")
    before = shutil.copytree(study.output, study.folder / "before", symlinks=True)
    prune(1)
    expected = published(study.output), study.records()
    for nth in count(1):
        shutil.rmtree(study.output)
        shutil.copytree(before, study.output, symlinks=True)
        if not killed_before_change(nth, lambda: prune(1)):
            break
        for folder in study.output.glob("runs/*"):
            whole = contents(before / "runs" / folder.name)
            assert whole.keys() - contents(folder).keys() <= {"notes.txt"}, nth
        prune(1)
        assert (published(study.output), study.records()) == expected, nth
        assert not list(study.output.glob("cache/scratch/*")), nth
    assert nth > 30


@pytest.mark.slow
def test_a_job_that_is_computing_keeps_its_records(study, history, prune, driver):
    study.driver = driver
    shutil.copyfile(study.right / "2.cha", study.left / "2.cha")
    with study.held(STORING_A_RECORD) as running:
        assert "removing 3 run folder(s) and 3 cache record(s)" in prune(0)
    assert running.finish() == 0
    assert f"1 computed, {PAIRS - 1} reused" in running.text
    assert study.undisturbed().items() <= published(study.output).items()


PRUNE = [sys.executable, "-m", "chatcompare", "prune", "out"]


@pytest.mark.slow
def test_a_job_that_is_writing_its_run_folder_is_left_alone(study, history, prune):
    shutil.copyfile(study.right / "2.cha", study.left / "2.cha")
    with study.held(WRITING_THE_DRAFT) as running:
        assert "removing 3 run folder(s)" in prune(0)
    assert running.finish() == 0
    assert published(study.output).items() >= study.undisturbed().items()
    assert list(study.output.glob("runs/*")) == [study.latest_run()]


@pytest.mark.slow
def test_a_job_that_wants_a_doomed_folder_waits_and_makes_it_again(study):
    study.compare()
    with study.held(r"^os\.rename .*/runs/", command=[*PRUNE, "--keep=0"]) as pruning:
        running = Running(study.command, cwd=study.folder)
        with pytest.raises(subprocess.TimeoutExpired):
            running.process.wait(2)
    assert running.finish() == pruning.finish() == 0
    assert published(study.output) == study.undisturbed()


def test_an_output_whose_cache_was_deleted_is_still_one(study, history, prune):
    shutil.rmtree(study.output / "cache")
    assert f"keeping {history[0]}: the cache has no record of it" in prune(1)
    assert all(folder.is_dir() for folder in history)


def test_a_folder_that_is_no_output_is_refused(study):
    before = contents(study.folder)
    done = chatcompare("prune", "left", "--keep=0", cwd=study.folder)
    assert done.returncode == 2
    assert done.stderr == "error: left is not an output folder: it has no run folder or cache\n"
    assert contents(study.folder) == before
