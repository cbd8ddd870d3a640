"""Pairs what a run would have asked its model with what the evidence says that it asked."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from chatcompare.errors import InputError
from chatcompare.evaluate.utseg.admission import item_label
from chatcompare.evaluate.utseg.evidence import Evidence, EvidenceItem


class Request(NamedTuple):
    ordinal: int
    words: list[str]
    line: int = 0  # In the input, if that is a transcript.


def bind(
    requests: Sequence[Request], evidence: Evidence, evidence_name: str, input_name: str
) -> dict[int, list[int]]:
    """The assignments of each request, by its ordinal. Anything but a perfect fit is refused."""
    items = evidence.items
    pairs = enumerate(zip(requests, items, strict=False))
    misfits = (
        f"{item_label(index, item)} does not fit {_place(input_name, request)}: {misfit}"
        for index, (request, item) in pairs
        if (misfit := _misfit(request, item))
    )
    first_misfit = next(misfits, "")
    if len(requests) != len(items):
        raise InputError(
            f"{evidence_name}: the number of items is {len(items)}, but the number of requests "
            f"from {input_name} is {len(requests)}" + (first_misfit and f"; {first_misfit}")
        )
    if first_misfit:
        raise InputError(f"{evidence_name}: {first_misfit}")
    return {item.item_ordinal: item.prediction.assignments for item in items}


def first_unequal(left: Iterable[object], right: Iterable[object]) -> int | None:
    """Where two sequences part, which may be where one of them ends."""
    pairs = enumerate(zip_longest(left, right))
    return next((at for at, (one, other) in pairs if one != other), None)


def _place(input_name: str, request: Request) -> str:
    return f"{input_name}:{request.line}" if request.line else input_name


def _misfit(request: Request, item: EvidenceItem) -> str:
    if item.item_ordinal != request.ordinal:
        return f"the request's item_ordinal is {request.ordinal}"
    if (at := first_unequal(item.words, request.words)) is not None:
        recorded, found = (
            repr(words[at]) if at < len(words) else "absent"
            for words in (item.words, request.words)
        )
        return f"words[{at}] is {recorded} in the evidence but {found} in the input"
    if item.text != " ".join(request.words):
        return "its text is not its words joined by single spaces"
    return ""
