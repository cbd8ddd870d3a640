"""Every feature, through each of its interfaces, on each shape of input. One core."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from benchmarks import commands
from benchmarks.bench import Bench, Case, Row
from benchmarks.commands import cli, library, snakemake
from benchmarks.process import Command
from chatcompare.compare.modes import MODES

# Words a side, and words a file.
_SHAPES = {
    "one small file": (700, 700),
    "many small files": (300_000, 300),
    "a few long files": (300_000, 60_000),
}
_WORDS = 300_000

_MANIFEST = (
    "compare-runs manifest machine --artifacts {left} --output {output}/m.json "
    "--run-id a --source-id b --implementation c --command d --build e"
)
_DESCRIPTION = (
    "'run_id': 'a', 'source_id': 'b', "
    "'identity': {{'kind': 'human', 'protocol': 'c', 'cohort': 'd'}}"
)
_MANIFEST_ENTRY = "[{{'artifacts': {left!r}, 'output': 'output/m.json', " + _DESCRIPTION + "}}]"
_MANIFEST_CALL = (
    "chatcompare.author_manifest({left!r}, 'output/m.json', **{{" + _DESCRIPTION + "}})"
)
_FIRST_PAIR = "{left!r} + '/rec00000.cha', {right!r} + '/rec00000.cha'"
_ALL_PASSED = r"\b{computed} passed"
_UTSEG = (
    "eval utseg-replay post-chat --input-chat {input}/rec00000_pre_utseg.cha "
    "--evidence {input}/rec00000_post_chat_utseg_evidence.json "
    "--output-chat {input}/rec00000_post_utseg.cha"
)

# Each feature's kind of corpus, and its command in each interface.
_OVER_FOLDERS: dict[str, tuple[str, dict[str, Command]]] = {
    "manifest": (
        "ud",
        {
            "Snakemake": Command(
                f'{commands.SNAKEMAKE} manifests --config "manifests={_MANIFEST_ENTRY}"',
                produces="m.json",
            ),
            "command line": cli(_MANIFEST, produces="m.json"),
            "library": library(_MANIFEST_CALL, produces="m.json"),
        },
    ),
    **{
        mode: (
            "ud",
            {
                "Snakemake": commands.compare_in_workflow(mode),
                "command line": commands.compare(mode),
                "library": commands.compare_in_library(mode),
            },
        )
        for mode in MODES
    },
    "l2-morphotag": (
        "l2",
        {
            "Snakemake": snakemake("l2_morphotag", "input={left}"),
            "command line": commands.L2,
            "library": commands.job_in_library(
                "evaluate_l2({left!r}, {output!r}, jobs=1)", produces="per-word.csv"
            ),
        },
    ),
    "utr-alignment": ("utr", {"Snakemake": snakemake("utr_alignment")}),
    "utseg-replay": ("utseg", {"Snakemake": snakemake("utseg_replay")}),
    "fixtures": (
        "fixtures",
        {
            "Snakemake": replace(snakemake("regression_fixtures", tallies=0), prints=_ALL_PASSED),
            "command line": cli("fixtures run {input}", prints=_ALL_PASSED),
        },
    ),
}

# These take one recording, so they run on a short one and on one of two hours.
_OVER_ONE_FILE = {
    **{
        f"utr-alignment, {mode}, command line": ("utr", each)
        for mode, each in commands.UTR_MODES.items()
    },
    "utseg-replay, command line": ("utseg", cli(_UTSEG, prints="reproduced")),
    "compare_files, library": (
        "ud",
        library(
            f"print(chatcompare.compare_files({_FIRST_PAIR}, 'transcribe'))",
            prints="wer_rate",
        ),
    ),
}

# These read a finished transcription run. The other run compares the left side with itself.
_OVER_RUNS = {
    "review, command line": cli(
        "review {run} rec00000.cha --output {output}/page.html", produces="page.html"
    ),
    "export, command line": cli("export {run} --output {output}/tables", produces="**/*.parquet"),
    "contrast, command line": cli("contrast {run} {other_run}", prints="(?i)wer"),
    "ranking, command line": cli(
        "contrast {run} {other_run} {run} --output {output}", produces="ranking.html"
    ),
    "prune, command line": cli("prune {run}/../.. --keep 0 --dry-run", prints="would remove"),
    "contrast, library": library(
        "print(chatcompare.contrast_runs({run!r}, {other_run!r}))", prints="(?i)wer"
    ),
    "load_run, library": library(
        "print(len(chatcompare.load_run({run!r}).pairs))", prints=r"^{computed}\n"
    ),
}

# The modes that suit each kind of text.
_TEXTS = {
    "legacy": ("transcribe", "morphotag"),
    "bilingual": ("transcribe",),
    "cjk": ("transcribe", "morphotag"),
    "ca": ("transcribe",),
}


def _measure(
    name: str, command: Command, kind: str, words: int, per_file: int | None, bench: Bench
) -> None:
    bench.measure(name, command, bench.corpus(kind, words, per_file))


def _measure_over_runs(
    name: str, command: Command, words: int, per_file: int, bench: Bench
) -> None:
    corpus, transcribe = bench.corpus("bilingual", words, per_file), commands.compare("transcribe")
    with bench.scratch() as one, bench.scratch() as other:
        bench.run(transcribe, corpus, one)
        bench.run(transcribe, corpus, other, right=corpus.folder / "left")
        run, other_run = (str(each / "output/latest/transcribe") for each in (one, other))
        bench.measure(name, command, corpus, run=run, other_run=other_run)


def speaker_inference(bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus("meeting", _WORDS)
    ours = bench.measure("transcribe, 12 speakers inferred", commands.compare("transcribe"), corpus)
    theirs = bench.measure("rustling + meeteval's cpWER", commands.MEETEVAL, corpus)
    yield {"Ours": ours.name, "Peer": theirs.name, "Ratio": theirs.wall_s / ours.wall_s}


def _cases() -> Iterator[tuple[str, Case]]:
    for feature, (kind, interfaces) in _OVER_FOLDERS.items():
        for shape, size in _SHAPES.items():
            for interface, command in interfaces.items():
                name = f"{feature}, {interface}"
                yield f"{name}, {shape}", partial(_measure, name, command, kind, *size)
    for name, (kind, command) in _OVER_ONE_FILE.items():
        for words in (700, 20_000):
            yield f"{name}, {words} words", partial(_measure, name, command, kind, words, words)
    for name, command in _OVER_RUNS.items():
        for shape, size in _SHAPES.items():
            yield f"{name}, {shape}", partial(_measure_over_runs, name, command, *size)
    for kind, modes in _TEXTS.items():
        for mode in modes:
            name, command = f"{mode}, command line", commands.compare(mode)
            yield f"{name}, {kind} text", partial(_measure, name, command, kind, _WORDS, None)
    yield "speaker inference", speaker_inference


CASES = dict(_cases())
