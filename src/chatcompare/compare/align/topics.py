"""The figures of `align` that lead to examples."""

from collections.abc import Iterator, Mapping

from chatcompare.compare.align.figures import TIMING_STATES, nested_token_keys, shift_bar
from chatcompare.compare.figures import Figures
from chatcompare.compare.mode import SIDES
from chatcompare.compare.topics import Fields, TokenCodes, TokenColumn, TokenTopics, Topics

_ENDS = ("start", "end")


def _bar(centre_ms: int) -> str:
    return f"shift\t{centre_ms}"


def _listed(aggregate: Figures) -> Iterator[str]:
    counts = (f"{side}_{name}" for side in SIDES for name in (*TIMING_STATES, "order_violations"))
    yield from (name for name in counts if aggregate[name])
    histogram = aggregate["shift_histogram"]
    bars = zip(histogram["centres_ms"], histogram["boundaries"], strict=True)
    yield from (_bar(centre) for centre, boundaries in bars if boundaries)


def _of_change(change: Fields) -> Iterator[str]:
    left, right = change["left_timing"], change["right_timing"]
    for name in change["differences"]:
        if name in _ENDS:
            yield _bar(shift_bar(right[f"{name}_ms"] - left[f"{name}_ms"]))
        elif name == "timing_state":
            yield from (f"left_{left['state']}", f"right_{right['state']}")
        elif name != "word":
            yield f"{name}_violations"


def _codes(columns: Mapping[str, TokenColumn]) -> Iterator[TokenCodes]:
    is_paired = columns["left_line"].is_defined & columns["right_line"].is_defined

    def states(side: str) -> TokenCodes:
        values, _, labels = columns[f"{side}_timing_state"]
        return TokenCodes(values, is_paired, lambda code: f"{side}_{labels[code]}")

    def bars(end: str) -> TokenCodes:
        shifts = columns[f"right_{end}_ms"].values - columns[f"left_{end}_ms"].values
        return TokenCodes(shift_bar(shifts), columns[f"{end}_delta_ms"].is_defined, _bar)

    yield from map(states, SIDES)
    yield from map(bars, _ENDS)


def _as_change(token: Fields) -> Fields:
    shifted = [end for end in _ENDS if token[f"{end}_delta_ms"]]
    return {"differences": shifted, **nested_token_keys(token)}


_COLUMNS = (
    *(
        f"{side}_{name}"
        for side in SIDES
        for name in ("line", "timing_state", "start_ms", "end_ms")
    ),
    *(f"{end}_delta_ms" for end in _ENDS),
)
TOPICS = Topics(_listed, _of_change, TokenTopics(_COLUMNS, _codes, _as_change))
