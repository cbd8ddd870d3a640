"""What is kept of one transcript: a row for each `@s` word, and each utterance's outcome."""

from msgspec import Struct

SPLICED, L2XXX, MISSING_MOR = "spliced", "l2xxx", "missing_mor"
OUTCOMES = ("not_applicable", "aligned", "count_mismatch_in_file", "pipeline_absorbed_failure")


class Tagging(Struct, array_like=True, frozen=True, gc=False):
    """A word and its analysis, in the order of the columns of per-word.csv."""

    effective_lang: str
    surface: str
    mor_item: str
    pos: str
    lemma: str
    features: str
    gra_deprel: str
    status: str


class SwitchedWord(Struct, array_like=True, gc=False):
    tagging: Tagging
    line: int
    speaker: str


class FileResult(Struct, array_like=True):
    languages: list[str] = []
    words: list[SwitchedWord] = []
    outcomes: list[int] = []  # In the order of `OUTCOMES`.
    ends_early: bool = False  # There is no @End.
    error: str = ""  # Why the file was refused; it follows the file's name.
