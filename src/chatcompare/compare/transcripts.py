"""The way in: compare the files of two transcripts, pair by pair, in a mode."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import cast

from chatcompare.chat.transcript import Transcript
from chatcompare.compare.modes import Mode
from chatcompare.compare.options import Options
from chatcompare.compare.results import Comparison, UnpairableError

Comparer = Callable[[Transcript, Transcript, Options], list[Comparison | UnpairableError]]


def compare_transcripts(
    left: Transcript, right: Transcript, mode: Mode, options: Options
) -> list[Comparison | UnpairableError]:
    """Both must be freshly read, with one lexicon. No pair's result depends on the other pairs."""
    comparisons = _comparer(mode.subject)(left, right, options)
    for file, comparison in enumerate(comparisons):
        if isinstance(comparison, Comparison):
            comparison.result["left_warnings"] = left.warnings.counted(file)
            comparison.result["right_warnings"] = right.warnings.counted(file)
    return comparisons


@cache
def _comparer(subject: str) -> Comparer:
    """Each subject is a module of this package, imported only if it is used."""
    return cast(Comparer, import_module(f"chatcompare.compare.{subject}").compare)
