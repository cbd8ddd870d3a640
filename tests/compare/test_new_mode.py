"""A mode that is defined in this one file gets all that the others have."""

import json
import re
import sys
from pathlib import Path

import pandas as pd
import pytest
from pydantic import Field
from support import chat, plan, read_csv, write_files

import chatcompare
from chatcompare.chat.lexemes import MOR_WORD
from chatcompare.cli import main
from chatcompare.compare.figures import Rate
from chatcompare.compare.mode import Mode
from chatcompare.compare.modes import MODES
from chatcompare.compare.options import Options
from chatcompare.compare.results import Change, Comparison, Passage
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import match_speakers


class LengthOptions(Options):
    letters: int = Field(5, description="The least that a long word has")


def compare(left, right, options):
    """How many long words each speaker has on the right, for each on the left."""
    sides = [Side(each, each.positions(MOR_WORD)) for each in (left, right)]

    def long_words(side, span):
        texts = side.transcript.texts_at(side.positions[span])
        return sum(len(text) >= options.letters for text in texts)

    def comparison(speakers):
        counts, passages = [], []
        for pair in speakers.scored:
            found = long_words(sides[0], pair.on_left), long_words(sides[1], pair.on_right)
            counts.append({"left_words": found[0], "right_words": found[1]})
            if found[0] != found[1]:
                change = Change("long_words", None, None, None, None, *map(str, found))
                passages.append(Passage(pair.left, pair.right, *[None] * 4, *[""] * 4, [change]))
        return Comparison(speakers.rows(counts), speakers.describe(), passages)

    return list(map(comparison, match_speakers(*sides, options)))


def describe_pool(pool):
    return {"notes": [f"The right has {pool.figures['right_words']} long words."]}


LENGTH = Mode(
    name="length",
    subject="word length",
    purpose="compare the numbers of long words",
    version=1,
    table="length",
    options=LengthOptions,
    engine=lambda: sys.modules[__name__],
    own_counts=("left_words", "right_words"),
    size_label="Long words",
    rates=(Rate("kept", "Long words kept", "right_words", "left_words", is_agreement=True),),
    headline=("kept",),
)


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setitem(MODES, "length", LENGTH)
    monkeypatch.chdir(tmp_path)
    texts = {
        "left": ("yellow kite rising", "purple boat"),
        "right": ("yellow kite up", "purple boat"),
        "other": ("red kite up", "red boat"),
    }
    for side, (first, second) in texts.items():
        files = {"a.cha": chat(f"*CHI:\t{first} ."), "x/b.cha": chat(f"*CHI:\t{second} .")}
        write_files(tmp_path / side, files)
    return tmp_path


def test_its_option_is_a_key_a_flag_and_part_of_each_id(study, capsys):
    (study / "plan.toml").write_text(plan("[length]\nletters = 4"))
    by_plan = chatcompare.run_plan("plan.toml", "length")
    assert chatcompare.load_run(by_plan.folder).report["aggregate"]["kept_rate"] == 4 / 5
    folders = "--left=left", "--right=right", "--output=out"
    assert main(["compare-runs", "length", *folders, "--letters=4"]) == 0
    printed = capsys.readouterr()
    assert "0 computed, 2 reused" in printed.err
    assert "The right has 4 long words." in printed.err
    assert Path(printed.out.strip()).name == Path(by_plan.folder).name
    assert chatcompare.compare_folders("left", "right", "out", "length").computed == 2
    with pytest.raises(chatcompare.InputError, match=r"length\.letter'; the nearest .* 'letters'"):
        chatcompare.compare_files("left/a.cha", "right/a.cha", "length", length={"letter": 1})


def test_it_has_pooled_figures_tables_and_a_page(study):
    folder = Path(chatcompare.compare_folders("left", "right", "out", "length").folder)
    run = chatcompare.load_run(folder)
    aggregate = run.report["aggregate"]
    assert (aggregate["kept_rate"], aggregate["kept_interval"]) == (2 / 3, [0.5, 1.0])
    rows = run.breakdowns[["breakdown", "name", "kept_rate"]].fillna({"name": ""})
    assert rows.to_numpy().tolist() == [
        ["overall", "", 2 / 3],
        ["folder", ".", 0.5],
        ["folder", "x", 1.0],
        ["role", "Participant", 2 / 3],
    ]
    assert [row["kept_rate"] for row in read_csv(folder / "summary.csv")] == ["0.5", "1"]
    shown = ["left_artifact", "kind", "left_value", "right_value"]
    assert run.differences[shown].to_numpy().tolist() == [["a.cha", "long_words", "2", "1"]]

    page = (folder / "report.html").read_text(encoding="utf-8")
    assert re.search(r"Long words kept</dt><dd[^>]*>66\.67%", page)
    assert '"kind":"long_words"' in page
    assert main(["review", str(folder), "a.cha", "--output=a.html"]) == 0
    assert main(["export", str(folder), "--output=tables"]) == 0
    assert pd.read_parquet("tables/pairs.parquet")["kept_rate"].tolist() == [0.5, 1.0]


def test_it_can_be_contrasted(study, capsys):
    a = chatcompare.compare_folders("left", "right", "a", "length").folder
    b = chatcompare.compare_folders("left", "other", "b", "length").folder
    assert main(["contrast", a, b, "--json"]) == 0
    figure = json.loads(capsys.readouterr().out)["figures"]["kept_rate"]
    assert figure == {"a": 2 / 3, "b": 0.0, "change": -2 / 3, "interval": [-1.0, -0.5]}
