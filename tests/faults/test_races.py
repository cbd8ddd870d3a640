"""Things that happen while a run is under way."""

import shutil

import pytest
from faults.study import (
    OPENING_AN_INPUT,
    PAIRS,
    REVEALING,
    STORING_A_RECORD,
    WRITING_THE_DRAFT,
    Running,
    Study,
    published,
    wait_until,
)
from support import plan, write_files

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("moment", [STORING_A_RECORD, WRITING_THE_DRAFT, REVEALING])
def test_a_second_run_overtakes_the_first(study, moment):
    expected = study.undisturbed()
    with study.held(moment) as first:
        code, text = study.run()
        assert code == 0, text
        assert published(study.output) == expected
    assert first.finish() == 0, first.text
    assert published(study.output) == expected
    assert not list(study.output.glob("cache/scratch/*"))


def test_a_second_workflow_waits_for_the_first(study):
    study.driver = "snakemake"
    with study.held(WRITING_THE_DRAFT) as first:
        second = Running(study.command, cwd=study.folder)
        wait_until(lambda: "waiting for another run" in second.text, "it waits")
    assert (first.finish(), second.finish()) == (0, 0), second.text
    assert f"0 computed, {PAIRS} reused" in second.text
    assert published(study.output) == study.undisturbed()


@pytest.mark.parametrize("change", ["edited", "folder swapped"])
def test_a_change_during_hashing_that_is_undone_leaves_no_stale_result(study, change):
    study.driver = "snakemake"
    path, aside = study.left / "3.cha", study.folder / "aside"
    original = path.read_bytes()
    with study.held(OPENING_AN_INPUT.replace(r"[^']*", "left/3")) as running:
        if change == "folder swapped":
            shutil.copytree(study.left.rename(aside), study.left)
        shutil.copyfile(study.right / "3.cha", path)
    assert running.finish() == 0
    if change == "edited":
        path.write_bytes(original)
    else:
        shutil.rmtree(study.left)
        aside.rename(study.left)
    code, text = study.run()
    assert (code, f"1 computed, {PAIRS - 1} reused" in text) == (0, True)
    assert study.undisturbed().items() <= published(study.output).items()


def test_a_plan_that_changes_between_jobs_is_refused(study):
    write_files(study.folder, {"plan.toml": plan()})
    command = [*Study(study.folder, "snakemake").command[:-4], "plan=plan.toml"]
    with study.held(r"^os\.rename .*/plan\.json'", command=command) as running:
        write_files(study.folder, {"plan.toml": plan(top='exclusion_tokens = ["see"]')})
    assert running.finish() == 2
    assert "error: plan.toml changed during the run" in running.text
    assert not study.records()


def test_two_comparisons_at_once(study):
    with study.held(WRITING_THE_DRAFT) as first:
        study.compare(mode="transcribe")
    assert first.finish() == 0
    for mode in ("align", "transcribe"):
        study.compare(study.folder / "in turn", mode)
    assert published(study.output) == published(study.folder / "in turn")


@pytest.mark.parametrize(
    ("driver", "change"), [("command", "edit"), ("command", "delete"), ("snakemake", "edit")]
)
def test_an_input_that_changes_after_it_was_hashed_is_refused(large_study, change):
    path = large_study.left / "3.cha"
    original = path.read_bytes()
    with large_study.held(OPENING_AN_INPUT.replace(r"[^']*", "left/3"), 2) as running:
        path.write_bytes(original.replace(b"0_90", b"1_90"))
        if change == "delete":
            path.unlink()
    assert running.finish() == 2
    assert "error: left/3.cha changed during the run" in running.text
    assert not large_study.latest.exists()
    # With the old bytes back, a result that was stored under their hash would be reported.
    path.write_bytes(original)
    assert large_study.recovers() >= 1


def test_an_input_edited_once_it_was_compared_is_seen_by_the_next_run(study, driver):
    study.driver = driver
    before = study.undisturbed()
    with study.held(REVEALING) as running:
        shutil.copyfile(study.right / "3.cha", study.left / "3.cha")
    assert running.finish() == 0
    assert published(study.output) == before
    code, text = study.run()
    assert (code, f"1 computed, {PAIRS - 1} reused" in text) == (0, True)
    assert study.undisturbed().items() <= published(study.output).items()


def test_records_that_vanish_before_they_are_joined_are_computed_again(study):
    with study.held(r"^os\.rename .*/manifests/") as running:
        assert len(study.records()) == PAIRS
        shutil.rmtree(study.output / "cache" / "records")
    assert running.finish() == 0
    assert published(study.output) == study.undisturbed()
