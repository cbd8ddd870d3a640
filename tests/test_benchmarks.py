"""The benchmarks' inputs are what they claim to be, and a run that fails gives no figure."""

import json
import os
import sys
from collections import Counter

import pytest
from rapidfuzz.distance import Levenshtein
from support import PROJECT, SHARED, needs_shared, run

from chatcompare import compare_files
from chatcompare.chat.lexemes import WOR_WORD
from chatcompare.chat.morphology import Annotation, Morphology
from chatcompare.chat.timing import WordTimes
from chatcompare.chat.transcript import Transcript

if sys.platform != "linux":
    pytest.skip("the benchmarks need Linux", allow_module_level=True)

sys.path.insert(0, str(PROJECT))

from benchmarks.bench import Bench, Corpus, Measurement
from benchmarks.corpus.folders import file_sizes
from benchmarks.corpus.recording import Recording
from benchmarks.corpus.retiming import write_retimed
from benchmarks.process import Command, Costs, RunFailed
from benchmarks.suites import targets
from benchmarks.tables import markdown
from benchmarks.verdicts import verdict


def generated(kind, number=0, words=3000):
    return [text.encode() for text in Recording(kind, number, words).pair_files().values()]


def spoken(transcript):
    return transcript.texts_at(transcript.positions(WOR_WORD))


@pytest.mark.parametrize("kind", ["ud", "legacy", "bilingual", "l2", "cjk", "meeting", "asr"])
def test_generated_text_is_read_without_a_warning(kind):
    for data in generated(kind):
        transcript = Transcript(data)
        states = set(Morphology(transcript).states.tolist())
        WordTimes(transcript)
        assert transcript.warnings.counted() == []
        assert 2900 < len(spoken(transcript)) < 3400
        assert (states == {Annotation.COMPLETE}) == (kind in ("ud", "legacy", "l2"))


def test_only_one_tagging_is_timed_as_in_the_real_pair():
    assert [b"%wor" in side for side in generated("tagged")] == [True, False]


def test_a_recording_depends_only_on_its_arguments():
    first = generated("ud", 1)
    assert generated("ud", 2) != first
    assert generated("ud", 1) == first


def test_ud_pairs_have_the_same_words_at_other_times():
    pairs = [generated("ud", number, 700) for number in range(10)]
    for left, right in pairs:
        assert spoken(Transcript(left)) == spoken(Transcript(right))
        timed = [{line for line in side.splitlines() if b"\x15" in line} for side in (left, right)]
        assert len(timed[0] & timed[1]) < 0.1 * len(timed[0])


@pytest.mark.parametrize(
    ("kind", "rate"), [("legacy", 0.006), ("bilingual", 0.02), ("cjk", 0.05), ("ca", 0.35)]
)
def test_the_sides_differ_as_much_as_real_ones(kind, rate):
    left, right = (spoken(Transcript(data)) for data in generated(kind, words=20_000))
    assert Levenshtein.distance(left, right) / len(left) == pytest.approx(rate, rel=0.25)


@pytest.mark.parametrize(("words", "per_file", "files"), [(5000, 100, 50), (9, 700, 1)])
def test_file_sizes_add_up(words, per_file, files):
    sizes = file_sizes("ud", words, per_file)
    assert (sum(sizes), len(sizes)) == (words, files)


def profile(files):
    transcripts = [Transcript(data) for data in files]
    words = [word.lower() for each in transcripts for word in spoken(each)]
    lines = Counter(
        line.partition(b"\t")[2].partition(b"\x15")[0]
        for data in files
        for line in data.splitlines()
        if line.startswith(b"*")
    )
    figures = {
        "bytes a word": sum(map(len, files)) / len(words),
        "words an utterance": len(words) / lines.total(),
        "vocabulary": len(set(words)),
    }
    return figures, 1 - len(lines) / lines.total(), len(words)


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize(
    ("kind", "folder"),
    [
        ("ud", "enni-ud/with-wor"),
        ("legacy", "brown-eve/early"),
        ("bilingual", "bangor-siarad/beta"),
        ("cjk", "hkcancor"),
    ],
)
def test_generated_text_is_like_the_real_and_repeats_itself_no_more(kind, folder):
    files = [file.read_bytes() for file in (SHARED / "corpora" / folder).glob("*.cha")]
    real, really_repeated, words = profile(files)
    sizes = enumerate(file_sizes(kind, words, None))
    ours, repeated, _ = profile([generated(kind, number, size)[0] for number, size in sizes])
    assert ours == pytest.approx(real, rel=0.16)
    assert repeated <= really_repeated


