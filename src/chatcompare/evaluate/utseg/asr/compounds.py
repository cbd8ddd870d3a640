"""Joins the halves of compounds, by a list of pairs or as the evidence shows them."""

from collections.abc import Container, Iterator
from itertools import pairwise

from chatcompare.evaluate.utseg.asr.response import Element
from chatcompare.evaluate.utseg.asr.timed import Word

Pair = tuple[str, str]


def listed_joins(elements: list[Element], pairs: Container[Pair]) -> set[int]:
    """The elements that are joined to their next."""
    joins: set[int] = set()
    for at, pair in enumerate(pairwise(element.value for element in elements)):
        if pair in pairs and at - 1 not in joins:
            joins.add(at)
    return joins


def shown_joins(
    elements: list[Element], words: list[Word], recorded: list[str], first: int
) -> Iterator[int]:
    """The elements that `recorded[first:]` has joined to their next.

    `words` is what the elements give when none is joined. Nothing rests on this guess being
    right, since the joined elements must still give exactly the recorded words.
    """
    at = first
    absorbed = -1
    for word in words:
        if word.element <= absorbed:
            continue
        differs = at < len(recorded) and word.text != recorded[at]
        if differs and pair_starting(recorded[at], elements, word.element):
            absorbed = word.element + 1
            yield word.element
        at += 1


def pair_starting(recorded: str, elements: list[Element], at: int) -> Pair | None:
    """The element at `at` and its next, if a recorded word starts with the two joined."""
    halves = [element.value for element in elements[at : at + 2]]
    # An element that starts with a hyphen is joined in any case, by a later step.
    if len(halves) < 2 or not all(halves) or halves[1].startswith("-"):
        return None
    return (halves[0], halves[1]) if recorded.startswith("".join(halves)) else None


def joined(elements: list[Element], joins: set[int]) -> list[Element]:
    """A joined pair keeps both times of its first half."""
    return [
        element.model_copy(update={"value": element.value + elements[at + 1].value})
        if at in joins
        else element
        for at, element in enumerate(elements)
        if at - 1 not in joins
    ]
