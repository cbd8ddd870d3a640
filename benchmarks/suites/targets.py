"""The speed and memory targets, each with its figure and whether it is met."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import ceil
from statistics import geometric_mean

from benchmarks import commands
from benchmarks.bench import Bench, Case, Corpus, Row
from benchmarks.process import Command

_WORDS = 2_000_000
_OFFICIAL_SAMPLE = 50_000
_LONG_RUN_S = 20
_ALL_MODES = commands.compare_in_workflow(*commands.MODES)
# With its input in place the rule starts no job, after which Snakemake would idle for a second.
_EMPTY_SNAKEFILE = 'rule empty:\n    input: "Snakefile"\n'


def verdict(
    name: str, figure: float, unit: str, first: float | None, then: float, *, at_most: bool = False
) -> Row:
    def judge(target: float | None) -> str:
        if target is None:
            return ""
        met = figure <= target if at_most else figure >= target
        return f"{'≤' if at_most else '≥'} {target:.4g}{unit}: {'met' if met else 'NOT MET'}"

    shown = f"{figure:.2f}{unit}"
    return {"Target": name, "Measured": shown, "First": judge(first), "Then": judge(then)}


def transcribe(bench: Bench) -> Iterator[Row]:
    ratios = []
    for kind in ("ud", "legacy", "bilingual"):
        corpus = bench.corpus(kind, _WORDS)
        both = {
            "transcribe": commands.compare("transcribe"),
            "rustling + jiwer": commands.RUSTLING_JIWER,
        }
        ours, theirs = bench.measure_in_turn(both, corpus)
        ratios.append(theirs.wall_s / ours.wall_s)
        yield {"Target": f"transcribe, {kind}", "Measured": f"{ratios[-1]:.2f}x"}
    name = "transcribe against rustling + jiwer, geometric mean"
    yield verdict(name, geometric_mean(ratios), "x", 2, 4)


def independent(bench: Bench) -> Iterator[Row]:
    both = {"transcribe": commands.compare("transcribe"), "meeteval": commands.MEETEVAL}
    ours, theirs = bench.measure_in_turn(both, bench.corpus("independent", _WORDS))
    name = "transcribe on independent transcripts against meeteval's cpWER"
    yield verdict(name, theirs.wall_s / ours.wall_s, "x", None, 15)


def one_hard_pair(kind: str, what: str, bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus(kind, 140_000, 140_000)
    ours = bench.measure(f"transcribe, {what}", commands.compare("transcribe"), corpus, repeats=1)
    yield verdict(f"peak memory, {what}", ours.peak_mb, " MB", None, 1000, at_most=True)


def official_seconds(bench: Bench, corpus: Corpus, folders: str) -> tuple[float, str]:
    """The parser's time for the whole corpus, and how it was found."""
    command = commands.official_parser(folders)
    files = ceil(len(corpus.sizes) * bench.shrink(_OFFICIAL_SAMPLE) / sum(corpus.sizes))
    if bench.whole_official or files >= len(corpus.sizes):
        return bench.measure("official parser", command, corpus, repeats=1).wall_s, "all files"
    start_up = bench.measure("official parser, start-up", command, replace(corpus, sizes=[])).wall_s
    sample = bench.measure("official parser", command, replace(corpus, sizes=corpus.sizes[:files]))
    seconds = start_up + (sample.wall_s - start_up) * sum(corpus.sizes) / sample.words
    return seconds, f"{seconds:.0f} s, scaled from {files} of {len(corpus.sizes):,} files"


