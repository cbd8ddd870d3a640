"""What a manifest says besides its files."""

from typing import NamedTuple

UNSPECIFIED = "unspecified"
IDENTITY_KEYS = {"machine": ("implementation", "command", "build"), "human": ("protocol", "cohort")}


class Provenance(NamedTuple):
    run_id: str
    identity: dict[str, str]
    source_id: str
    arguments: dict[str, str]
