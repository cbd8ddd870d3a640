"""Each piece of advice, pasted as the page gives it, changes the figure as it promises."""

import shlex

import pytest
from page_support import texts
from support import annotated, chat, plan, read_json, snakemake, write_files

from chatcompare.cli import main

pytestmark = pytest.mark.slow

NAME = 'it\'s a "$HOME" #1: é.cha'
WORDS = [f"w{first}{second}" for first in "abcdefgh" for second in "abcdefghij"]
HALVES = " ".join(WORDS[:40]), " ".join(WORDS[40:])
WHOLE = chat(*annotated(HALVES[0]), *annotated(HALVES[1], "MOT", 5000))
SWAPPED = chat(*annotated(HALVES[0], "MOT"), *annotated(HALVES[1], "CHI", 5000))
EDITED = WHOLE.replace(b"waa", b"other")

# The mode, the right file, where the advice is, and a figure before and after.
CASES = {
    "hold out": ("transcribe", chat(*annotated(HALVES[0])), ".hold-out", "wer_rate", 0.25, 0),
    "scope": ("transcribe", chat(*annotated(HALVES[0])), ".remedy", "wer_rate", 0.25, 0),
    "speakers": ("transcribe", SWAPPED, ".remedy", "wer_rate", 0.5, 0),
    "matching": ("align", EDITED, ".remedy", "compared_tokens", 80, 159),
}


@pytest.mark.parametrize("case", CASES)
def test_pasted_advice_changes_the_figure(case, visit, tmp_path, monkeypatch):
    mode, right, where, figure, before, after = CASES[case]
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "left", {"same.cha": WHOLE, NAME: WHOLE})
    write_files(tmp_path / "right", {"same.cha": WHOLE, NAME: right})
    command = ["compare-runs", mode, "--left=left", "--right=right", "--jobs=1"]

    def pooled(output):
        return read_json(f"{output}/latest/{mode}/report.json")["aggregate"][figure]

    main([*command, "--output=first"])
    assert pooled("first") == before
    page = visit(tmp_path / f"first/latest/{mode}/report.html")
    flag, key, entry, lines = texts(page, f"{where} pre")

    assert main([*command, "--output=flag", *shlex.split(flag)]) == 0
    at_top = "top" in texts(page, f"{where} .plan p")[0]
    write_files(tmp_path, {"plan.toml": lines + plan() if at_top else plan() + lines})
    assert main(["compare-runs", mode, "--plan=plan.toml", "--jobs=1"]) == 0
    start = (
        f"comparisons:\n  - left: left\n    right: right\n    modes: [{mode}]\n    output: entry\n"
    )
    write_files(tmp_path, {"config.yaml": start + entry})
    done = snakemake(tmp_path, "compare_runs", "--configfile", "config.yaml", cores=1)
    assert done.returncode == 0, done.stderr
    keys = "left=left", "right=right", f"modes={mode}", "output=key", *shlex.split(key)
    done = snakemake(tmp_path, "compare_runs", "--config", *keys, cores=1)
    assert done.returncode == 0, done.stderr
    assert list(map(pooled, ("flag", "out", "entry", "key"))) == [after] * 4
