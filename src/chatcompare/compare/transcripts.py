"""The way in: compare two transcripts in a mode."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import cast

from chatcompare.chat.transcript import Transcript
from chatcompare.compare.modes import Mode
from chatcompare.compare.options import Options
from chatcompare.compare.results import Comparison

Comparer = Callable[[Transcript, Transcript, Options], Comparison]


def compare_transcripts(
    left: Transcript, right: Transcript, mode: Mode, options: Options
) -> Comparison:
    """Raises `UnpairableError`. Both must be freshly read, with one lexicon."""
    comparison = _comparer(mode.subject)(left, right, options)
    comparison.result["left_warnings"] = left.warnings.counted()
    comparison.result["right_warnings"] = right.warnings.counted()
    return comparison


@cache
def _comparer(subject: str) -> Comparer:
    """Each subject is a module of this package, imported only if it is used."""
    return cast(Comparer, import_module(f"chatcompare.compare.{subject}").compare)
