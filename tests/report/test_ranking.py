"""Several comparisons with one shared side, and the labels that they go by."""

import json

import pytest
from support import annotated, chat, read_csv, read_json, write_files

import chatcompare as library
from chatcompare.cli import main

HEADERS = ["@Participants:\tCHI Target_Child, MOT Mother"]


def transcript(child_errors, mother_errors=0):
    lines = [
        f"*{code}:\t{'other ' * errors}{' '.join(f'{code}{n}' for n in range(errors, 10))} ."
        for code, errors in (("CHI", child_errors), ("MOT", mother_errors))
    ]
    return chat(*lines, headers=HEADERS)


@pytest.fixture
def compared(tmp_path):
    def compared(name, errors, **keys):
        for side, of_files in (("review", [0, 0, 0]), (name, errors)):
            files = {f"{n}.cha": transcript(each) for n, each in enumerate(of_files)}
            write_files(tmp_path / side, files)
        sides = tmp_path / "review", tmp_path / name
        return library.compare_folders(*sides, tmp_path / "out", **keys).folder

    return compared


def test_runs_come_in_order_with_paired_differences(compared):
    runs = compared("fair", [2, 4, 6]), compared("best", [1, 3, 5]), compared("poor", [9, 4, 8])
    result = library.contrast_runs(*runs)
    ranking = result["ranking"]
    assert [(run["rank"], run["name"], run["wer_numerator"]) for run in ranking] == [
        (1, "best", 9),
        (2, "fair", 12),
        (3, "poor", 21),
    ]
    assert (result["shared_label"], result["leading_figure"]) == ("review", "wer_rate")
    fair = ranking[1]
    assert fair["wer_interval"] == [2 / 20, 6 / 20]
    # One more error in every file: no choice of files changes that.
    assert fair["difference_from_first"]["wer_interval"] == pytest.approx([1 / 20, 1 / 20])
    child, mother = (fair["by_role"][role] for role in ("Target_Child", "Mother"))
    assert (child["wer_rate"], mother["wer_rate"]) == (12 / 30, 0)
    assert child["difference_from_first"]["wer_rate"] == pytest.approx(3 / 30)


def test_a_missing_file_gains_no_rank(compared, capsys):
    runs = compared("whole", [2, 2, 3]), compared("crashed", [1, 1]), compared("poor", [5, 5, 5])
    ranking = library.contrast_runs(*runs)["ranking"]
    assert [(run["name"], run["rank"], run["lacks"], run["wer_rate"]) for run in ranking] == [
        ("crashed", None, ["2.cha"], 2 / 40),
        ("whole", 1, [], 4 / 40),
        ("poor", 2, [], 10 / 40),
    ]
    assert main(["contrast", *runs]) == 0
    assert "crashed has no rank, as it lacks 1 file(s): 2.cha" in capsys.readouterr().out


def test_equal_runs_share_a_rank_and_keep_distinct_names(compared):
    runs = [compared(name, [1, 2, 3], right_label="same") for name in "ab"]
    ranking = library.contrast_runs(*runs)["ranking"]
    assert [(run["rank"], run["name"]) for run in ranking] == [(1, "same (1)"), (1, "same (2)")]


def test_only_an_edited_ranking_is_kept(tmp_path, compared, capsys):
    runs = [compared(name, [errors] * 3) for errors, name in enumerate("abc")]
    folder = tmp_path / "ranked"
    library.contrast_runs(*runs[:2], output=folder)
    (folder / "ranking.csv").write_text("my notes")
    assert main(["contrast", *runs, f"--output={folder}"]) == 0
    assert "ranking.csv was edited" in capsys.readouterr().err
    assert {p.name: p.read_text() for p in folder.glob("kept/*/*")} == {"ranking.csv": "my notes"}
    assert len(read_json(folder / "ranking.json")["ranking"]) == 3


