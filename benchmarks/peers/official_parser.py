"""`official_parser.py FILES FOLDER...`: only parse the first so many files of each folder."""

import re
import sys
from pathlib import Path

from batchalign import CHATFile  # type: ignore[import-not-found]

count = int(sys.argv[1])
for folder in map(Path, sys.argv[2:]):
    for file in sorted(folder.glob("*.cha"))[:count]:
        try:
            CHATFile.parse(file.read_text(encoding="utf-8"))
        except Exception as error:
            # A fault in %gra (E7xx) is found once the file is parsed in full, so its time counts.
            if set(re.findall(r"error\[E(\d)", str(error))) != {"7"}:
                raise
print(f"{count} computed, 0 reused", file=sys.stderr)
