"""Small pairs of the shared data, each standing for a kind of fault."""

import tomllib

import pytest
from support import SHARED, chat, needs_shared, read_json, write_files

from chatcompare.cli import main

pytestmark = needs_shared

CASES = tomllib.loads((SHARED / "cases.toml").read_text("utf-8"))["case"] if SHARED.is_dir() else []


def transcript(body, language):
    lines = (line if line[0] in "*%@" else f"*CHI:\t{line}" for line in body.split("\n"))
    return chat(*lines, languages=language)


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, tmp_path, monkeypatch):
    language, mode = case.get("language", "eng"), case.get("mode", "transcribe")
    files = {f"{side}/a.cha": transcript(case[side], language) for side in ("left", "right")}
    monkeypatch.chdir(write_files(tmp_path, files))
    folders = ["--left", "left", "--right", "right", "--output", "out", "--jobs", "1"]
    assert main(["compare-runs", mode, *folders, *case.get("args", [])]) == 0
    aggregate = read_json(f"out/latest/{mode}/report.json")["aggregate"]
    assert {key: aggregate[key] for key in case["want"]} == case["want"]