def test_every_file_has_the_ranking_and_a_label_stays_text(tmp_path, compared, capsys):
    label = "=<b>x</b>|*y*"
    runs = compared("a", [3, 3, 3], right_label=label), compared("b", [1, 1, 1])
    assert main(["contrast", *runs, "--json", f"--output={tmp_path / 'ranked'}"]) == 0
    folder = tmp_path / "ranked"
    assert read_json(folder / "ranking.json") == json.loads(capsys.readouterr().out)
    rows = read_csv(folder / "ranking.csv")
    assert [(row["role"], row["name"], row["wer_rate"]) for row in rows[:2]] == [
        ("", "b", "0.05"),
        ("", f"'{label}", "0.15"),
    ]
    assert float(rows[1]["wer_difference_low"]) == pytest.approx(0.1)
    assert r"| 2 | =\<b\>x\</b\>\|\*y\* | 15.00% (" in (folder / "ranking.md").read_text("utf-8")
    page = (folder / "ranking.html").read_text("utf-8")
    assert "=&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>" not in page


def test_an_agreement_ranks_highest_first_and_kappa_is_contrasted(tmp_path):
    def tagged(tags):
        items = " ".join(f"{tag}|w" for tag in tags)
        return chat("*CHI:\tw w w w .", f"%mor:\t{items} .")

    runs = []
    for name, tags in (("gold", "nnvv"), ("worse", "nvvn"), ("better", "nnvn")):
        write_files(tmp_path / name, {"a.cha": tagged(tags), "b.cha": tagged("nnvv")})
        sides = tmp_path / "gold", tmp_path / name
        runs.append(library.compare_folders(*sides, tmp_path / "out", "morphotag").folder)
    result = library.contrast_runs(*runs[1:])
    assert [run["name"] for run in result["ranking"]] == ["better", "worse"]
    assert result["figures"]["pos_kappa"] == {
        "a": 0.5,
        "b": 0.75,
        "change": 0.25,
        "interval": [0, 0.5],
    }


@pytest.mark.parametrize(
    ("left", "right", "keys", "labels"),
    [
        ("x/human", "y/asr", {}, ["human", "asr"]),
        ("deep/x/out", "deep/y/out", {}, ["x/out", "y/out"]),
        ("x/same", "x/same", {}, ["same 1", "same 2"]),
        (
            "x/a",
            "x/b",
            {"left_run_id": "r1", "right_run_id": "r2", "right_label": "B"},
            ["r1", "B"],
        ),
    ],
)
def test_labels(tmp_path, left, right, keys, labels):
    sides = [
        write_files(tmp_path / name, {"a.cha": chat(*annotated("a"))}) for name in (left, right)
    ]
    outcome = library.compare_folders(*sides, tmp_path / "results", **keys)
    assert list(library.load_run(outcome.folder).report["labels"].values()) == labels
    assert f"{labels[0]} (left) against {labels[1]} (right)" in outcome.describe()
    assert library.compare_folders(*sides, tmp_path / "results", left_label="new").computed == 0


def test_the_shared_side_must_be_read_by_the_same_tiers(tmp_path):
    tiers = "".join(f'"IntervalTier"\n"{name}"\n0\n1\n1\n0\n1\n"go on"\n' for name in "AB")
    grid = f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n1\n<exists>\n2\n{tiers}'
    path = write_files(tmp_path, {"a.TextGrid": grid}) / "a.TextGrid"
    other = write_files(tmp_path, {"b.TextGrid": grid.replace("go", "sit")}) / "b.TextGrid"

    def compared(right, **keys):
        return library.compare_folders(path, right, tmp_path / "out", jobs=1, **keys).folder

    whole = compared(path)
    assert library.contrast_runs(whole, compared(other, right_tiers=["A"]))["pairs"] == 1
    with pytest.raises(library.InputError, match="the option left_tiers is None in one"):
        library.contrast_runs(whole, compared(other, left_tiers=["A"]))
