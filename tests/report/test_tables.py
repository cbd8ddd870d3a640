"""A run folder's tables against each other, and as typed frames and Parquet."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import PROJECT, annotated, chat, chatcompare, read_csv, read_json, write_files

import chatcompare as library
from chatcompare.compare.modes import MODES
from chatcompare.report import comparison_writer

EXAMPLES = PROJECT / "config" / "examples"


def example(tmp_path, mode, **keys):
    sides = EXAMPLES / mode / "left", EXAMPLES / mode / "right"
    return Path(library.compare_folders(*sides, tmp_path, mode, **keys).folder)


def rows_of(frame, *columns):
    return frame[list(columns)].astype(object).where(frame.notna(), None).to_numpy().tolist()


def compared(tmp_path, mode, left, right, **keys):
    sides = [write_files(tmp_path / name, files) for name, files in (("l", left), ("r", right))]
    return Path(library.compare_folders(*sides, tmp_path / "out", mode, **keys).folder)


@pytest.mark.parametrize("mode", ["morphotag", "align"])
@pytest.mark.parametrize("bytes_at_once", [1, 10**9])
def test_every_view_has_the_same_tokens(tmp_path, monkeypatch, mode, bytes_at_once):
    monkeypatch.setattr(comparison_writer, "_BYTES_AT_ONCE", bytes_at_once)
    folder = example(tmp_path, mode)
    run = library.load_run(folder)
    assert rows_of(run.summary, *run.summary) == rows_of(run.tokens, *run.summary)
    columns = list(MODES[mode].token_schema)
    in_memory = [
        [token[name] for name in columns]
        for name in run.pairs["left_artifact"]
        for token in library.compare_files(
            *(EXAMPLES / mode / side / name for side in ("left", "right")), mode
        )["tokens"]
    ]
    assert rows_of(run.tokens, *columns) == in_memory
    reviews = [read_json(folder / f"review/{name}.json") for name in run.pairs["pair_id"]]
    assert all(each["difference_count"] == len(each["differences"]) for each in reviews)
    changes = [one for each in reviews for found in each["differences"] for one in found["changes"]]
    kinds = [" ".join(change["differences"]) or "annotation" for change in changes]
    assert list(run.differences["kind"]) == kinds != []


def test_tokens_have_both_sides_values(tmp_path):
    def tagged(mor, gra):
        return {"a.cha": chat("*CHI:\tit's Rain .", f"%mor:\t{mor} .", f"%gra:\t{gra}")}

    left = tagged("pron|it~aux|be-S3-Fin noun|rain", "1|3|NSUBJ 2|3|COP 3|0|ROOT 4|3|PUNCT")
    right = tagged("pron|it~aux|be-Fin-S3 verb|rain-Inf", "1|0|ROOT 2|1|COP 3|1|OBJ 4|1|PUNCT")
    unread = {"b.cha": "no transcript"}
    run = library.load_run(compared(tmp_path, "morphotag", left | unread, right | unread))
    values = "lemma", "pos", "features", "head", "head_token", "relation"
    assert rows_of(run.tokens, *(f"left_{name}" for name in values)) == [
        ["it~be", "pron~aux", "~Fin-S3", "Rain", 1, "NSUBJ~COP"],
        ["rain", "noun", "", None, -1, "ROOT"],
    ]
    assert rows_of(run.tokens, "right_pos", "right_head", "right_head_token", "feature_set") == [
        ["pron~aux", None, -1, False],
        ["verb", "it's", 0, True],
    ]
    assert rows_of(run.summary, "left_artifact", "token") == [
        ["a.cha", 0],
        ["a.cha", 1],
        ["b.cha", None],
    ]
    assert rows_of(run.differences, "left_value", "right_value")[1] == [
        "noun|rain ROOT → (root)",
        "verb|rain-Inf OBJ → it's",
    ]


@pytest.mark.parametrize("mode", ["morphotag", "align"])
def test_token_rows_in_parquet_alone_computes_no_pair(tmp_path, mode):
    whole = library.load_run(example(tmp_path, mode))
    sides = EXAMPLES / mode / "left", EXAMPLES / mode / "right"
    outcome = library.compare_folders(*sides, tmp_path, mode, token_rows="parquet")
    small = library.load_run(outcome.folder)
    assert outcome.computed == 0
    assert small.report["aggregate"] == whole.report["aggregate"]
    pd.testing.assert_frame_equal(small.tokens, whole.tokens)
    speakers = whole.tokens.groupby(["pair_id", "left_speaker"], observed=True, sort=False).size()
    assert list(small.summary["compared_tokens"]) == list(speakers)


def test_differences_have_both_lines_as_written(tmp_path):
    left = chat("*MOT:\tno .", '*CHI:\tthe <big red> [!]\n\t=kite , "Pip" . •100_900•')
    right = chat("*MOT:\tno .", "*CHI:\tthe big bike Pip .")
    folder = compared(tmp_path, "transcribe", {"a.cha": left}, {"a.cha": right})
    text = (folder / "differences.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeffpair_id,")
    assert ",'=kite," in text
    found = library.load_run(folder).differences
    assert sorted(found["kind"]) == ["deletion", "substitution"]
    assert list(found["left_value"]) == ["red", "=kite"]
    places = "left_line", "right_line", "left_speaker", "start_ms", "end_ms"
    assert rows_of(found, *places, "left_chat", "right_chat")[1] == [
        *(6, 6, "CHI", 100, 900),
        '*CHI:\tthe <big red> [!] =kite , "Pip" . •100_900•',
        "*CHI:\tthe big bike Pip .",
    ]


def test_breakdowns_repeat_the_report(tmp_path):
    run = library.load_run(example(tmp_path, "transcribe", groups={"indoors": ["home"]}))
    aggregate = run.report["aggregate"]
    rows = rows_of(run.breakdowns, "breakdown", "name", "wer_rate", "wer_low", "wer_high")
    assert [row[:2] for row in rows[:3]] == [
        ["overall", None],
        ["group", "indoors"],
        ["folder", "home"],
    ]
    for breakdown, name, rate, *interval in rows:
        figures = aggregate[f"by_{breakdown}"][name] if name else aggregate
        assert [rate, *interval] == [figures["wer_rate"], *(figures["wer_interval"] or [None] * 2)]


@pytest.mark.slow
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
    for path, frame in zip(paths, map(run.table, run.table_names), strict=True):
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


@pytest.mark.slow
def test_a_folder_that_is_no_run_is_refused(tmp_path):
    example(tmp_path, "align")
    for command in (
        ("export", tmp_path),
        ("contrast", tmp_path, tmp_path),
        ("review", tmp_path, "song"),
    ):
        done = chatcompare(*command)
        assert (done.returncode, "latest/" in done.stderr) == (2, True)
