"""Things that happen while a run is under way."""

import shutil

import pytest
from faults.study import (
    OPENING_AN_INPUT,
    PAIRS,
    REVEALING,
    STORING_A_RECORD,
    WRITING_THE_DRAFT,
    published,
)


@pytest.mark.parametrize(
    ("driver", "moment"),
    [
        *(("command", m) for m in (STORING_A_RECORD, WRITING_THE_DRAFT, REVEALING)),
        ("snakemake", WRITING_THE_DRAFT),
    ],
)
def test_a_second_run_overtakes_the_first(study, driver, moment):
    study.driver = driver
    expected = study.undisturbed()
    with study.held(moment) as first:
        code, text = study.run()
        assert code == 0, text
        assert published(study.output) == expected
    assert first.finish() == 0, first.text
    assert published(study.output) == expected
    assert not list(study.output.glob("cache/scratch/*"))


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
