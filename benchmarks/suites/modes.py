"""The speed and memory targets of `diarize`, `measures` and `coding`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import ceil

from benchmarks import commands
from benchmarks.bench import Bench, Case, Corpus, Row
from benchmarks.process import Command
from benchmarks.verdicts import verdict

# Words in all, and in a file. 40,000 words take four and a half hours to say.
_SIZES = {"many short recordings": (2_000_000, 700), "a few long ones": (320_000, 40_000)}
_PYANNOTE_SAMPLE = 40_000
_TIMES_TRANSCRIBE = {"measures": 1, "coding": 3}


def _peer(script: str) -> Command:
    return Command(f"{{peers}}/python {{scripts}}/{script} {{computed}} {{left}} {{right}}", 1)


def _pyannote_seconds(bench: Bench, corpus: Corpus) -> tuple[float, str]:
    """Its time for the whole corpus, scaled from that for the first files."""
    command, name = _peer("pyannote_metrics.py"), "pyannote.metrics"
    files = ceil(len(corpus.sizes) * bench.shrink(_PYANNOTE_SAMPLE) / sum(corpus.sizes))
    files = min(files, len(corpus.sizes))
    start_up = bench.measure(f"{name}, start-up", command, replace(corpus, sizes=[])).wall_s
    sample = bench.measure(name, command, replace(corpus, sizes=corpus.sizes[:files]), repeats=1)
    seconds = start_up + (sample.wall_s - start_up) * sum(corpus.sizes) / sample.words
    return seconds, f"{seconds:.0f} s, scaled from {files} of {len(corpus.sizes):,} files"


def diarize(kind: str, name: str, size: tuple[int, int], bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus(kind, *size)
    both = {"diarize": commands.compare("diarize"), "spy-der": _peer("spy_der.py")}
    ours, spy_der = bench.measure_in_turn(both, corpus)
    pyannote_s, how = _pyannote_seconds(bench, corpus)
    yield verdict(f"{name}, against pyannote.metrics ({how})", pyannote_s / ours.wall_s, "x", 20)
    yield verdict(f"{name}, against spy-der", spy_der.wall_s / ours.wall_s, "x", 2)
    yield verdict(f"{name}: memory", ours.peak_mb, " MB", 1000, at_most=True)


def against_transcribe(name: str, size: tuple[int, int], bench: Bench) -> Iterator[Row]:
    for kind in ("ud", "meeting"):
        modes = {mode: commands.compare(mode) for mode in ("transcribe", *_TIMES_TRANSCRIBE)}
        transcribe, *others = bench.measure_in_turn(modes, bench.corpus(kind, *size))
        for ours, most in zip(others, _TIMES_TRANSCRIBE.values(), strict=True):
            case, ratio = f"{ours.name}, {kind}, {name}", ours.wall_s / transcribe.wall_s
            yield verdict(f"{case}, in times transcribe", ratio, "x", most, at_most=True)
            yield verdict(f"{case}: memory", ours.peak_mb, " MB", 1000, at_most=True)


CASES: dict[str, Case] = {
    **{
        case: partial(diarize, kind, case, size)
        for kind, format in (("turns", "RTTM"), ("spoken-turns", "CHAT"))
        for name, size in _SIZES.items()
        for case in [f"diarize, {format}, {name}"]
    },
    **{
        f"against transcribe, {name}": partial(against_transcribe, name, size)
        for name, size in _SIZES.items()
    },
}
