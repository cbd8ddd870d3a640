"""Tells a pair whose speakers are wrongly paired from one whose files are."""

from chatcompare.compare import edits
from chatcompare.compare.assignment import Costs, edits_if_under
from chatcompare.compare.figures import Counts
from chatcompare.compare.options import Options
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import Speakers, candidates

# The checks align the words again, so they are kept for pairs in which this share differs.
_CHECKED_SHARE = 0.1


def check_speakers(
    sides: tuple[Side, Side], file: int, speakers: Speakers, totals: Counts, options: Options
) -> dict[str, int]:
    """`tokens_in_common` ignores speakers, and `swapped_speaker_edits` are what inferring saves."""
    tokens, differing = totals.get("compared_tokens", 0), totals.get("tokenization_differing", 0)
    counts = {"tokens_in_common": tokens - differing}
    if differing <= _CHECKED_SHARE * tokens or speakers.is_explicit:
        return counts
    in_file_order = (
        side.forms.take(side.in_file_order[each.tokens])
        for side, each in zip(sides, speakers.files, strict=True)
    )
    blind = edits.common_subsequence_length(*edits.symbols(*in_file_order), 0)
    counts["tokens_in_common"] = max(blind, tokens - differing)
    if speakers.is_paired_by_code(options):
        limit = (differing + 1) // 2
        (inferred,) = edits_if_under(Costs(*sides), [candidates(*sides, file)], [limit])
        counts["swapped_speaker_edits"] = 0 if inferred is None else differing - inferred
    return counts
