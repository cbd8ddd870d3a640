"""Examples from the table of tokens, each in the form of a passage with no CHAT lines."""

from collections.abc import Collection, Container, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from chatcompare import tables
from chatcompare.arrays import Bools, Ints, bounds_of, count_values, slices, where
from chatcompare.compare.mode import SIDES
from chatcompare.compare.passages import CONTEXT_WORDS
from chatcompare.compare.topics import TokenColumn, TokenTopics

_EACH = 3  # Of a topic.


class TokenExample(NamedTuple):
    pair_id: str
    topic: str
    passage: dict[str, Any]


class _Contexts(NamedTuple):
    """One side's, for some tokens."""

    words: list[list[str]]
    places: list[int]  # Each token's index in its words.


class _Cases(NamedTuple):
    topics: list[str]
    tokens: pa.RecordBatch
    contexts: list[_Contexts]


class TokenCases:
    """Takes the tokens as they are written, and keeps a few where each topic is first seen."""

    def __init__(self, topics: TokenTopics) -> None:
        self._topics = topics
        self._seen: set[str] = set()
        self._cases: list[_Cases] = []

    def add(self, tokens: tables.Table, pair_ids: Container[str]) -> None:
        """Only the tokens of `pair_ids` can be examples."""
        pairs, _, ids = _column(tokens["pair_id"])
        is_included = np.array([each in pair_ids for each in ids], np.bool_).take(pairs)
        if found := list(self._new_cases(tokens, is_included)):
            rows = np.array([row for _, row in found])
            chosen = pa.record_batch(dict(tokens)).take(tables.numbers(rows))
            self._cases.append(
                _Cases(
                    [topic for topic, _ in found],
                    pa.record_batch(list(map(_plain, chosen.columns)), chosen.column_names),
                    [_contexts(tokens, side, pairs, rows) for side in SIDES],
                )
            )

    def _new_cases(self, tokens: tables.Table, is_included: Bools) -> Iterator[tuple[str, int]]:
        columns = {name: _column(tokens[name]) for name in self._topics.columns}
        for codes, applies, topic_of in self._topics.codes(columns):
            rows = where(applies & is_included)
            present = codes.take(rows)
            for code in count_values(present)[0].tolist():
                if (topic := topic_of(code)) not in self._seen:
                    self._seen.add(topic)
                    cases = rows[present == code]
                    yield from ((topic, row) for row in cases[:: -(-len(cases) // _EACH)].tolist())

    def examples(self, wanted: Collection[str]) -> Iterator[TokenExample]:
        for topics, tokens, contexts in self._cases:
            rows = where(np.array([topic in wanted for topic in topics]))
            chosen = tokens.take(tables.numbers(rows)).to_pylist()
            for row, token in zip(rows.tolist(), chosen, strict=True):
                change = {"kind": "unlisted", **self._topics.as_change(token)}
                passage: dict[str, Any] = {"changes": [change]}
                for side, (words, places) in zip(SIDES, contexts, strict=True):
                    passage |= {key: token[key] for key in (f"{side}_speaker", f"{side}_line")}
                    passage[f"{side}_context"] = " ".join(words[row])
                    change[f"{side}_at"] = places[row] if words[row] else None
                    change[f"{side}_text"] = token[_text_column(token, side)]
                yield TokenExample(token["pair_id"], topics[row], passage)


def _column(values: pa.Array) -> TokenColumn:
    labels = []
    if pa.types.is_dictionary(values.type):
        values, labels = values.indices, values.dictionary.to_pylist()
    numbers = tables.as_numpy(values.cast(pa.int64()))
    is_defined = tables.is_defined(values)
    return TokenColumn(numbers * is_defined if values.null_count else numbers, is_defined, labels)


def _plain(values: pa.Array) -> pa.Array:
    """It does not keep a whole dictionary in memory."""
    return values.dictionary_decode() if pa.types.is_dictionary(values.type) else values


def _text_column(names: Container[str], side: str) -> str:
    return "text" if "text" in names else f"{side}_text"


def _contexts(tokens: tables.Table, side: str, pairs: Ints, rows: Ints) -> _Contexts:
    """`pairs` tells the pairs of files apart."""
    around = rows[:, None] + np.arange(-CONTEXT_WORDS, CONTEXT_WORDS + 1)
    near = around.clip(0, len(pairs) - 1)
    lines = _column(tokens[f"{side}_line"]).values
    is_shown = (around == near) & (pairs[near] == pairs[rows, None])
    is_shown &= (lines[near] == lines[rows, None]) & (lines[near] > 0)
    words = _plain(tokens[_text_column(tokens, side)].take(tables.numbers(near[is_shown])))
    return _Contexts(
        slices(words.to_pylist(), bounds_of(is_shown.sum(1))),
        is_shown[:, :CONTEXT_WORDS].sum(1).tolist(),
    )
