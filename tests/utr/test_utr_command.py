"""`chatcompare eval utr-alignment` and the file that it writes."""

import errno
import json
import os

import pytest
from support import chat, chatcompare, write_files

from chatcompare.cli import main

FILES = {
    "talk.cha": chat("*A:\t+< grey ."),
    "talk.json": b'[{"text": "gray", "start_ms": 1, "end_ms": 2}]',
}
COMMAND = ["eval", "utr-alignment", "--chat", "./talk.cha", "--tokens", "talk.json"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, FILES))
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.slow
def test_a_run_writes_the_report_and_nothing_else(folder):
    done = chatcompare(*COMMAND, "--output", "out.json")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    after = contents(folder)
    report = json.loads(after.pop("out.json"))
    assert after == FILES
    assert report["chat"]["path"] == "./talk.cha"
    assert (report["match_mode"], report["participation"]) == ("exact", "all_utterances")
    assert report["plan"]["utterances"][0]["status"] == "unmatched"


@pytest.mark.parametrize(
    ("flag", "status"),
    [
        ("--fuzzy-threshold=0.85", "matched"),
        ("--fuzzy-threshold=0", "matched"),
        ("--fuzzy-threshold=1", "unmatched"),
        ("--participation=exclude-marked-overlap", "excluded_marked_overlap"),
    ],
)
def test_flags(folder, flag, status):
    assert main([*COMMAND, "--output", "out.json", flag]) == 0
    assert json.loads(contents(folder)["out.json"])["plan"]["utterances"][0]["status"] == status


@pytest.mark.parametrize(
    "flag",
    [
        *(f"--fuzzy-threshold={text}" for text in ["-0.1", "1.1", "nan", "inf", "0,85", ""]),
        "--participation=nobody",
    ],
)
def test_bad_flags_are_refused(folder, capsys, flag):
    with pytest.raises(SystemExit, match="2"):
        main([*COMMAND, "--output", "out.json", flag])
    assert f"argument {flag.partition('=')[0]}: " in capsys.readouterr().err
    assert contents(folder) == FILES


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--chat", "no.cha", "--tokens", "no.json"], "no.cha: cannot be read"),
        (["--chat", "talk.json", "--tokens", "."], ".: cannot be read"),
        (["--chat", "talk.json"], "talk.json:1: "),
        (["--tokens", "talk.cha"], "talk.cha:1: not valid JSON"),
        (["--output", "talk.cha"], "talk.cha: already exists"),
        (["--output", "."], ".: already exists"),
        (["--output", "no/out.json"], "no/out.json: --output should name a file in a folder"),
        (["--output", "talk.cha/out.json"], "talk.cha/out.json: --output should name a file"),
        (["--output", "new/"], "new/: --output should name a file"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(folder, capsys, flags, message):
    assert main([*COMMAND, "--output", "out.json", *flags]) == 2
    assert capsys.readouterr().err.startswith(f"error: {message}")
    assert contents(folder) == FILES


def test_a_dangling_link_is_not_written_through(folder):
    (folder / "out.json").symlink_to("elsewhere.json")
    assert main([*COMMAND, "--output", "out.json"]) == 2
    assert not (folder / "elsewhere.json").exists()


def test_a_writer_that_comes_in_between_is_not_overwritten(folder, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: write_files(folder, {"out.json": b"theirs"}))
    assert main([*COMMAND, "--output", "out.json"]) == 2
    assert contents(folder) == {**FILES, "out.json": b"theirs"}


def test_a_full_disk_leaves_no_partial_report(folder, monkeypatch, capsys):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    assert main([*COMMAND, "--output", "out.json"]) == 6
    assert capsys.readouterr().err == "error: out.json: No space left on device\n"
    assert contents(folder) == FILES


def test_a_transcript_cut_short_is_warned_of(folder, capsys):
    write_files(folder, {"talk.cha": FILES["talk.cha"].removesuffix(b"@End\n")})
    assert main([*COMMAND, "--output", "out.json"]) == 0
    assert "warning: ./talk.cha:5: there is no @End" in capsys.readouterr().err
