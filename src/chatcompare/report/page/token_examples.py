"""Examples from tokens.parquet, each in the form of a passage with no CHAT lines."""

from collections.abc import Container, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from chatcompare.arrays import count_values, where
from chatcompare.compare.mode import SIDES
from chatcompare.compare.passages import CONTEXT_WORDS
from chatcompare.compare.topics import Fields, TokenColumn, TokenTopics

_EACH = 4  # Of a topic.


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
        parquet = pyarrow.parquet.ParquetFile(file)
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
                tokens = parquet.read_row_group(group, use_threads=False).combine_chunks()
                (batch,) = tokens.to_batches()
                for topic, row in found:
                    yield TokenExample(ids[pairs[row]], topic, _passage(batch, row, topics))
            if not lacking:
                return


def _column(chunks: pa.ChunkedArray) -> TokenColumn:
    values, labels = chunks.combine_chunks(), []
    if pa.types.is_dictionary(values.type):
        values, labels = values.indices, values.dictionary.to_pylist()

    def as_numpy(array: pa.Array) -> Any:
        # Arrow's own conversion imports pandas.
        numbers = array.cast(pa.int64())
        return np.frombuffer(numbers.buffers()[1], np.int64, len(numbers), 8 * numbers.offset)

    is_defined = as_numpy(values.is_valid()) != 0
    return TokenColumn(as_numpy(values) * is_defined, is_defined, labels)


def _passage(batch: pa.RecordBatch, row: int, topics: TokenTopics) -> dict[str, Any]:
    first = max(row - CONTEXT_WORDS, 0)
    around = batch[first : row + CONTEXT_WORDS + 1]
    token: Fields = batch[row : row + 1].to_pylist()[0]
    pair_ids = around["pair_id"].to_pylist()
    passage: dict[str, Any] = {}
    change = {"kind": "unlisted", **topics.as_change(token)}
    for side in SIDES:
        name, line = "text" if "text" in token else f"{side}_text", token[f"{side}_line"]
        places = zip(pair_ids, around[f"{side}_line"].to_pylist(), strict=True)
        rows = [at for at, place in enumerate(places) if line and place == (token["pair_id"], line)]
        texts = around[name].to_pylist()
        passage |= {
            f"{side}_speaker": token[f"{side}_speaker"],
            f"{side}_line": line,
            f"{side}_context": " ".join([texts[at] for at in rows]),
        }
        change |= {f"{side}_at": rows.index(row - first) if line else None}
        change |= {f"{side}_text": token[name]}
    return passage | {"changes": [change]}
