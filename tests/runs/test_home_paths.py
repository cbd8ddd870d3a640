"""`~` is the home folder in every path, by whatever route it comes."""

import shlex
import shutil

import pytest
from support import PROJECT, plan, two_runs, write_files

import chatcompare
from chatcompare.cli import main


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = shutil.copytree(PROJECT / "config/examples", tmp_path / "home")
    write_files(two_runs(home), {"plan.toml": plan(), "a.txt": "hello there"})
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    yield home
    assert not list((tmp_path / "elsewhere").iterdir())


def test_on_the_command_line(home):
    run = "~/o/latest/align"
    commands = {
        "compare-runs align --plan=~/plan.toml --output=~/o": "o/latest/align",
        "compare-runs align --left=~/left --right=~/right --output=~/p": "p/latest/align",
        "compare-runs manifest human --artifacts=~/left --output=~/m.json --run-id=a "
        "--source-id=b --protocol=c --cohort=d": "m.json",
        f"review {run} a.cha --output=~/page.html": "page.html",
        f"export {run} --output=~/tables": "tables",
        f"contrast {run} ~/p/latest/align": "",
        "prune ~/o --keep=1": "",
        "inspect ~/left/a.cha": "",
        "convert ~/a.txt --output=~/converted": "converted",
        "eval utr-alignment --chat=~/utr/kite_utr_input.cha --tokens=~/utr/kite_utr_tokens.json "
        "--output=~/utr.json": "utr.json",
        "fixtures new align --from=~/left/a.cha --utterances=1 --root=~/staged": "staged",
    }
    for command, made in commands.items():
        assert (main(shlex.split(command)), (home / made).exists()) == (0, True), command


def test_in_the_library(home):
    chatcompare.run_plan("~/plan.toml")
    chatcompare.compare_folders("~/left", "~/right", "~/o")
    runs = "~/out/latest/transcribe", "~/o/latest/transcribe"
    assert len(chatcompare.load_run(runs[0]).pairs) == 3
    assert chatcompare.contrast_runs(*runs)
    assert chatcompare.compare_files("~/left/a.cha", "~/right/a.cha")["totals"]["matches"] == 4
    assert len(chatcompare.read_transcript("~/left/a.cha").utterances) == 2
    identity = {"kind": "human", "protocol": "p", "cohort": "c"}
    chatcompare.author_manifest("~/left", "~/m.json", run_id="a", source_id="b", identity=identity)
    assert (home / "m.json").exists()
