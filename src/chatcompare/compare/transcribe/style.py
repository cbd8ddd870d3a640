"""What the right does with the left's optional words and replacements. None of it is charged."""

from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, run_bounds, where
from chatcompare.compare.readings.choices import OPTIONAL, TARGET, WILD
from chatcompare.compare.readings.matching import MatchedWords


class Style(NamedTuple):
    optional: Ints  # The first token of each optional word of the left.
    kept: Ints  # Those of them that the right has.
    # In `MatchedWords.best`: the first column of each target that the right has in place of what
    # was said, and the columns of the right's words opposite `xxx`.
    corrected: Ints
    opposite: Ints


def style_of(matched: MatchedWords) -> Style:
    track, best = matched.speech[0].words.track, matched.best
    optional = where(track.flags & (OPTIONAL | WILD) == OPTIONAL)
    optional = optional.take(run_bounds(track.positions.take(optional))[:-1])
    marked = where(best.left.flags != 0)
    flags = best.left.flags.take(marked)
    used = best.left.positions.take(marked[flags & (OPTIONAL | WILD) == OPTIONAL])
    used = np.append(used, track.positions.take(best.echoes))
    kept = optional[np.isin(track.positions.take(optional), used, kind="table")]

    targets = marked[flags & (TARGET | OPTIONAL) == TARGET]
    # A bracket code stands between the targets of any two replacements.
    positions = best.left.positions.take(targets)
    firsts = where(np.diff(positions, prepend=-2) >> 1 != 0)
    is_adopted = best.left.forms.take(targets) == best.right.forms.take(targets)
    is_adopted &= best.right.flags.take(targets) & TARGET == 0
    corrected = targets.take(firsts)[np.logical_and.reduceat(is_adopted, firsts)]
    return Style(optional, kept, corrected, marked[flags & WILD != 0])
