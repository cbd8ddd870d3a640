"""How time, memory, jobs and disk grow with the corpus: one run each, through Snakemake."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import commands
from benchmarks.bench import Bench, Case, Row

_CORES = 2
_RECORDINGS = 40
_RECORDING_BYTES = 100_000_000

# Words a side, and words a file.
_SIZES = {
    "5,000 pairs": (500_000, 100),
    "50,000 pairs": (5_000_000, 100),
    "2 million words": (2_000_000, 700),
    "20 million words": (20_000_000, 700),
    "one pair of 500,000 words": (500_000, 500_000),
}


def grow(mode: str, words: int, words_per_file: int, bench: Bench) -> None:
    # The long pair's sides differ, as its edit distance would otherwise cost nothing.
    kind = "legacy" if words == words_per_file and mode != "align" else "ud"
    corpus = bench.corpus(kind, words, words_per_file)
    bench.measure(mode, commands.compare_in_workflow(mode), corpus, _CORES, repeats=1)


def media(bench: Bench) -> Iterator[Row]:
    original = bench.corpus("ud", 140_000)
    command, size = commands.compare_in_workflow("transcribe"), bench.shrink(_RECORDING_BYTES)
    with bench.scratch() as folder:
        corpus = replace(original, name="ud with media", folder=folder / "corpus")
        shutil.copytree(original.folder, corpus.folder)
        recordings = [corpus.folder / "left" / f"rec{each:05}.wav" for each in range(_RECORDINGS)]
        for recording in recordings:
            recording.write_bytes(os.urandom(size))
        for name, reused in (("first run", 0), ("nothing changed", len(corpus.sizes))):
            _evict(recordings)
            counts = {"computed": len(corpus.sizes) - reused, "reused": reused}
            costs = bench.run(command, corpus, folder, cores=_CORES, **counts)
            bench.record(name, corpus, _CORES, [costs])
            yield {
                "Root with media": name,
                "MB of media": round(size * _RECORDINGS / 1e6),
                "MB read, Python's own files included": round(costs.read_mb),
            }


def _evict(files: list[Path]) -> None:
    """Drop files from the page cache, so that reading them by any means is counted."""
    for file in files:
        with file.open("rb") as opened:
            os.fsync(opened)
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


CASES: dict[str, Case] = {
    f"{mode}, {name}": partial(grow, mode, *size)
    for mode in commands.MODES
    for name, size in _SIZES.items()
}
CASES["media"] = media
