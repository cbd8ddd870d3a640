"""What release 0.1.0 wrote still opens, whole.

The archive has that release's examples, a manifest and a plan, and what it made of them: `out`,
with every mode, an L2 evaluation and a replay, and `contrast.json` of its two transcription runs.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import contents, read_csv, read_json, snakemake

import chatcompare as library
from chatcompare.cli import main

ARCHIVE = Path(__file__).with_name("study-0.1.0.tar.xz")
MODES = "transcribe", "morphotag", "align"


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    shutil.unpack_archive(ARCHIVE, tmp_path, filter="data")
    monkeypatch.chdir(tmp_path / "study")


@pytest.mark.parametrize("kind", [*MODES, "l2_morphotag", "utr_alignment"])
def test_every_table_loads_and_exports(kind):
    run = library.load_run(f"out/latest/{kind}")
    written = sorted(Path(run.path).glob("*.csv"))
    assert len(run.table_names) == len(written) > 0
    assert main(["export", f"out/latest/{kind}", "--output=tables"]) == 0
    for path in written:
        name, rows = path.stem.replace("-", "_"), read_csv(path)
        frame = run.table(name)
        assert (list(frame), len(frame)) == (list(rows[0]), len(rows))
        assert pd.read_parquet(f"tables/{name}.parquet").shape == frame.shape
        for column in frame:
            cells = [row[column] for row in rows]
            assert list(frame[column].isna()) == [not cell for cell in cells]
            if any(cells) and all(cell.isdigit() for cell in filter(None, cells)):
                assert frame[column].sum() == sum(map(int, filter(None, cells))), column


@pytest.mark.parametrize("mode", MODES)
def test_every_pair_can_be_reviewed(mode):
    for pair in read_json(f"out/latest/{mode}/report.json")["pairs"]:
        assert main(["review", f"out/latest/{mode}", pair["left_artifact"], "--output=a.html"]) == 0
        page = Path("a.html").read_text("utf-8")
        for passage in read_json(f"out/latest/{mode}/review/{pair['pair_id']}.json")["differences"]:
            assert json.dumps(passage["right_context"], ensure_ascii=False) in page


def test_a_contrast_keeps_every_key_and_figure():
    before = read_json("contrast.json")
    now = library.contrast_runs(*(f"out/runs/{before[run]}" for run in "ab"))
    assert {key: now[key] for key in before} == before


def test_its_plan_and_manifest_give_its_figures_under_the_upgrade_step():
    old = read_json("out/latest/transcribe/report.json")["aggregate"]
    folders = {path: contents(path) for path in Path("out/runs").iterdir()}
    plan = (
        Path("plan.toml")
        .read_text("utf-8")
        .replace("[transcription]", '[transcription]\nwords = "mor"')
    )
    Path("plan.toml").write_text(f'speakers = "infer"\n{plan}', "utf-8")
    outcome = library.run_plan("plan.toml")
    assert (outcome.computed, outcome.reused) == (4, 0)
    new = read_json("out/latest/transcribe/report.json")["aggregate"]
    figures = {key: value for key, value in old.items() if not key.startswith(("by_", "top_"))}
    assert {key: new[key] for key in figures} == figures
    assert {path: contents(path) for path in folders} == folders


@pytest.mark.slow
def test_the_workflow_converts_its_links_and_deletes_nothing_through_them():
    Path("out/latest/transcribe/pairs.csv").write_text("my notes")
    Path("out/latest/transcribe/notes.txt").write_text("added")
    before = contents("out/runs")
    snakemake(".", "--delete-all-output", plan="plan.toml")
    assert contents("out/runs") == before
    done = snakemake(".", "out/latest/transcribe/report.json", plan="plan.toml")
    assert done.returncode == 0, done.stderr
    assert before.items() < contents("out/runs").items()
    assert not Path("out/latest/transcribe").is_symlink()
    assert contents("out/latest/transcribe") == contents(done.stdout.strip())


def test_pruning_keeps_the_latest_of_each_kind():
    latest = {path.name: contents(path) for path in Path("out/latest").iterdir()}
    assert main(["prune", "out", "--keep=1"]) == 0
    assert len(list(Path("out/runs").iterdir())) == len(latest) == 5
    assert {name: contents(f"out/latest/{name}") for name in latest} == latest
    assert not Path("out/kept").exists()
