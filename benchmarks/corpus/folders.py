"""Writes a whole corpus, a recording at a time."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.corpus.formats import WRITERS, format_files
from benchmarks.corpus.kinds import KINDS
from benchmarks.corpus.recording import Recording
from benchmarks.corpus.replays import fixture_files, utr_files, utseg_files
from benchmarks.corpus.turns import turn_files

# For each kind of corpus: its kind of text, and the files that one recording gives.
LAYOUTS: dict[str, tuple[str, Callable[[Recording], dict[str, str]]]] = {
    **{kind: (kind, Recording.pair_files) for kind in KINDS},
    "turns": ("meeting", partial(turn_files, "rttm")),
    "spoken-turns": ("meeting", partial(turn_files, "cha")),
    "utr": ("asr", utr_files),
    "utseg": ("asr", utseg_files),
    "fixtures": ("ud", fixture_files),
    **{format: ("asr", partial(format_files, format)) for format in WRITERS},
}


def file_sizes(kind: str, words: int, words_per_file: int | None) -> list[int]:
    """Sizes from half to one and a half times the mean, which add up to `words`."""
    files = max(1, round(words / (words_per_file or KINDS[LAYOUTS[kind][0]].words_per_file)))
    weights = np.random.default_rng(0).uniform(0.5, 1.5, files).cumsum()
    return [int(size) for size in np.diff(np.rint(weights / weights[-1] * words), prepend=0)]


def write_corpus(folder: Path, kind: str, words: int, words_per_file: int | None = None) -> None:
    """`words` counts the words of the left side, without retraced words and fillers."""
    sizes = file_sizes(kind, words, words_per_file)
    write = partial(_write_recording, folder, kind)
    folder.mkdir(parents=True)
    with ProcessPoolExecutor() as pool:
        list(pool.map(write, range(len(sizes)), sizes, chunksize=len(sizes) // 64 + 1))


def _write_recording(folder: Path, kind: str, number: int, words: int) -> None:
    text, files = LAYOUTS[kind]
    for name, content in files(Recording(text, number, words)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode())
