"""summary.csv against the JSON, and both as typed frames and Parquet."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import PROJECT, annotated, chat, chatcompare, read_csv, read_json, write_files

import chatcompare as library
from chatcompare.compare import results
from chatcompare.compare.modes import AXES, MODES

EXAMPLES = PROJECT / "config" / "examples"


def example(tmp_path, mode):
    sides = EXAMPLES / mode / "left", EXAMPLES / mode / "right"
    return Path(library.compare_folders(*sides, tmp_path, mode).folder)


def as_cell(value):
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def flattened(token):
    for side in ("left", "right"):
        if timing := token.pop(f"{side}_timing", None):
            token[f"{side}_timing_state"] = timing["state"]
            token |= {f"{side}_{end}": timing.get(end) for end in ("start_ms", "end_ms")}
    return token


@pytest.mark.parametrize("mode", ["morphotag", "align"])
@pytest.mark.parametrize("rows_at_once", [3, 1000])
def test_csv_and_json_hold_the_same_tokens(tmp_path, monkeypatch, mode, rows_at_once):
    monkeypatch.setattr(results, "_TOKENS_AT_ONCE", rows_at_once)
    folder = example(tmp_path, mode)
    ids = [pair["pair_id"] for pair in read_json(folder / "report.json")["pairs"]]
    tokens = [
        each
        for name in ids
        for each in read_json(folder / f"pairs/{name}.json")["outcome"]["result"]["tokens"]
    ]
    rows = read_csv(folder / "summary.csv")
    assert tuple(rows[0]) == MODES[mode].columns
    for row, token in zip(rows, map(flattened, tokens), strict=True):
        if mode == "morphotag":
            assert [axis for axis in AXES if row[axis] == "true"] == token.pop("differences")
        assert {key: row[key] for key in token} == {
            key: as_cell(value) for key, value in token.items()
        }
    for name in ids:
        review = read_json(folder / f"review/{name}.json")
        assert (review["evidence_only"], review["difference_count"]) == (
            True,
            len(review["differences"]),
        )


@pytest.mark.parametrize(
    ("mode", "types"),
    [
        ("transcribe", {"left_words": "Int64", "wer_rate": "Float64", "unit": "category"}),
        ("morphotag", {"pos": "boolean", "left_text": "string", "left_line": "Int64"}),
        ("align", {"start_delta_ms": "Int64", "left_timing_state": "category"}),
    ],
)
def test_a_copied_run_folder_loads_typed_and_exports(tmp_path, mode, types):
    folder = shutil.copytree(example(tmp_path / "out", mode), tmp_path / "copy")
    shutil.rmtree(tmp_path / "out")
    run = library.load_run(folder)
    assert {column: str(run.summary[column].dtype) for column in types} == types
    assert run.pairs[MODES[mode].counts[0]].sum() == run.report["aggregate"][MODES[mode].counts[0]]
    paths = chatcompare("export", folder).stdout.splitlines()
    for path, frame in zip(paths, (run.summary, run.pairs), strict=True):
        exported = pd.read_parquet(path, dtype_backend="numpy_nullable")
        pd.testing.assert_frame_equal(exported, frame, check_dtype=False, check_categorical=False)


def test_text_survives_csv_whatever_it_looks_like(tmp_path):
    words = ["=sum", "-ish", "'=x", "'em", "true", "null", "NA", "1,000"]
    name = '@a,"b"\n.cha'
    for side in ("left", "right"):
        write_files(tmp_path / side, {name: chat(annotated(" ".join(words))[0])})
    for mode, column in (("morphotag", "left_text"), ("align", "text")):
        folder = library.compare_folders(
            tmp_path / "left", tmp_path / "right", tmp_path / "out", mode
        ).folder
        rows = read_csv(f"{folder}/summary.csv")
        assert [row[column] for row in rows[:4]] == ["'=sum", "'-ish", "''=x", "'em"]
        assert rows[0]["left_artifact"] == "'" + name
        summary = library.load_run(folder).summary
        assert [text.lower() for text in summary[column]] == [word.lower() for word in words]
        assert set(summary["left_artifact"]) == {name}


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    example(tmp_path, "align")
    for command in (
        ("export", tmp_path),
        ("contrast", tmp_path, tmp_path),
        ("review", tmp_path, "song"),
    ):
        done = chatcompare(*command)
        assert (done.returncode, "latest/" in done.stderr) == (2, True)
