"""Spawned workers, and how many of them a job gets."""

import os
import subprocess
import sys

import pytest
from faults.study import published, write_runs
from support import write_files

from chatcompare.errors import InputError, MachineError
from chatcompare.pipeline import capacity
from chatcompare.pipeline.processes import in_processes

GIGABYTE = 1 << 30


@pytest.mark.slow
def test_every_input_is_done_once_by_this_process_or_a_fresh_one(monkeypatch):
    monkeypatch.setattr(sys, "is_the_parent", True, raising=False)  # A fork would inherit it.
    done = list(
        in_processes(lambda n: (n, os.getpid(), hasattr(sys, "is_the_parent")), range(50), 3)
    )
    assert sorted(number for number, _, _ in done) == list(range(50))
    assert {(pid == os.getpid(), inherited) for _, pid, inherited in done} == {
        (True, True),
        (False, False),
    }


@pytest.mark.slow
@pytest.mark.parametrize(("dies", "error"), [(False, InputError), (True, MachineError)])
def test_the_failure_of_a_worker_reaches_the_caller(dies, error):
    parent = os.getpid()

    def fail_elsewhere(_):
        if os.getpid() != parent:
            if dies:
                os._exit(9)
            raise InputError("a.cha changed")

    with pytest.raises(error, match="a worker was killed" if dies else "a.cha changed"):
        list(in_processes(fail_elsewhere, range(5), 2))


@pytest.mark.slow
def test_a_script_needs_no_main_guard_and_its_folder_may_hold_any_module(tmp_path):
    script = (
        "import chatcompare\nprint('once')\n"
        "for jobs in (1, 2):\n"
        "    chatcompare.compare_folders('left', 'right', f'out{jobs}', 'align', jobs=jobs)\n"
    )
    write_runs(tmp_path, padding=1_000_000)
    write_files(tmp_path, {"scripts/study.py": script, "random.py": "raise SystemExit(3)"})
    done = subprocess.run(
        [sys.executable, "scripts/study.py"], cwd=tmp_path, capture_output=True, check=False
    )
    assert (done.returncode, done.stdout.split(), done.stderr) == (0, [b"once"], b"")
    assert published(tmp_path / "out1") == published(tmp_path / "out2")


@pytest.mark.parametrize(
    ("asked", "seconds", "gigabytes_each", "expected"),
    [
        (None, 100, 1, 8),
        (3, 100, 1, 3),
        (500, 100, 1, 8),
        (500, 0.2, 1, 1),
        (500, 0.5, 1, 3),
        (500, 100, 5, 3),
        (500, 100, 20, 1),
    ],
)
def test_workers_are_capped(monkeypatch, asked, seconds, gigabytes_each, expected):
    monkeypatch.setattr(capacity, "usable_cores", lambda: 8)
    monkeypatch.setattr(capacity, "usable_memory", lambda: 16 * GIGABYTE)
    count = capacity.process_count(asked, seconds=seconds, bytes_each=gigabytes_each * GIGABYTE)
    assert count == expected


@pytest.mark.parametrize(
    "files",
    [
        {"own": "0::/job/step\n", "job/memory.max": "5000\n", "job/step/memory.max": "max\n"},
        {"own": "0::/host/container\n", "memory.max": "5000\n"},
        {"own": "3:cpu:/\n2:blkio,memory:/job\n", "memory/job/memory.limit_in_bytes": "5000\n"},
    ],
)
def test_the_limit_of_a_control_group_is_kept(tmp_path, monkeypatch, files):
    monkeypatch.setattr(capacity, "_CGROUPS", write_files(tmp_path, files))
    monkeypatch.setattr(capacity, "_OWN_CGROUPS", tmp_path / "own")
    assert capacity.usable_memory() == 5000


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")
@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_ulimit_is_kept(flag):
    code = "from chatcompare.pipeline.capacity import usable_memory; print(usable_memory())"
    shell = ["sh", "-c", f'ulimit {flag} 200000; exec "$0" -c "$1"', sys.executable, code]
    assert int(subprocess.check_output(shell)) == 200_000 * 1024
