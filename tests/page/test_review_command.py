"""What `chatcompare review` takes, and what it may replace."""

import pytest
from page_support import data_of
from support import chat, write_files

from chatcompare.cli import main


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for side in ("left", "right"):
        names = "market.cha", "outing/market.cha"
        write_files(tmp_path / side, dict.fromkeys(names, chat(f"*CHI:\t{side} .")))
    write_files(tmp_path, {"left/spare/market.cha": chat("*CHI:\talone .")})
    main(["compare-runs", "transcribe", "--left=left", "--right=right", "--output=out", "--jobs=1"])
    return tmp_path


def review(study, pair, output="a.html"):
    return main(
        ["review", str(study / "out/latest/transcribe"), pair, f"--output={study / output}"]
    )


@pytest.mark.parametrize(
    ("folder", "path", "expected"),
    [
        (".", "left/outing/market.cha", "outing/market.cha"),
        (".", "./right/market.cha", "market.cha"),
        (".", "{study}/right/outing/market.cha", "outing/market.cha"),
        (".", "market.cha", "market.cha"),
        ("out", "../left/outing/market.cha", "outing/market.cha"),
        ("left/outing", "market.cha", "outing/market.cha"),
    ],
)
def test_a_path_as_the_shell_completes_it(study, monkeypatch, folder, path, expected):
    monkeypatch.chdir(folder)
    assert review(study, path.format(study=study)) == 0
    assert data_of((study / "a.html").read_bytes())["pair"]["left"] == expected


def test_a_file_with_no_partner_is_not_taken_for_its_namesake(study, capsys):
    assert review(study, "left/spare/market.cha") == 2
    assert "that file has no partner" in capsys.readouterr().err


def test_only_its_own_page_is_replaced(study, capsys):
    assert review(study, "market.cha") == review(study, "outing/market.cha") == 0
    assert data_of((study / "a.html").read_bytes())["pair"]["left"] == "outing/market.cha"
    write_files(study, {"mine.html": "<!DOCTYPE html>\n<p>my notes</p>"})
    for name in ("mine.html", "out/latest/transcribe/report.html", "left/market.cha"):
        before = (study / name).read_bytes()
        assert review(study, "market.cha", name) == 2
        assert "is not a page that review wrote" in capsys.readouterr().err
        assert (study / name).read_bytes() == before
