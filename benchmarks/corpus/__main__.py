"""`python -m benchmarks.corpus KIND WORDS FOLDER` writes a corpus, for profiling."""

import argparse
from pathlib import Path

from benchmarks.corpus.folders import LAYOUTS, write_corpus

parser = argparse.ArgumentParser(description="Write an invented corpus.")
parser.add_argument("kind", choices=LAYOUTS)
parser.add_argument("words", type=int, help="words a side")
parser.add_argument("folder", type=Path, help="a new folder")
parser.add_argument("--words-per-file", type=int)
arguments = parser.parse_args()
if arguments.folder.exists():
    parser.error(f"{arguments.folder} already exists")
if arguments.words < 1 or (arguments.words_per_file or 2) < 2:
    parser.error("a corpus needs a word, and a file two")
write_corpus(**vars(arguments))
