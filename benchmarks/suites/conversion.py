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
    kind, mode = ("turns", "diarize") if format == "rttm" else (format, "transcribe")
    for words in _WORDS:
        corpus = bench.corpus(kind, words, _WORDS_PER_FILE)
        converting = bench.measure(f"convert {format}", _CONVERT, corpus)
        with bench.scratch() as folder:
            bench.run(_CONVERT, corpus, folder)
            sides = {"right": folder / "output"}
            if format == "rttm":  # Its left side is RTTM too, and converting that is no comparing.
                (folder / "left").mkdir()
                bench.run(_CONVERT, corpus, folder / "left", right=corpus.folder / "left")
                sides["left"] = folder / "left" / "output"
            comparing = bench.measure(mode, commands.compare(mode), corpus, 1, None, **sides)
        yield {
            "Format": format,
            "Words": converting.words,
            "Convert s": converting.wall_s,
            "Compare s": comparing.wall_s,
            "Ratio": converting.wall_s / comparing.wall_s,
            "Target": "2 at most",
        }


CASES: dict[str, Case] = {
    f"convert {format}": partial(convert, format) for format in (*WRITERS, "rttm")
}
