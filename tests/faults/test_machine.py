"""A full disk, and files that may not be written or read."""

import os
import re
import shutil
import subprocess

import pytest
from faults.study import PAIRS, Study, published, write_runs
from support import read_json

pytestmark = pytest.mark.slow

# Root obeys permissions only once it has given up its capabilities.
AS_A_USER = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") if os.geteuid() == 0 else ()
IN_PRIVATE = ("unshare", "--map-root-user", "--mount")


def works(*command):
    return bool(shutil.which(command[0])) and not subprocess.call(
        command, stderr=subprocess.DEVNULL
    )


needs_permissions = pytest.mark.skipif(
    not works(*AS_A_USER, "true"), reason="root cannot give up its capabilities here"
)
needs_mounts = pytest.mark.skipif(
    not works(*IN_PRIVATE, "mount", "-t", "tmpfs", "none", "/mnt"), reason="mounting is not allowed"
)


def run_on_small_disk(study, options):
    """The disk exists only for the command. What it left there is then put on the real one."""
    study.output.mkdir()
    script = f'mount -t tmpfs -o {options} none out; "$@"; code=$?; cp -a out left-over; exit $code'
    code, text = study.run(*IN_PRIVATE, "sh", "-c", script, "sh")
    study.output.rmdir()
    (study.folder / "left-over").rename(study.output)
    return code, text


@needs_mounts
@pytest.mark.parametrize(
    ("driver", "options", "place"),
    [
        ("command", "nr_inodes=2", "cache/"),
        ("command", "size=16k", "cache/records/"),
        ("command", "size=60k", "cache/scratch/"),
        ("snakemake", "size=16k", "cache/records/"),
    ],
)
def test_a_full_disk(large_study, options, place):
    code, text = run_on_small_disk(large_study, options)
    assert code == 6
    assert re.search(rf"^error: out/{place}\S+: No space left on device$", text, re.M), text
    assert not list(large_study.output.glob("runs/*"))
    finished = len(large_study.records())
    assert large_study.recovers() == PAIRS - finished


def test_a_log_on_a_full_disk_exits_6(study):
    assert study.run("sh", "-c", '"$@" 2> /dev/full', "sh") == (6, "")
    assert study.recovers() == 0


@needs_permissions
@pytest.mark.parametrize(
    ("driver", "name"),
    [
        *(("command", name) for name in ("", "cache/records", "manifests", "runs", "latest")),
        ("snakemake", ""),
    ],
)
def test_an_unwritable_output(study, driver, name):
    study.driver = driver
    (study.output / name).mkdir(0o555, parents=True)
    code, text = study.run(*AS_A_USER)
    assert code == 6
    assert re.search(rf"^error: out/{name}\S+: Permission denied", text, re.M), text
    (study.output / name).chmod(0o755)
    study.recovers()


@needs_permissions
def test_an_unreadable_input_is_unpairable_until_it_can_be_read(study, driver):
    study.driver = driver
    (study.right / "1.cha").chmod(0)
    code, text = study.run(*AS_A_USER)
    assert code == 2
    assert "right file 1.cha: Permission denied" in text
    reasons = [p["outcome"].get("reason") for p in read_json(study.latest / "report.json")["pairs"]]
    assert [(each["kind"], each["side"]) for each in reasons if each] == [
        ("artifact_read", "right")
    ]

    if not AS_A_USER:  # Otherwise the file stays as it is, as when a user joins its group.
        (study.right / "1.cha").chmod(0o644)
    code, text = study.run()
    assert code == 0
    assert f"1 computed, {PAIRS - 1} reused, 0 unpairable" in text
    assert study.undisturbed().items() <= published(study.output).items()


@needs_permissions
def test_an_unreadable_folder_is_never_taken_for_an_empty_one(tmp_path):
    study = Study(write_runs(tmp_path, ["a.cha", "shut/b.cha"]))
    (study.left / "shut").chmod(0)
    assert study.run(*AS_A_USER) == (6, "error: left/shut: Permission denied\n")
    assert not study.output.exists()
    (study.left / "shut").chmod(0o755)
    assert study.recovers() == 2
