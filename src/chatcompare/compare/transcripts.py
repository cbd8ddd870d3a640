"""The way in: compare the files of two transcripts, pair by pair, in a mode."""

from collections.abc import Sequence

from chatcompare.chat.transcript import Transcript
from chatcompare.compare.mode import OUT_OF_SCOPE, Mode
from chatcompare.compare.options import Options
from chatcompare.compare.results import Comparison, UnpairableError
from chatcompare.compare.scope.narrowing import narrow, words_left_out


def compare_transcripts(
    left: Transcript, right: Transcript, mode: Mode, options: Options
) -> Sequence[Comparison | UnpairableError]:
    """Both must be freshly read, with one lexicon. No pair's result depends on the other pairs."""
    refusals: dict[int, UnpairableError] = {}
    left_out: list[dict[str, int]] = [{} for _ in left.headers]
    if options.gems or options.scope == "shared":
        left, right, refusals = narrow(left, right, options.scope == "shared", options.gems)
        counts = zip(words_left_out(left), words_left_out(right), strict=True)
        left_out = [dict(zip(OUT_OF_SCOPE, each, strict=True)) for each in counts]
    comparisons = mode.engine().compare(left, right, options)
    for file, comparison in enumerate(comparisons):
        if isinstance(comparison, Comparison):
            comparison.counts = comparison.counts | left_out[file]
            names = (each.headers[file].media for each in (left, right))
            comparison.media = list(dict.fromkeys(filter(None, names)))
            comparison.warnings = {
                "left": left.warnings.counted(file),
                "right": right.warnings.counted(file),
            }
    return [refusals.get(file, each) for file, each in enumerate(comparisons)]
