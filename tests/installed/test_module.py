"""The workflow as a module of another. Each test runs the Snakefile that the manual shows."""

import os
import re
import shutil

import pytest
from support import PROJECT, chat, contents, counts, read_csv, run, write_files

MANUAL = (PROJECT / "docs" / "module.md").read_text()
SNAKEFILE = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
NAMES = ("bath", "lunch", "park")

pytestmark = pytest.mark.slow
thorough = pytest.mark.skipif(
    not os.environ.get("CHATCOMPARE_TEST_INSTALL"),
    reason="slow; set CHATCOMPARE_TEST_INSTALL=1, as .ci/run does",
)


def edited(*changes, text=SNAKEFILE):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture
def study(tmp_path):
    for name in NAMES:
        files = {
            f"reviewed/{name}.cha": chat(f"*CHI:\twe are going to the {name} ."),
            f"drafts/{name}.cha": chat(f"*CHI:\twe are gonna the {name} ."),
        }
        write_files(tmp_path, files)
    return tmp_path


def importer(folder, snakefile=SNAKEFILE, *arguments):
    write_files(folder, {"Snakefile": snakefile})
    return run("snakemake", "--cores", 2, "--scheduler", "greedy", *arguments, cwd=folder)


def error_rates(output):
    return [float(row["wer_rate"]) for row in read_csv(output / "latest/transcribe/pairs.csv")]


def test_the_manual_compares_after_its_own_rule_and_then_only_what_changes(study):
    first = importer(study)
    assert (first.returncode, counts(first.stderr)) == (0, [(3, 0)])
    assert error_rates(study / "compared") == [0, 0, 0]
    before = contents(study / "compared/runs")

    second = importer(study)
    assert (second.returncode, counts(second.stderr)) == (0, [(0, 3)])
    assert contents(study / "compared/runs") == before

    write_files(study, {"drafts/lunch.cha": chat("*CHI:\twe are gonna the beach .")})
    third = importer(study)
    assert (third.returncode, counts(third.stderr)) == (0, [(1, 2)])
    assert sorted(error_rates(study / "compared")) == pytest.approx([0, 0, 1 / 6], abs=1e-4)


def test_a_prefix_moves_nothing(study):
    done = importer(
        study, edited(("    config:\n", '    prefix:\n        "elsewhere"\n    config:\n'))
    )
    assert (done.returncode, counts(done.stderr)) == (0, [(3, 0)])
    assert not (study / "elsewhere").exists()


def test_a_later_rule_is_fresh_after_any_edit(study):
    def copied_rates(*arguments):
        done = importer(study, SNAKEFILE, "table.csv", *arguments)
        assert done.returncode == 0, done.stderr
        assert read_csv(study / "table.csv") == read_csv(
            study / "compared/latest/transcribe/pairs.csv"
        )
        return [float(row["wer_rate"]) > 0 for row in read_csv(study / "table.csv")]

    def edit_in_disguise(old, new):
        path = study / "reviewed/bath.cha"
        before = path.stat()
        path.write_bytes(path.read_bytes().replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert copied_rates() == [False] * 3
    assert "Nothing to be done" in importer(study, SNAKEFILE, "table.csv").stderr
    edit_in_disguise(b"bath", b"path")
    importer(study, SNAKEFILE, "--dry-run")
    assert copied_rates() == [True, False, False]
    edit_in_disguise(b"path", b"bath")
    shutil.rmtree(study / ".snakemake")
    assert copied_rates("--rerun-triggers", "mtime") == [False] * 3


def test_a_module_converts_and_ranks_what_its_importer_makes(study):
    for name in NAMES:
        files = {f"drafts/{name}.txt": f"we are gonna the {name}", f"raw/{name}.txt": "we are"}
        write_files(study, files)
    comparison = '{"left": "reviewed", "right": "respelled", "output": "compared"}'
    snakefile = edited(
        (".cha", ".txt"),
        (f"{comparison}],", f"{comparison}, {comparison.replace('respelled', 'raw')}],"),
        ('"after"', '"contrasts": [{}], "after"'),
        ("latest/transcribe/pairs.csv", "ranking/transcribe/ranking.csv"),
    )

    def order():
        done = importer(study, snakefile, "table.csv")
        assert done.returncode == 0, done.stderr
        assert "rule evaluation_convert:" in done.stderr
        return list(dict.fromkeys(row["name"] for row in read_csv(study / "table.csv")))

    assert order() == ["respelled", "raw"]
    write_files(study, {f"drafts/{name}.txt": "no" for name in NAMES})
    assert order() == ["raw", "respelled"]


@thorough
def test_a_run_may_be_one_directory_output(study):
    snakefile = edited(
        ('"drafts/{name}.cha",', '"drafts",'),
        ('"respelled/{name}.cha",\n', 'directory("respelled"),\n'),
        ("sed 's/gonna/going to/g' {input:q} >", "cp -r reviewed"),
        ('"after": RESPELLED', '"after": "respelled"'),
    )
    done = importer(study, snakefile)
    assert (done.returncode, counts(done.stderr)) == (0, [(3, 0)])


@thorough
def test_two_modules_and_an_adjusted_rule_work_side_by_side(study):
    module = SNAKEFILE[SNAKEFILE.index("module evaluation") : SNAKEFILE.index("rule table")]
    second = edited(
        ("evaluation", "raw"), ("respelled", "drafts"), ("compared", "raw"), text=module
    )
    adjusted = "use rule compare from evaluation as evaluation_compare with:\n    priority: 5\n\n"
    snakefile = edited(
        ("rule all:", f"{second}{adjusted}rule all:"),
        ("compare_runs.input,\n", "compare_runs.input,\n        rules.raw_compare_runs.input,\n"),
    )
    write_files(study, {"reviewed/park.cha": b"not CHAT"})
    done = importer(study, snakefile)
    assert (done.returncode, counts(done.stderr)) == (2, [(3, 0), (3, 0)])


@thorough
@pytest.mark.parametrize(("has_hooks", "exit_code"), [(True, 2), (False, 0)])
def test_an_unpairable_pair_is_told_and_the_hook_gives_its_code(study, has_hooks, exit_code):
    write_files(study, {"drafts/park.cha": b"not CHAT"})
    done = importer(study, SNAKEFILE if has_hooks else SNAKEFILE.partition("onsuccess:")[0])
    assert done.returncode == exit_code
    assert done.stderr.count("1 unpairable") == 1


@thorough
def test_a_refusal_is_the_last_word(study):
    (study / "empty").mkdir()
    done = importer(study, edited(('"left": "reviewed"', '"left": "empty"')))
    assert done.returncode == 2
    assert re.match("error: .* empty: no file has", done.stderr.splitlines()[-1])


@thorough
def test_the_importers_own_failure_stays_its_own(study):
    done = importer(
        study, edited(("compare_runs.input,\n", 'compare_runs.input,\n    shell: "exit 2"\n'))
    )
    assert (done.returncode, counts(done.stderr)) == (1, [(3, 0)])
    assert "returned non-zero exit status 2" in done.stderr
    assert "did not finish" not in done.stderr
