"""The way in: compare the files of two transcripts, pair by pair, in a mode."""

from collections.abc import Sequence

from chatcompare.chat.transcript import Transcript
from chatcompare.compare.mode import Mode
from chatcompare.compare.options import Options
from chatcompare.compare.results import Comparison, UnpairableError


def compare_transcripts(
    left: Transcript, right: Transcript, mode: Mode, options: Options
) -> Sequence[Comparison | UnpairableError]:
    """Both must be freshly read, with one lexicon. No pair's result depends on the other pairs."""
    comparisons = mode.engine().compare(left, right, options)
    for file, comparison in enumerate(comparisons):
        if isinstance(comparison, Comparison):
            comparison.warnings = {
                "left": left.warnings.counted(file),
                "right": right.warnings.counted(file),
            }
    return comparisons