@pytest.fixture
def measure(tmp_path):
    def measure(code, **signs):
        command = Command(f'{{bin}}/python -c "{code}"', **signs)
        return Bench(tmp_path, repeats=1).measure("it", command, Corpus("", tmp_path, [5, 5]))

    return measure


@pytest.mark.parametrize(
    ("code", "signs", "cause"),
    [
        ("print('2 computed, 0 reused'); exit(2)", {"tallies": 1}, "exit 2"),
        ("print('0 computed, 2 reused, 0 unpairable')", {"tallies": 1}, r"\[0, 2, 0\]"),
        ("print('2 computed, 0 reused, 1 unpairable')", {"tallies": 1}, r"\[2, 0, 1\]"),
        ("print('2 computed, 0 reused, 0 unpairable')", {"tallies": 3}, "computed, reused"),
        ("open({output!r} + '/a.csv', 'w')", {"produces": "*.csv"}, "wrote no"),
        ("print('1 passed')", {"prints": "{computed} passed"}, "did not print 2 passed"),
    ],
)
def test_a_run_that_did_not_do_its_work_gives_no_figure(measure, code, signs, cause):
    with pytest.raises(RunFailed, match=cause):
        measure(code, **signs)


def test_a_run_is_pinned_and_its_largest_process_measured(measure, tmp_path):
    child = "os.fork() or (b'x' * 200_000_000, os._exit(0)); os.wait()"
    code = f"import os; {child}; print('cores', len(os.sched_getaffinity(0)))"
    assert 200 < measure(code, prints="cores 1\n").peak_mb < 250
    assert measure("pass").peak_mb < 30
    assert os.listdir(tmp_path) == []


def test_the_official_parsers_start_up_is_counted_once(tmp_path):
    class Imagined(Bench):
        def measure(self, name, command, corpus):
            costs = Costs(3 + sum(corpus.sizes) / 10_000, 0, 0, 0, 0, 0)
            return Measurement(name, "", len(corpus.sizes), sum(corpus.sizes), 1, [costs])

    corpus = Corpus("", tmp_path, [500, 1500] * 1000)
    seconds, how = targets.official_seconds(Imagined(tmp_path), corpus, "{left}")
    assert (seconds, how) == (203, "203 s, scaled from 50 of 2,000 files")


def test_targets_are_judged_in_their_own_direction():
    rows = [verdict("speed", 3, "x", 4), verdict("a|b", 900, " MB", 1000, at_most=True)]
    assert markdown(rows).splitlines() == [
        r"| Case  | Measured  | Target         |",
        r"| ----- | --------- | -------------- |",
        r"| speed | 3.00x     | ≥ 4x: NOT MET  |",
        r"| a\|b  | 900.00 MB | ≤ 1000 MB: met |",
    ]


def test_a_second_timing_keeps_the_words_and_moves_the_times(tmp_path):
    (tmp_path / "a.cha").write_bytes(generated("ud")[0])
    write_retimed(tmp_path, tmp_path / "retimed")
    totals = compare_files(tmp_path / "a.cha", tmp_path / "retimed/a.cha", "align")["totals"]
    assert totals["left_timed"] == totals["right_timed"] > 2800
    assert 10 < totals["mean_delta_ms"] < 225


@pytest.mark.slow
def test_a_quick_run_prints_and_saves_its_figures(tmp_path):
    saved = tmp_path / "figures.json"
    options = ["--quick", "--only", "utr", "--work", tmp_path, "--json", saved]
    done = run("benchmarks", *options, cwd=PROJECT)
    assert done.returncode == 0, done.stderr
    runs = json.loads(saved.read_text())["suites"]["targets"]["measurements"]
    assert [each["name"] for each in runs] == ["utr-alignment, exact", "utr-alignment, fuzzy"]
    assert f"{runs[0]['runs'][0]['wall_s']:.2f} s" in done.stdout


def test_a_failed_case_is_shown_and_fails_the_command(tmp_path):
    options = ["--only", "cabnc", "--work", tmp_path, "--corpora", tmp_path]
    done = run("benchmarks", "real", *options, cwd=PROJECT)
    assert done.returncode == 1
    assert "FAILED" in done.stdout and "has no transcripts" in done.stdout


@pytest.mark.slow
def test_generated_evidence_is_reproduced_and_generated_fixtures_pass(tmp_path):
    cases = ["--only", "utseg-replay, command line, 700", "--only", "fixtures, command line, many"]
    done = run("benchmarks", "features", "--quick", *cases, "--work", tmp_path, cwd=PROJECT)
    assert done.returncode == 0, done.stderr
    assert "| utseg-replay, command line" in done.stdout
    assert "| fixtures, command line" in done.stdout
