"""Rankings as a rule after the comparisons."""

import pytest
from support import chat, contents, read_json, snakemake, write_files

from chatcompare.cli import main

pytestmark = pytest.mark.slow

COMPARISONS = """
comparisons:
  - {left: human, right: one, output: out, at_most: {wer_rate: 0.1}}
  - {left: human, right: two, output: out, name: second}
"""


@pytest.fixture
def study(tmp_path):
    texts = {"human": "I see the red kite", "one": "I see a bed kite", "two": "I see a red kite"}
    files = {f"{side}/a.cha": chat(f"*CHI:\t{text} .") for side, text in texts.items()}
    return write_files(tmp_path, files | {"config/config.yaml": COMPARISONS + "contrasts: [{}]"})


def test_one_command_compares_and_ranks_and_the_ranking_stays_fresh(study):
    folder = study / "out/ranking/transcribe"

    def order():
        return [each["name"] for each in read_json(folder / "ranking.json")["ranking"]]

    done = snakemake(study)
    assert (done.returncode, order()) == (1, ["two", "one"]), done.stderr
    assert done.stderr.splitlines()[-1] == "  Results: out/ranking/transcribe"
    runs = [str(study / "out/latest" / name / "transcribe") for name in ("human-vs-one", "second")]
    assert main(["contrast", *runs, "--output", str(study / "by-hand")]) == 0
    assert contents(folder) == {p.name: p.read_bytes() for p in study.glob("by-hand/ranking.*")}
    again = snakemake(study, "contrasts")
    assert (again.returncode, "Rule: rank" in again.stderr) == (1, False)

    write_files(study, {"one/a.cha": (study / "human/a.cha").read_bytes()})
    (folder / "ranking.csv").write_text("my notes")
    done = snakemake(study, "out/ranking/transcribe/ranking.json")
    assert (done.returncode, order()) == (0, ["one", "two"]), done.stderr
    assert contents(folder / "kept") == {"edited/ranking.csv": b"my notes"}
    assert "ranking.csv was edited" in done.stderr


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{comparisons: [secnod, human-vs-one]}", "named 'secnod'; the nearest is 'second'"),
        ("{mode: align}", "two or more comparisons, all with the mode align"),
    ],
)
def test_a_wrong_entry_exits_2_before_writing(study, entry, message):
    write_files(study, {"config/config.yaml": f"{COMPARISONS}contrasts: [{entry}]"})
    done = snakemake(study)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (study / "out").exists()
