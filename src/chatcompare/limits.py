"""Limits far above real use. Past one, the input is refused at once; below, it runs in 4 GB."""

MEGABYTE = 1 << 20

MAX_FILE_BYTES = 64 * MEGABYTE
MAX_SETTINGS_BYTES = 8 * MEGABYTE  # Checking a plan or a config costs far more than its size.
MAX_ITEMS = 5_000_000  # On all the lines of a transcript.
MAX_WORDS_AND_MARKS = 1_000_000  # On its main tiers.
MAX_LINE_BYTES = MEGABYTE
MAX_GROUP_DEPTH = 100
MAX_SPEAKERS = 500
MAX_RECORDINGS = 200_000  # In one CTM, STM or RTTM file.


def megabytes(size: int) -> str:
    return f"{size // MEGABYTE} MB"
