"""`meeteval_cpwer.py LEFT RIGHT`: each pair's errors under its best speaker assignment, as CSV."""

import csv
import sys
from pathlib import Path

from meeteval.wer import cp_word_error_rate
from speakers import words_by_speaker  # type: ignore[import-not-found]

left, right = map(Path, sys.argv[1:])
files = sorted(left.glob("*.cha"))
table = csv.writer(sys.stdout)
for file in files:
    rate = cp_word_error_rate(words_by_speaker(file), words_by_speaker(right / file.name))
    table.writerow([file.name, rate.errors, rate.length, rate.assignment])
print(f"{len(files)} computed, 0 reused", file=sys.stderr)