def token_modes(bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus("ud", _WORDS)
    ours = [bench.measure(mode, commands.compare(mode), corpus) for mode in ("morphotag", "align")]
    theirs, how = official_seconds(bench, corpus, "{left} {right}")
    for each in ours:
        name = f"{each.name} against the official parser ({how})"
        yield verdict(name, theirs / each.wall_s, "x", 10, 25)


def l2(bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus("l2", _WORDS)
    ours = bench.measure("l2-morphotag", commands.L2, corpus)
    theirs, how = official_seconds(bench, corpus, "{left}")
    name = f"l2-morphotag against the official parser ({how})"
    yield verdict(name, theirs / ours.wall_s, "x", 10, 40)


def two_cores(bench: Bench) -> Iterator[Row]:
    words, name = _WORDS, "three modes, Snakemake"
    one = bench.measure(name, _ALL_MODES, bench.corpus("ud", words))
    while one.wall_s < _LONG_RUN_S and not bench.quick:
        words *= 2
        one = bench.measure(name, _ALL_MODES, bench.corpus("ud", words))
    two = bench.measure(name, _ALL_MODES, bench.corpus("ud", words), cores=2)
    name = f"two cores against one, on a run of {one.wall_s:.0f} s"
    yield verdict(name, one.wall_s / two.wall_s, "x", None, 1.8)


def reruns(bench: Bench) -> Iterator[Row]:
    original = bench.corpus("ud", 2000 * 700)
    pairs = len(original.sizes)
    cold = bench.measure("cold, Snakemake", _ALL_MODES, original, cores=2)
    with bench.scratch() as folder:
        corpus = replace(original, folder=folder / "corpus")
        shutil.copytree(original.folder, corpus.folder)
        os.sync()
        run = partial(bench.run, corpus=corpus, folder=folder, cores=2)
        run(_ALL_MODES)
        (folder / "Snakefile").write_text(_EMPTY_SNAKEFILE)
        empty = Command("{bin}/snakemake -s Snakefile --cores 2", prints="Nothing to be done")
        empty_runs, unchanged_runs, changed_runs = [], [], []
        for _ in range(bench.repeats):
            empty_runs.append(run(empty))
            unchanged_runs.append(run(_ALL_MODES, computed=0, reused=pairs))
        file = min((corpus.folder / "right").iterdir())
        for _ in range(bench.repeats):
            os.sync()  # A person edits long after the last run has reached the disk.
            file.write_bytes(file.read_bytes().replace(b"@End", b"@Comment:\tchecked\n@End"))
            changed_runs.append(run(_ALL_MODES, computed=1, reused=pairs - 1))
    baseline = bench.record("one empty rule", replace(corpus, sizes=[]), 2, empty_runs)
    unchanged = bench.record("nothing changed", corpus, 2, unchanged_runs)
    changed = bench.record("one pair changed", corpus, 2, changed_runs)
    name = f"nothing changed in {pairs:,} pairs, against one empty rule"
    yield verdict(name, unchanged.wall_s / baseline.wall_s, "x", 2, 1.5, at_most=True)
    name = f"one pair of {pairs:,} changed, as a share of the cold run"
    yield verdict(name, 100 * changed.wall_s / cold.wall_s, "%", 100 / 3, 20, at_most=True)


def small_pair(bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus("ud", 700)
    measure = partial(bench.measure, repeats=3 * bench.repeats)
    importing = Command("{bin}/python -c 'import pandas'")
    pandas = measure("import pandas", importing, replace(corpus, sizes=[]))
    for mode in commands.MODES:
        ours = measure(mode, commands.compare(mode), corpus)
        name = f"{mode} on one small pair, against importing pandas"
        yield verdict(name, ours.wall_s / pandas.wall_s, "x", None, 1, at_most=True)


def memory(words: int, words_per_file: int, bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus("ud", words, words_per_file)
    ours = bench.measure("three modes, Snakemake", _ALL_MODES, corpus, cores=2, repeats=1)
    name = f"peak memory, {ours.files:,} pairs and {ours.words:,} words"
    yield verdict(name, ours.peak_mb, " MB", None, 1000, at_most=True)


def utr(bench: Bench) -> Iterator[Row]:
    for mode, command in commands.UTR_MODES.items():
        ours = bench.measure(f"utr-alignment, {mode}", command, bench.corpus("utr", 20_000, 20_000))
        name = f"{ours.name}, {ours.words:,} words a side"
        yield verdict(f"{name}: time", ours.wall_s, " s", None, 5, at_most=True)
        yield verdict(f"{name}: memory", ours.peak_mb, " MB", None, 500, at_most=True)


CASES: dict[str, Case] = {
    "transcribe": transcribe,
    "independent": independent,
    "morphotag and align": token_modes,
    "l2": l2,
    "two cores": two_cores,
    "reruns": reruns,
    "small pair": small_pair,
    "utr": utr,
    "memory, one speaker": partial(one_hard_pair, "monologue", "one speaker with many fillers"),
    "memory, 500 speakers": partial(one_hard_pair, "crowd", "500 speakers a side"),
    "memory, many pairs": partial(memory, 5_000_000, 100),
    "memory, many words": partial(memory, 20_000_000, 700),
}
