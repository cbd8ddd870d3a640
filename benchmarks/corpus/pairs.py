"""Writes `left/` and `right/`: `python -m benchmarks.corpus.pairs KIND WORDS FOLDER`."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.corpus.kinds import KINDS
from benchmarks.corpus.notation import Side
from benchmarks.corpus.speech import revise, speak
from benchmarks.corpus.vocabulary import Vocabulary


@cache
def _vocabulary(kind: str) -> Vocabulary:
    return Vocabulary(KINDS[kind])


def recording(kind: str, number: int, words: int) -> tuple[Side, Side]:
    """Two transcripts of one recording, which depend on nothing but the arguments."""
    chance = np.random.default_rng([number, *kind.encode()])
    speech = speak(KINDS[kind], words, chance)
    revised = revise(KINDS[kind], speech, chance)
    vocabulary = _vocabulary(kind)
    return Side(speech, vocabulary, is_left=True), Side(revised, vocabulary, is_left=False)


def file_sizes(words: int, words_per_file: int) -> list[int]:
    """Sizes from half to one and a half times the mean, which add up to `words`."""
    files = max(1, round(words / words_per_file))
    weights = np.random.default_rng(0).uniform(0.5, 1.5, files).cumsum()
    return np.diff(np.rint(weights / weights[-1] * words).astype(int), prepend=0).tolist()


def write_pairs(folder: Path, kind: str, words: int, words_per_file: int | None = None) -> None:
    """`words` counts the words of the left side, without retraced words and fillers."""
    sizes = file_sizes(words, words_per_file or KINDS[kind].words_per_file)
    for side in ("left", "right"):
        (folder / side).mkdir(parents=True)
    write = partial(_write_pair, folder, kind)
    with ProcessPoolExecutor() as pool:
        list(pool.map(write, range(len(sizes)), sizes, chunksize=len(sizes) // 64 + 1))


def _write_pair(folder: Path, kind: str, number: int, words: int) -> None:
    name = f"rec{number:05}"
    for side, transcript in zip(("left", "right"), recording(kind, number, words), strict=True):
        (folder / side / f"{name}.cha").write_bytes(transcript.chat(name, number).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write two invented runs to compare.")
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("words", type=int, help="words a side")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--words-per-file", type=int)
    write_pairs(**vars(parser.parse_args()))
