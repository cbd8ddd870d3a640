"""The command, on the shipped example and on the worked cases."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support import PROJECT, SHARED, chatcompare, needs_shared

from chatcompare.cli import main

EXAMPLE = PROJECT / "config" / "examples" / "utseg"
CASES = SHARED / "utseg-cases"


def post_chat(stem, folder=EXAMPLE):
    (evidence,) = folder.glob(f"{stem}*_post_chat_utseg_evidence.json")
    return [
        *("eval", "utseg-replay", "post-chat", "--evidence", str(evidence)),
        *("--input-chat", f"{folder}/{stem}_pre_utseg.cha"),
        *("--output-chat", f"{folder}/{stem}_post_utseg.cha"),
    ]


def pre_asr(stem, *options):
    (evidence,) = EXAMPLE.glob(f"{stem}*_pre_chat_utseg_evidence.json")
    return [
        *("eval", "utseg-replay", "pre-asr", "--evidence", str(evidence)),
        *("--asr-response", f"{EXAMPLE}/{stem}_asr_response.json"),
        *("--output-chat", f"{EXAMPLE}/{stem}_post_asr.cha"),
        *("--media-name", f"{stem}.wav", *options),
    ]


@pytest.fixture
def command(capsys):
    return lambda arguments: (main(arguments), *capsys.readouterr())


def test_the_example_is_reproduced(command):
    runs = [post_chat("bakery"), post_chat("harbour"), pre_asr("bakery", "--wor")]
    for arguments in [*runs, pre_asr("harbour", "--compounds-from-evidence")]:
        code, out, err = command(arguments)
        assert (code, json.loads(out)["outcome"], err) == (0, {"kind": "reproduced"}, "")
    assert json.loads(out)["assumed_compounds"] == [["light", "house"]]


def test_tables_are_read(command, tmp_path):
    table = tmp_path / "pairs.json"
    table.write_text('[["light", "house"]]')
    code, out, _ = command(pre_asr("harbour", "--compounds", str(table)))
    assert (code, "assumed_compounds" in out) == (0, False)
    table.write_text("[1]")
    code, out, err = command(pre_asr("harbour", "--cantonese-corrections", str(table)))
    assert (code, out, err.startswith(f"error: {table}")) == (2, "", True)


def test_a_difference_exits_1_and_changes_no_file(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "debug")
    output = folder / "bakery_post_utseg.cha"
    output.write_bytes(output.read_bytes().replace(b"rolls", b"buns"))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = chatcompare(*post_chat("bakery", folder))
    assert (done.returncode, json.loads(done.stdout)["outcome"]["kind"]) == (1, "differing")
    assert done.stderr.startswith(f"error: {output}: not reproduced")
    assert done.stderr.index("rolls") < done.stderr.index("buns")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("absent", [1, 2, 3])
def test_the_first_missing_file_is_named(command, absent):
    flags = ["--input-chat", "--evidence", "--output-chat"][-absent:]
    missing = [part for flag in flags for part in (flag, f"no{flag}")]
    code, out, err = command(post_chat("bakery") + missing)
    assert (code, out) == (2, "")
    assert err.startswith(f"error: no{flags[0]}: cannot be read")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_report_that_cannot_be_written_exits_6():
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            [sys.executable, "-m", "chatcompare", *post_chat("bakery")],
            stdout=full,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": ""},
            check=False,
        )
    assert done.returncode == 6
    assert done.stderr == b"error: the report could not be written: No space left on device\n"


def test_number_words_and_opencc_are_loaded_only_for_a_word_that_needs_them():
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    imports = chatcompare(*pre_asr("harbour"), env=environment).stderr
    assert "pydantic" in imports
    assert "num2words" not in imports
    assert "opencc" not in imports


@needs_shared
def test_the_worked_cases(command, monkeypatch):
    cases = sorted(path.parent for path in CASES.glob("*/args.txt"))
    assert len(cases) == 10
    for case in cases:
        monkeypatch.chdir(case)
        code, out, _ = command(["eval", "utseg-replay", *(case / "args.txt").read_text().split()])
        verdict = (case / "expected.txt").read_text().strip()
        if case.name == "post-receipt-suppression":  # batchalign3 refuses its own receipt.
            verdict = "reproduced"
        assert ["reproduced", "different", "refused"][code] == verdict, case
        assert bool(out) == (verdict != "refused")
        if (case / "expected.json").exists():
            found = json.loads(out)
            del found["build"], found["evidence"], found["retained_output"]
            del found["pass"]["input_chat" if case.name.startswith("post") else "asr_response"]
            expected = json.loads((case / "expected.json").read_text())
            assert json.dumps(found) == json.dumps(expected), case
