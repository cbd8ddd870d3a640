"""Examples from tokens.parquet, each in the form of a passage with no CHAT lines."""

from collections.abc import Container, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from chatcompare import tables
from chatcompare.arrays import Ints, bounds_of, count_values, slices, where
from chatcompare.compare.mode import SIDES
from chatcompare.compare.passages import CONTEXT_WORDS
from chatcompare.compare.topics import TokenColumn, TokenTopics

_EACH = 3  # Of a topic.


class TokenExample(NamedTuple):
    pair_id: str
    topic: str
    passage: dict[str, Any]


def token_examples(
    path: str, topics: TokenTopics, wanted: list[str], pair_ids: Container[str]
) -> Iterator[TokenExample]:
    """Reads only the columns that name topics, and only until each topic has been seen."""
    import pyarrow.parquet

    lacking = set(wanted)
    with open(path, "rb") as file:
        # Texts stay as the file has them, in dictionaries, as only a few are wanted.
        schema = pyarrow.parquet.read_schema(file)
        texts = [each.name for each in schema if each.type == pa.string()]
        parquet = pyarrow.parquet.ParquetFile(file, read_dictionary=texts)
        for group in range(parquet.num_row_groups):
            keys = parquet.read_row_group(group, ["pair_id", *topics.columns], use_threads=False)
            columns = {name: _column(keys[name]) for name in keys.column_names}
            pairs, _, ids = columns["pair_id"]
            is_included = np.array([each in pair_ids for each in ids]).take(pairs)
            found = []
            for codes, applies, topic_of in topics.codes(columns):
                rows = where(applies & is_included)
                present = codes.take(rows)
                for code in count_values(present)[0].tolist():
                    if (topic := topic_of(code)) in lacking:
                        lacking.remove(topic)
                        cases = rows[present == code]
                        spread = cases[:: -(-len(cases) // _EACH)]
                        found += [(topic, row) for row in spread.tolist()]
            if found:
                others = [name for name in schema.names if name not in columns]
                rest = parquet.read_row_group(group, others, use_threads=False)
                tokens = pa.table(keys.columns + rest.columns, [*columns, *others])
                passages = _passages(tokens, pairs, np.array([row for _, row in found]), topics)
                for (topic, row), passage in zip(found, passages, strict=True):
                    yield TokenExample(ids[pairs[row]], topic, passage)
            if not lacking:
                return


def _column(chunks: pa.ChunkedArray) -> TokenColumn:
    values, labels = chunks.combine_chunks(), []
    if pa.types.is_dictionary(values.type):
        values, labels = values.indices, values.dictionary.to_pylist()

    is_defined = tables.as_numpy(values.is_valid().cast(pa.int8())) != 0
    return TokenColumn(tables.as_numpy(values.cast(pa.int64())) * is_defined, is_defined, labels)


def _passages(
    tokens: pa.Table, pairs: Ints, rows: Ints, topics: TokenTopics
) -> list[dict[str, Any]]:
    """`pairs` tells the pairs of files apart."""
    chosen = tokens.take(tables.numbers(rows)).to_pylist()
    passages: list[dict[str, Any]] = [
        {"changes": [{"kind": "unlisted", **topics.as_change(token)}]} for token in chosen
    ]
    around = rows[:, None] + np.arange(-CONTEXT_WORDS, CONTEXT_WORDS + 1)
    near = around.clip(0, len(pairs) - 1)
    for side in SIDES:
        name = "text" if "text" in tokens.column_names else f"{side}_text"
        lines = _column(tokens[f"{side}_line"]).values
        is_shown = (around == near) & (pairs[near] == pairs[rows, None])
        is_shown &= (lines[near] == lines[rows, None]) & (lines[near] > 0)
        words = tokens[name].take(tables.numbers(near[is_shown])).cast(pa.string()).to_pylist()
        contexts = slices(words, bounds_of(is_shown.sum(1)))
        places = is_shown[:, :CONTEXT_WORDS].sum(1).tolist()
        for passage, token, context, at in zip(passages, chosen, contexts, places, strict=True):
            passage |= {key: token[key] for key in (f"{side}_speaker", f"{side}_line")}
            passage[f"{side}_context"] = " ".join(context)
            passage["changes"][0] |= {
                f"{side}_at": at if context else None,
                f"{side}_text": token[name],
            }
    return passages
