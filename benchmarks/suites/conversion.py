"""Conversion against the comparison that follows it, at two sizes. One core."""

from collections.abc import Iterator
from functools import partial

from benchmarks import commands
from benchmarks.bench import Bench, Case, Row
from benchmarks.corpus.formats import WRITERS

_WORDS = (500_000, 2_000_000)
_WORDS_PER_FILE = 4_000
_CONVERT = commands.cli("convert {right} --output {output} --jobs {cores}", produces="*.cha")


def convert(format: str, bench: Bench) -> Iterator[Row]:
    for words in _WORDS:
        corpus = bench.corpus(format, words, _WORDS_PER_FILE)
        converting = bench.measure(f"convert {format}", _CONVERT, corpus)
        with bench.scratch() as folder:
            bench.run(_CONVERT, corpus, folder)
            transcribe = commands.compare("transcribe")
            comparing = bench.measure("transcribe", transcribe, corpus, right=folder / "output")
        yield {
            "Format": format,
            "Words": converting.words,
            "Convert s": converting.wall_s,
            "Compare s": comparing.wall_s,
            "Ratio": converting.wall_s / comparing.wall_s,
            "Target": "2 at most",
        }


CASES: dict[str, Case] = {f"convert {format}": partial(convert, format) for format in WRITERS}
