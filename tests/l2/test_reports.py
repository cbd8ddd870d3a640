import contextlib
import json
import re
import shlex

import pytest
from support import (
    SHARED,
    chat,
    chatcompare,
    contents,
    counts,
    needs_shared,
    read_csv,
    snakemake,
    write_files,
)

import chatcompare as library

FILES = {
    "tagged/x/01.cha": chat(
        "*CHI:\tvaya@s gato@s .", "%mor:\tpropn|Vaya noun|gato .", languages="spa, eng"
    ),
    "tagged/y/01.cha": chat("*CHI:\tein cat@s .", "%mor:\tdet|ein L2|xxx .", languages="deu, eng"),
    "tagged/02.CHA": chat("*CHI:\tplain ."),
}
REPORTS = ("per-word.csv", "per-pair.csv", "flagged.csv", "summary.md", "report.html")


def eval_set(*entries):
    return "".join(json.dumps({"path": path, "pair_key": key}) + "\n" for path, key in entries)


def evaluate(folder, *flags):
    return chatcompare(
        "eval",
        "l2-morphotag",
        "--morphotag-output",
        "tagged",
        "--output",
        "out",
        *flags,
        cwd=folder,
    )


@pytest.fixture
def study(tmp_path):
    return write_files(tmp_path, FILES)


@pytest.mark.slow
def test_the_four_files_without_an_eval_set(study):
    done = evaluate(study)
    assert (done.returncode, done.stdout) == (
        0,
        "3 files, 3 @s words, 3 pairs\nSplice rate: 66.7%\nHeuristic-clean rate: 66.7%\n",
    )
    header = "file,pair_key,effective_lang,surface,mor_item,pos,lemma,features,gra_deprel,"
    header += "status,flags,line,speaker"
    flagged = 'y/01.cha,"deu,eng",eng,cat,L2|xxx,L2,xxx,,,l2xxx,L2Xxx,5,CHI'
    assert (study / "out/flagged.csv").read_text().splitlines() == [header, flagged]
    assert len(read_csv(study / "out/per-word.csv")) == 3
    assert (study / "out/per-pair.csv").read_text().splitlines()[1:] == [
        '"deu,eng",1,1,0,0.000,1,0.000,0,0,0.000,1,0,0,0,,0,1,0,0,0.000',
        "eng,1,0,0,,0,,0,0,,0,0,0,0,,0,0,0,1,1.000",
        '"eng,spa",1,2,2,1.000,0,1.000,0,2,1.000,0,0,0,0,"noun:1, propn:1",0,1,0,0,0.000',
    ]
    summary = (study / "out/summary.md").read_text()
    assert re.findall(r"^\| (?:deu,eng|eng|eng,spa) \|.*\| ([\w ]+) \|$", summary, re.M) == [
        "FAIL",
        "no data",
        "PASS",
    ]
    assert evaluate(study, "--strict").returncode == 1


def test_gates_pass_at_their_limits(tmp_path):
    def utterances(item, times):
        return ["*CHI:\tgato@s .", f"%mor:\t{item} ."] * times

    lines = utterances("L2|xxx", 1) + utterances("noun|gato-Fin", 9) + utterances("noun|gato", 90)
    write_files(tmp_path, {"tagged/a.cha": chat(*lines, languages="eng, spa")})
    assert library.evaluate_l2(tmp_path / "tagged", tmp_path / "out", strict=True).exit_code == 0
    write_files(tmp_path, {"tagged/a.cha": chat(*lines[:-2], languages="eng, spa")})
    assert library.evaluate_l2(tmp_path / "tagged", tmp_path / "out", strict=True).exit_code == 1


@pytest.mark.slow
def test_losses_are_listed_and_the_rest_is_reported(study):
    entries = (
        ("/old/x/01.cha", "one"),
        ("C:\\old\\y\\01.cha", "two"),
        ("gone.cha", "one"),
        ("bad.cha", "one"),
    )
    write_files(study, {"set.jsonl": eval_set(*entries), "tagged/bad.cha": b"@Begin\n\xff"})
    done = evaluate(study, "--eval-set", "set.jsonl")
    assert done.returncode == 2
    for told in (done.stderr, (study / "out/summary.md").read_text()):
        assert "set.jsonl:3: no file matches 'gone.cha'" in told
        assert "bad.cha:2: the file is not UTF-8" in told
    assert [
        (row["pair_key"], row["at_s_total"]) for row in read_csv(study / "out/per-pair.csv")
    ] == [("one", "2"), ("two", "1")]


@pytest.mark.slow
def test_an_absent_file_is_listed_though_others_have_its_name(study):
    entries = ("z/01.cha", "absent"), ("x/01.cha", "one"), ("y/01.cha", "two")
    write_files(study, {"set.jsonl": eval_set(*entries)})
    done = evaluate(study, "--eval-set", "set.jsonl")
    assert done.returncode == 2
    assert "left out: set.jsonl:1: no file matches 'z/01.cha'" in done.stderr
    assert [row["pair_key"] for row in read_csv(study / "out/per-pair.csv")] == ["one", "two"]


