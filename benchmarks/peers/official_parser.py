"""`official_parser.py FILES FOLDER...`: only parse the first so many files of each folder."""

import sys
from pathlib import Path

from batchalign import CHATFile  # type: ignore[import-not-found]

count = int(sys.argv[1])
for folder in map(Path, sys.argv[2:]):
    for file in sorted(folder.glob("*.cha"))[:count]:
        try:
            CHATFile.parse(file.read_text(encoding="utf-8"))
        except ValueError as error:
            # Validation follows a full parse, so its time counts. E3xx means unparsable text.
            if "error[E3" in str(error) or "error[" not in str(error):
                raise
print(f"{count} computed, 0 reused", file=sys.stderr)
