"""`rustling_jiwer.py LEFT RIGHT`: the word error rate of each speaker of each pair, as CSV."""

import csv
import sys
from pathlib import Path

import jiwer
from speakers import words_by_speaker  # type: ignore[import-not-found]

left, right = map(Path, sys.argv[1:])
files = sorted(left.glob("*.cha"))
table = csv.writer(sys.stdout)
for file in files:
    references, hypotheses = words_by_speaker(file), words_by_speaker(right / file.name)
    for speaker, reference in references.items():
        errors = jiwer.process_words(reference, hypotheses.get(speaker, ""))
        counts = errors.hits, errors.substitutions, errors.deletions, errors.insertions
        table.writerow([file.name, speaker, *counts, errors.wer])
print(f"{len(files)} computed, 0 reused", file=sys.stderr)