@pytest.mark.parametrize("code", ["eng", "ENG", "en"])
def test_added_function_words_count_under_any_form_of_the_code(study, code):
    write_files(study, {"words.toml": f'{code} = ["vaya"]'})
    library.evaluate_l2(study / "tagged", study / "out", function_words=study / "words.toml")
    assert read_csv(study / "out/per-word.csv")[0]["flags"] == "PropnForFunctionWord"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n{oops}\n", "set.jsonl:2: not valid JSON"),
        ('\n\n{"path": "02.cha"}', "set.jsonl:3: the key 'pair_key' is missing"),
        ('{"path": "02.cha", "pair_key": 7}', "set.jsonl:1: pair_key: should be a valid string"),
        (eval_set(("01.cha", "one")), "set.jsonl:1: 01.cha matches both x/01.cha and y/01.cha"),
        (
            eval_set(("a/02.cha", "one"), ("b/02.cha", "two")),
            "a/02.cha (line 1) and b/02.cha (line 2) both match",
        ),
        (eval_set(("other.cha", "one")), "holds no .cha file that set.jsonl names"),
    ],
)
def test_a_bad_eval_set_is_an_error_naming_the_line(study, text, message):
    write_files(study, {"set.jsonl": text})
    with pytest.raises(library.InputError, match=re.escape(message)), contextlib.chdir(study):
        library.evaluate_l2("tagged", "out", eval_set="set.jsonl")
    assert not (study / "out").exists()


@pytest.mark.slow
def test_only_an_edited_file_is_analysed_again(study):
    def run():
        config = {
            "input": "tagged",
            "output": "flow",
            "eval_set": "set.jsonl",
            "function_words": "words.toml",
        }
        done = snakemake(study, "l2_morphotag", **config)
        return done.stderr, read_csv(study / "flow/latest/l2_morphotag/per-word.csv")[0]

    write_files(
        study, {"set.jsonl": eval_set(("x/01.cha", "one"), ("y/01.cha", "two")), "words.toml": ""}
    )
    told, row = run()
    assert (counts(told), row["pair_key"], row["flags"]) == ([(2, 0)], "one", "")
    assert "l2_per_word" in told and "l2_per_pair" in told

    write_files(
        study,
        {
            "set.jsonl": eval_set(("x/01.cha", "new"), ("y/01.cha", "two")),
            "words.toml": 'eng = ["Vaya"]',
        },
    )
    told, row = run()
    assert (counts(told), row["pair_key"], row["flags"]) == (
        [(0, 2)],
        "new",
        "PropnForFunctionWord",
    )

    write_files(study, {"tagged/y/01.cha": chat("*CHI:\tnichts .")})
    assert counts(run()[0]) == [(1, 1)]

    published = contents(study / "flow/latest/l2_morphotag")
    command = shlex.split(published["summary.md"].decode().splitlines()[-1])
    chatcompare(*command[1:], cwd=study)
    assert {name: (study / "l2-report" / name).read_bytes() for name in REPORTS} == published


@pytest.mark.slow
def test_users_text_stays_text(study):
    write_files(study, {"set.jsonl": eval_set(("x/01.cha", "=a|<b>*"))})
    evaluate(study, "--eval-set", "set.jsonl")
    assert read_csv(study / "out/per-pair.csv")[0]["pair_key"] == "'=a|<b>*"
    assert r"| =a\|\<b\>\* |" in (study / "out/summary.md").read_text()
    assert library.load_run(study / "out").table("per_pair")["pair_key"].tolist() == ["=a|<b>*"]


@needs_shared
def test_real_tagger_output_gives_its_published_table(tmp_path):
    source = SHARED / "l2-outputs"
    assert (
        library.evaluate_l2(
            source, tmp_path, eval_set=source / "eval-set.jsonl", strict=True
        ).exit_code
        == 0
    )
    assert (tmp_path / "per-pair.csv").read_text() in (source / "SOURCE.md").read_text("utf-8")
    rows = {(row["file"], row["surface"]): row for row in read_csv(tmp_path / "per-word.csv")}
    assert rows["cat_spa.cha", "cole"]["gra_deprel"] == "OBL"


@pytest.mark.parametrize("target", ["absent.cha", "link.cha", "good.cha/inside"])
def test_a_link_that_leads_nowhere_is_listed_and_the_rest_reported(tmp_path, target):
    write_files(tmp_path, {"in/good.cha": chat("*CHI:\tsí@s .")})
    (tmp_path / "in" / "link.cha").symlink_to(target)
    outcome = library.evaluate_l2(tmp_path / "in", tmp_path / "out")
    assert outcome.exit_code == 2
    assert "left out: link.cha" in outcome.describe()
    assert len(read_csv(tmp_path / "out" / "per-word.csv")) == 1
