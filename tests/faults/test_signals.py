"""Kills and interruptions. The same plain command then gives the bytes of an undisturbed run."""

import os
import random
import shutil
import signal
from itertools import count

import pytest
from faults.study import (
    PAIRS,
    REVEALING,
    SHOWING_AS_LATEST,
    STARTING_A_WORKER,
    STORING_A_RECORD,
    WRITING_THE_DRAFT,
    Study,
    killed_before_change,
    published,
    write_runs,
)
from support import contents

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("start", ["cold", "one pair edited"])
def test_a_kill_before_each_change_to_the_disk(tmp_path, start):
    study = Study(write_runs(tmp_path, ["a.cha", "b.cha"]))
    before = tmp_path / "before"
    before.mkdir()
    if start != "cold":
        study.compare(before)
        (study.left / "a.cha").write_bytes((study.right / "a.cha").read_bytes())

    def reset():
        shutil.rmtree(study.output, ignore_errors=True)
        shutil.copytree(before, study.output, symlinks=True)

    reset()
    study.compare()
    expected = published(study.output)
    whole = {folder.name: contents(folder) for folder in study.output.glob("runs/*")}
    for nth in count(1):
        reset()
        if not killed_before_change(nth, study.compare):
            break
        for folder in study.output.glob("runs/*"):
            assert contents(folder) == whole[folder.name], nth
        assert not study.latest.exists() or contents(study.latest) in whole.values(), nth
        study.compare()
        assert published(study.output) == expected, nth
        assert not os.listdir(study.output / "cache" / "scratch"), nth
    assert nth > 30


@pytest.mark.parametrize("kill", [os.kill, os.killpg], ids=["parent", "group"])
def test_kills_at_random_moments(large_study, kill):
    study, chance = large_study, random.Random(f"{large_study.driver} {kill.__name__}")
    # Each run goes on from what the last one left.
    with study.held(STORING_A_RECORD, chance.randint(3, PAIRS)) as running:
        kill(running.pid, signal.SIGKILL)
        assert running.finish() == -signal.SIGKILL
    assert 0 < len(study.records()) < PAIRS
    late = [(WRITING_THE_DRAFT, chance.randint(1, PAIRS)), (REVEALING, 1), (SHOWING_AS_LATEST, 1)]
    with study.held(*chance.choice(late)) as running:
        kill(running.pid, signal.SIGKILL)
        assert running.finish() == -signal.SIGKILL
    assert not study.latest.exists()
    assert study.recovers() == 0


def test_ctrl_c_does_not_wait_for_a_busy_worker(large_study):
    with large_study.held(STORING_A_RECORD, in_a_worker=True) as running:
        os.killpg(running.pid, signal.SIGINT)
        code = running.finish()
    assert code != 0
    if large_study.driver == "command":
        assert (code, running.text) == (130, INTERRUPTED)
    finished = len(large_study.records())
    assert finished < PAIRS
    assert large_study.recovers() == PAIRS - finished


INTERRUPTED = "interrupted; finished work is kept for the next run\n"


@pytest.mark.parametrize(
    "moment", [STARTING_A_WORKER, WRITING_THE_DRAFT], ids=["start", "publishing"]
)
def test_ctrl_c_leaves_nothing_half_made(tmp_path, moment):
    study = Study(write_runs(tmp_path, padding=1_000_000))
    with study.held(moment, in_a_worker=moment == STARTING_A_WORKER) as running:
        os.killpg(running.pid, signal.SIGINT)
    assert (running.finish(), running.text) == (130, INTERRUPTED)
    assert not [*study.output.glob("runs/*"), *study.output.glob("cache/scratch/*")]
    study.recovers()


def test_a_killed_worker_exits_6_and_is_not_remembered(large_study):
    with large_study.held(STORING_A_RECORD, in_a_worker=True) as running:
        os.kill(running.held_pid, signal.SIGKILL)
        assert running.finish() == 6
    assert "run the same command again" in running.text
    finished = len(large_study.records())
    assert finished < PAIRS
    assert large_study.recovers() == PAIRS - finished
