"""Limits far above real use. Past one, the input is refused at once."""

MEGABYTE = 1 << 20

MAX_FILE_BYTES = 256 * MEGABYTE
MAX_LINE_BYTES = MEGABYTE
MAX_GROUP_DEPTH = 100
MAX_SPEAKERS = 500


def megabytes(size: int) -> str:
    return f"{size // MEGABYTE} MB"
