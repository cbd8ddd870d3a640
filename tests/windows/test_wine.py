"""A real Windows Python, under Wine, gives the bytes that this one does. See `.ci/windows`."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest
from faults.study import write_runs
from support import PROJECT, contents, read_json, two_runs, write_files

from chatcompare.compare.modes import MODES

WINDOWS = ["wine", os.environ.get("CHATCOMPARE_TEST_WINDOWS", "")]
EXAMPLES = PROJECT / "config/examples"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not WINDOWS[1], reason="needs Wine; run .ci/windows"),
]


def run(python, folder, *arguments, code=0):
    done = subprocess.run(
        [*python, *arguments],
        cwd=folder,
        input=b"",
        capture_output=True,
        timeout=300,
        check=False,
        env=os.environ | {"LC_ALL": "C.UTF-8"},  # For Wine to read the names of files.
    )
    said = done.stderr.decode(errors="replace")
    assert (done.returncode, "Traceback" in said) == (code, False), said
    return done.stdout.replace(b"\r\n", b"\n"), said


def chatcompare(python, folder, command, code=0):
    return run(python, folder, "-m", "chatcompare", *shlex.split(command), code=code)


def results(output):
    """All but the cache, whose stamps are the machine's."""
    return {name: data for name, data in contents(output).items() if "cache/" not in name}


def assert_alike(folder, *commands, code=0):
    """Run the commands on each system, and compare all that they write in `out`."""
    found = []
    for python in ([sys.executable], WINDOWS):
        shutil.rmtree(folder / "out", ignore_errors=True)
        (folder / "out").mkdir()
        for command in commands:
            chatcompare(python, folder, command, code)
        found.append(results(folder / "out"))
    assert found[0]
    assert sorted(found[1]) == sorted(found[0])
    assert [name for name in found[0] if found[1][name] != found[0][name]] == []


@pytest.fixture
def examples(tmp_path):
    return shutil.copytree(EXAMPLES, tmp_path / "é x")


@pytest.mark.parametrize("mode", MODES)
def test_each_mode(examples, mode):
    assert_alike(
        examples, f"compare-runs {mode} --left {mode}/left --right {mode}/right --output out"
    )


def test_the_evaluators(examples):
    assert_alike(
        examples,
        "eval l2-morphotag --morphotag-output l2/tagged --eval-set l2/eval-set.jsonl --output out",
        "eval utr-alignment --chat utr/kite_utr_input.cha --tokens utr/kite_utr_tokens.json "
        "--output out/utr.json",
        "fixtures new align --from align/left/song.cha --utterances 1-2 --root out/staged",
        "fixtures run fixtures/root --outputs fixtures/mended --json out/fixtures.json",
    )


def test_odd_names_and_bytes_through_a_manifest_a_page_and_pruning(tmp_path):
    two_runs(tmp_path, ["a b/é漢.cha", "sub/deep/c.cha"])
    for path in tmp_path.glob("left/**/*.cha"):  # Text mode would change these bytes.
        path.write_bytes(path.read_bytes().replace(b"\n@End", b"\r\n@Comment:\t\x1a\r\n@End"))
    (tmp_path / "right/sub/deep/c.cha").rename(tmp_path / "right/sub/deep/C.CHA")
    compare = "compare-runs transcribe --left left --right right --output out"
    assert_alike(
        tmp_path,
        "compare-runs manifest human --artifacts left --output out/left.json --run-id é "
        "--source-id s --protocol p --cohort c",
        f"{compare} --exclude oh",
        compare,
        "review out/latest/transcribe sub/deep/c.cha --output out/page.html",
        "prune out --keep 1",
    )
    assert len(read_json(tmp_path / "out/latest/transcribe/report.json")["pairs"]) == 2


def test_spawned_workers(tmp_path):
    write_runs(tmp_path, padding=1_000_000)
    assert_alike(tmp_path, "compare-runs align --left left --right right --output out --jobs 2")
    script = (
        "import os\nfrom chatcompare.pipeline.processes import in_processes\n"
        "print(len(set(in_processes(lambda _: os.getpid(), range(4), 2))))"
    )
    assert run(WINDOWS, write_files(tmp_path, {"two.py": script}), "two.py") == (b"2\n", "")


def test_the_library(examples):
    script = (
        "import chatcompare\n"
        "done = chatcompare.compare_folders('align/left', 'align/right', 'o', 'align')\n"
        "print(ascii(chatcompare.load_run(done.folder).summary.to_dict()))\n"
    )
    on_windows, _ = run(WINDOWS, examples, "-c", script)
    shutil.rmtree(examples / "o")
    assert on_windows == run([sys.executable], examples, "-c", script)[0]


def test_an_output_inside_a_run_is_refused_in_any_letter_case(tmp_path):
    command = "compare-runs align --left left --right right --output LEFT/out"
    _, said = chatcompare(WINDOWS, two_runs(tmp_path), command, code=2)
    assert "would change the input folder" in said


def test_a_file_that_another_program_holds_open(tmp_path):
    """Wine lets a folder with an open file be renamed, so `tests/faults` simulates that refusal."""
    compare = "compare-runs transcribe --left left --right right --output out"
    review = "review out/latest/transcribe a.cha --output page.html"
    chatcompare(WINDOWS, two_runs(tmp_path), compare)
    chatcompare([sys.executable], tmp_path, review.replace("a.cha", "b.cha"))
    before = (tmp_path / "page.html").read_bytes()
    holding = (
        "import subprocess, sys\n"
        "with open('page.html'):\n"
        "    sys.exit(subprocess.call([sys.executable, '-m', 'chatcompare', *sys.argv[1:]]))\n"
    )
    _, said = run(WINDOWS, tmp_path, "-c", holding, *review.split(), code=6)
    assert said.startswith("error: page.html: ")
    assert "has it open, close it" in said
    assert (tmp_path / "page.html").read_bytes() == before
    assert not list(tmp_path.glob(".tmp*"))


def test_a_producer_with_backslashes_and_a_time_limit(examples):
    tool = "import shutil, sys, time\ntime.sleep(int(sys.argv[2]))\n"
    tool += "shutil.copy('fixtures/mended/utseg/utseg-regression-001.cha', sys.argv[1])"
    write_files(examples, {"tools/tool.py": tool})
    python = "Z:" + WINDOWS[1].replace("/", "\\")
    command = "fixtures run fixtures/root --only utseg-regression-001 --producer "
    command += f"'{python} tools\\tool.py {{output_dir}}"
    assert b"1 passed" in chatcompare(WINDOWS, examples, f"{command} 0'")[0]
    printed, _ = chatcompare(WINDOWS, examples, f"{command} 200' --timeout 2", code=1)
    assert b"stopped at the time limit" in printed


def test_the_workflow(examples):
    keys = "left=transcribe/left right=transcribe/right output=out modes=transcribe"
    assert_alike(examples, command := f"workflow --cores 2 compare_runs --config {keys}")
    # Windows has no change time to show this edit.
    before = (path := examples / "transcribe/left/home/bath.cha").stat()
    path.write_bytes(path.read_bytes().replace(b"the ", b"thy "))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "1 computed" in chatcompare(WINDOWS, examples, command)[1]
