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
from benchmarks.verdicts import verdict

_WORDS = 2_000_000
_TOKEN_MODES = {"morphotag": "tagged", "align": "ud"}  # With the kind of text for each.
_OFFICIAL_SAMPLE = 50_000
_ALL_MODES = commands.compare_in_workflow(*commands.MODES)
# With its input in place the rule starts no job, after which Snakemake would idle for a second.
_EMPTY_SNAKEFILE = 'rule empty:\n    input: "Snakefile"\n'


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
        yield {"Case": f"transcribe, {kind}", "Measured": f"{ratios[-1]:.2f}x"}
    name = "transcribe against rustling + jiwer, geometric mean"
    yield verdict(name, geometric_mean(ratios), "x", 5)


def independent(bench: Bench) -> Iterator[Row]:
    both = {"transcribe": commands.compare("transcribe"), "meeteval": commands.MEETEVAL}
    ours, theirs = bench.measure_in_turn(both, bench.corpus("independent", _WORDS))
    name = "transcribe on independent transcripts against meeteval's cpWER"
    yield verdict(name, theirs.wall_s / ours.wall_s, "x", 15)


def one_hard_pair(kind: str, what: str, bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus(kind, 140_000, 140_000)
    ours = bench.measure(f"transcribe, {what}", commands.compare("transcribe"), corpus, repeats=1)
    yield verdict(f"peak memory, {what}", ours.peak_mb, " MB", 1000, at_most=True)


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


def token_mode(mode: str, kind: str, bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus(kind, _WORDS)
    ours = bench.measure(mode, commands.compare(mode), corpus)
    theirs, how = official_seconds(bench, corpus, "{left} {right}")
    yield verdict(f"{mode} against the official parser ({how})", theirs / ours.wall_s, "x", 40)


def disk(mode: str, kind: str, bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus(kind, 1_000_000)
    for rows, most in (("csv", 230), ("parquet", 60)):
        name, command = (
            f"{mode}, token_rows = {rows}",
            commands.compare(mode, f"--token-rows {rows}"),
        )
        megabytes = bench.measure(name, command, corpus, repeats=1).median.disk_mb
        yield verdict(f"disk for a million words, {name}", megabytes, " MB", most, at_most=True)


def l2(bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus("l2", _WORDS)
    ours = bench.measure("l2-morphotag", commands.L2, corpus)
    theirs, how = official_seconds(bench, corpus, "{left}")
    name = f"l2-morphotag against the official parser ({how})"
    yield verdict(name, theirs / ours.wall_s, "x", 50)


def two_cores(words: int, bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus("ud", words)
    one, two = (
        bench.measure("three modes, Snakemake", _ALL_MODES, corpus, cores) for cores in (1, 2)
    )
    name = f"two cores against one, on {one.words:,} words ({one.wall_s:.0f} s)"
    yield verdict(name, one.wall_s / two.wall_s, "x", 1.8)


def reruns(bench: Bench) -> Iterator[Row]:
    original = bench.corpus("ud", 2000 * 700)
    pairs = len(original.sizes)
    ours = commands.compare_in_workflow(*commands.MODES, config="token_rows=parquet")
    with bench.scratch() as folder:
        corpus = replace(original, folder=folder / "corpus")
        shutil.copytree(original.folder, corpus.folder)
        os.sync()
        run = partial(bench.run, corpus=corpus, folder=folder, cores=2)
        run(ours)
        (folder / "Snakefile").write_text(_EMPTY_SNAKEFILE)
        empty = Command("{bin}/snakemake -s Snakefile --cores 2", prints="Nothing to be done")
        empty_runs, unchanged_runs, changed_runs = [], [], []
        for _ in range(bench.repeats):
            empty_runs.append(run(empty))
            unchanged_runs.append(run(ours, computed=0, reused=pairs))
        file = min((corpus.folder / "right").iterdir())
        for _ in range(bench.repeats):
            os.sync()  # A person edits long after the last run has reached the disk.
            file.write_bytes(file.read_bytes().replace(b"@End", b"@Comment:\tchecked\n@End"))
            changed_runs.append(run(ours, computed=1, reused=pairs - 1))
    baseline = bench.record("one empty rule", replace(corpus, sizes=[]), 2, empty_runs)
    unchanged = bench.record("nothing changed", corpus, 2, unchanged_runs)
    changed = bench.record("one pair changed", corpus, 2, changed_runs)
    name = f"nothing changed in {pairs:,} pairs, against one empty rule"
    yield verdict(name, unchanged.wall_s / baseline.wall_s, "x", 1.5, at_most=True)
    name = f"one pair of {pairs:,} changed, against one empty rule"
    yield verdict(name, changed.wall_s / baseline.wall_s, "x", 2, at_most=True)


def memory(words: int, words_per_file: int, bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus("ud", words, words_per_file)
    ours = bench.measure("three modes, Snakemake", _ALL_MODES, corpus, cores=2, repeats=1)
    name = f"peak memory, {ours.files:,} pairs and {ours.words:,} words"
    yield verdict(name, ours.peak_mb, " MB", 1000, at_most=True)


def utr(bench: Bench) -> Iterator[Row]:
    for mode, command in commands.UTR_MODES.items():
        ours = bench.measure(f"utr-alignment, {mode}", command, bench.corpus("utr", 20_000, 20_000))
        name = f"{ours.name}, {ours.words:,} words a side"
        yield verdict(f"{name}: time", ours.wall_s, " s", 5, at_most=True)
        yield verdict(f"{name}: memory", ours.peak_mb, " MB", 500, at_most=True)


CASES: dict[str, Case] = {
    "transcribe": transcribe,
    "independent": independent,
    **{mode: partial(token_mode, mode, kind) for mode, kind in _TOKEN_MODES.items()},
    **{f"disk, {mode}": partial(disk, mode, kind) for mode, kind in _TOKEN_MODES.items()},
    "l2": l2,
    "two cores, 2 million words": partial(two_cores, _WORDS),
    "two cores, 4 million words": partial(two_cores, 2 * _WORDS),
    "reruns": reruns,
    "utr": utr,
    "memory, one speaker": partial(one_hard_pair, "monologue", "one speaker with many fillers"),
    "memory, 500 speakers": partial(one_hard_pair, "crowd", "500 speakers a side"),
    "memory, many pairs": partial(memory, 5_000_000, 100),
    "memory, many words": partial(memory, 20_000_000, 700),
}
