"""What is known of one morphotag column, packed in a small integer."""

from functools import cache
from typing import NamedTuple

from chatcompare.arrays import Ints
from chatcompare.chat.morphology import Annotation
from chatcompare.compare.modes import AXES
from chatcompare.csv_text import cells

AXIS_BITS = {axis: 1 << index for index, axis in enumerate(AXES)}
ALL_AXES = (1 << len(AXES)) - 1
VERDICT_CODES = len(Annotation) ** 2 << len(AXES)

# The least that both sides must have for an axis to be defined.
_NEEDS = dict.fromkeys(AXES, Annotation.MORPHOLOGY_ONLY) | {
    "tokenization": Annotation.NO_MAIN_TOKEN,
    "dependency_head": Annotation.COMPLETE,
    "relation": Annotation.COMPLETE,
}
DEFINED_AXES = [
    sum(AXIS_BITS[axis] for axis in AXES if _NEEDS[axis] <= state) for state in Annotation
]


class Verdict(NamedTuple):
    left_state: str
    right_state: str
    analysis_agreement: bool | None
    differences: tuple[str, ...]
    csv_cells: str
    counts: tuple[int, ...]  # What the column adds to `MORPHOTAG.counts`.


def encode_verdicts(left_states: Ints, right_states: Ints, differing_axes: Ints) -> Ints:
    states = left_states.astype(int) * len(Annotation) + right_states
    codes: Ints = states << len(AXES) | differing_axes
    return codes


@cache
def verdict(code: int) -> Verdict:
    left, right = map(Annotation, divmod(code >> len(AXES), len(Annotation)))
    defined = DEFINED_AXES[min(left, right)]
    differs = {axis: bool(code & bit) if defined & bit else None for axis, bit in AXIS_BITS.items()}
    complete = left == right == Annotation.COMPLETE
    analysis_differs = any(differs[axis] for axis in AXES[1:]) if complete else None
    attachment_differs = differs["dependency_head"] or differs["relation"]
    agreement = None if analysis_differs is None else not analysis_differs
    states = left.name.lower(), right.name.lower()
    tagged = (state >= Annotation.MORPHOLOGY_ONLY for state in (left, right))
    counts = [True, bool(left), bool(right), *tagged, complete]
    for outcome in (*differs.values(), analysis_differs, attachment_differs):
        counts += [outcome is not None, bool(outcome)]
    return Verdict(
        *states,
        agreement,
        tuple(axis for axis in AXES if differs[axis]),
        cells((*differs.values(), *states, agreement)),
        tuple(map(int, counts)),
    )
