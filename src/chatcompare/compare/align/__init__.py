"""How far transcripts agree on when each word was said."""

import os

from chatcompare.compare.align import figures
from chatcompare.compare.align.options import AlignOptions
from chatcompare.compare.align.topics import TOPICS
from chatcompare.compare.mode import Engine, Mode


def _engine() -> Engine:
    from chatcompare.compare.align import comparison

    return comparison


MODE = Mode(
    name="align",
    subject="alignment",
    purpose="compare the word times of %wor",
    version=2,
    table="alignment",
    options=AlignOptions,
    engine=_engine,
    own_counts=figures.COUNTS,
    size_label="Left words",
    rates=figures.RATES,
    headline=figures.HEADLINE,
    pair_counts=figures.PAIR_COUNTS,
    common_count="boundaries",
    statistics=lambda sources: figures.STATISTICS,
    further_figures=r"(start|end)_deltas\.(count|(min|median|p95|max)_ms)",
    describe_size=figures.describe_size,
    suspect=figures.suspect,
    token_columns=figures.TOKEN_COLUMNS,
    summary_token_columns=tuple(figures.SUMMARY_COLUMNS),
    nested_token_keys=figures.nested_token_keys,
    view=os.path.join(os.path.dirname(__file__), "view.js"),
    topics=TOPICS,
    seconds_per_megabyte=0.04,
)
