"""The table of tokens: the columns that every mode's has, and its cut into pairs of files."""

import numpy as np
import pyarrow as pa

from chatcompare import tables
from chatcompare.arrays import Ints
from chatcompare.compare.columns import NO_TOKEN, Columns, of_tokens
from chatcompare.compare.mode import SIDES, SPEAKER_COLUMNS
from chatcompare.packed_tables import PackedTable, pack
from chatcompare.schemas import Schema


def token_tables(columns: Columns, schema: Schema, own: tables.Table) -> list[PackedTable]:
    """For each pair of files. Adds the speakers, `utterance`, `token` and lines to `own`."""
    left, right = columns.sides

    def of_either(on_left: Ints, on_right: Ints) -> pa.Array:
        lacking = columns.left == NO_TOKEN
        return tables.numbers(
            np.where(lacking, of_tokens(on_right, columns.right), of_tokens(on_left, columns.left))
        )

    shared = {
        "utterance": of_either(left.turns, right.turns),
        "token": of_either(left.places, right.places),
    }
    for name, side, tokens in zip(SIDES, columns.sides, columns.tokens, strict=True):
        codes = tables.as_labels(
            tables.column(str, [getattr(pair, name) for pair in columns.pairs])
        )
        shared[f"{name}_speaker"] = codes.take(tables.numbers(columns.pair_at))
        shared[f"{name}_line"] = tables.numbers(of_tokens(side.lines, tokens), tokens != NO_TOKEN)
    if any(columns.is_blind):
        speakers = columns.right_speakers(np.arange(len(columns)), columns.right)
        shared["right_speaker"] = tables.picked(right.codes, speakers, speakers != NO_TOKEN)
    return pack({**SPEAKER_COLUMNS, **schema}, {**shared, **own}, columns.file_bounds)
