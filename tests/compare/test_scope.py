"""`scope` and `gems` in every mode, and by every route."""

import tomllib

import pytest
from support import annotated, chat, chatcompare, plan, read_csv, read_json, write_files

import chatcompare as library
from chatcompare.compare.modes import MODES

BEFORE, SAMPLE, AFTER = "good morning all", "the snail hid under a leaf", "see you soon then"
RECORDING = annotated(f"{BEFORE} {SAMPLE}") + annotated(AFTER, start_ms=900)
GEM = [*annotated(BEFORE), "@G:\tSnail", *annotated(SAMPLE, start_ms=300), "@G:\tend"]


@pytest.mark.parametrize("mode", ["transcribe", "morphotag", "align"])
@pytest.mark.parametrize(
    ("left", "options", "left_out"),
    [(annotated(SAMPLE, start_ms=300), {"scope": "shared"}, 0), (GEM, {"gems": ["snail"]}, 3)],
)
def test_a_mode_sees_only_the_words_in_scope(compare, mode, left, options, left_out):
    result = compare(left, RECORDING, mode, **options)
    totals = result["totals"]
    assert (totals["left_words"], totals["right_words"]) == (6, 6)
    assert (totals["left_words_out_of_scope"], totals["right_words_out_of_scope"]) == (left_out, 7)
    assert totals[MODES[mode].headline_rates()[0].key] == (mode != "transcribe")
    assert result["left_warnings"] == result["right_warnings"] == []


def test_marks_out_of_scope_excuse_nothing(compare):
    left = ["@G:\ta", "*CHI:\tone two .", "@G:\tb", "*CHI:\txxx &-um &*CHI:yes a [: um] [/] b ."]
    right = ["@G:\ta", "*CHI:\tone two um yes ."]
    assert compare(left, right, gems=["a"])["totals"]["insertions"] == 2


def test_a_head_out_of_scope_is_named_and_differs_from_one_in_scope(compare):
    left, right = annotated("so we ran off home"), annotated("we ran off home")
    result = compare(left, right, "morphotag", scope="shared")
    assert [row["left_head"] for row in result["tokens"]] == ["so"] * 4
    assert result["axes"]["dependency_head"] == {"comparable": 4, "differing": 4}
    gem = ["@G:\ta", *annotated("so we ran off home")]
    assert compare(gem, left, "morphotag", gems=["a"])["totals"]["analysis_agreement_rate"] == 1


@pytest.fixture
def study(tmp_path):
    words = [f"w{n}" for n in range(100)]
    sample = chat("@G:\tplay", f"*CHI:\t{' '.join(words[30:70])} .")
    heard = chat(f"*PAR0:\t{' '.join(words).replace('w50', 'oops')} .")
    files = {"left/a.cha": sample, "right/a.cha": heard, "left/alone.cha": sample}
    return write_files(tmp_path, files)


def run_flags(folder, *flags):
    folders = ("--left", "left", "--right", "right", "--output", "out")
    return chatcompare("compare-runs", "transcribe", *folders, *flags, cwd=folder)


@pytest.mark.slow
def test_an_incomplete_pair_is_offered_scope_before_a_hold_out(study):
    done = run_flags(study)
    assert "Scored 1 of 2 left files: all their words." in done.stdout + done.stderr
    assert done.stderr.index("--scope shared") < done.stderr.index("hold them out")
    (suspect,) = read_json(study / "out/latest/transcribe/report.json")["aggregate"][
        "suspect_pairs"
    ]
    assert 'scope = "shared"' in suspect["plan_lines"].splitlines()[0]
    assert tomllib.loads(suspect["plan_lines"])["held_out"][0]["left"] == "a.cha"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "key", "words"),
    [
        (["--scope", "shared"], 'scope = "shared"', "the stretch that both sides cover"),
        (["--gem", "play"], 'gems = ["play"]', 'the gem "play"'),
    ],
)
def test_flags_and_plans_agree(study, flags, key, words):
    done = run_flags(study, *flags)
    assert f"{words}; 0 left and 60 right words were left out." in done.stdout + done.stderr
    latest = study / "out/latest/transcribe"
    by_flags = read_json(latest / "report.json")
    assert (by_flags["aggregate"]["wer_rate"], by_flags["aggregate"]["suspect_pairs"]) == (
        0.025,
        [],
    )
    assert [row["right_text"] for row in read_csv(latest / "differences.csv")] == ["oops"]
    write_files(study, {"plan.toml": plan(top=key)})
    library.run_plan(study / "plan.toml", jobs=1)
    assert read_json(latest / "report.json") == by_flags


@pytest.mark.slow
def test_a_misspelt_gem_is_an_error(study):
    done = run_flags(study, "--gem", "plya")
    assert done.returncode == 2
    assert 'no gem "plya"; its gems are "play"' in done.stderr


def test_a_refusal_lists_the_faults_of_both_files(tmp_path):
    files = {"left/a.cha": chat("loose", "*CHI:\tno] ."), "right/a.cha": chat("*CHI:\t[ yes .")}
    write_files(tmp_path, files)
    library.compare_folders(tmp_path / "left", tmp_path / "right", tmp_path / "out", jobs=1)
    (pair,) = read_json(tmp_path / "out/latest/transcribe/report.json")["pairs"]
    reason = pair["outcome"]["reason"]
    places = [(each["side"], each["line"]) for each in reason["diagnostics"]]
    assert places == [("left", 5), ("left", 6), ("right", 5)]
    assert reason["detail"].splitlines()[2].startswith("right file a.cha:5: unbalanced")
    with pytest.raises(library.InputError, match=r"(?s)left.a.cha:5: .*:6: .*right.a.cha:5: "):
        library.compare_files(tmp_path / "left/a.cha", tmp_path / "right/a.cha")


def test_a_refusal_lists_the_faults_of_both_files_in_other_formats(tmp_path):
    paths = [write_files(tmp_path, {name: "{"}) / name for name in ("a.json", "b.eaf")]
    folder = library.compare_folders(*paths, tmp_path / "out", jobs=1).folder
    (pair,) = read_json(f"{folder}/report.json")["pairs"]
    places = [(each["side"], each["line"]) for each in pair["outcome"]["reason"]["diagnostics"]]
    assert places == [("left", 1), ("right", 1)]
    with pytest.raises(library.InputError, match=r"(?s)a.json:1: .*b.eaf:1: "):
        library.compare_files(*paths)
