"""How far transcripts agree on morphology and dependencies."""

import os

from chatcompare.compare.mode import Engine, Mode
from chatcompare.compare.morphotag import figures
from chatcompare.compare.morphotag.options import MorphotagOptions
from chatcompare.compare.morphotag.topics import TOPICS


def _engine() -> Engine:
    from chatcompare.compare.morphotag import comparison

    return comparison


MODE = Mode(
    name="morphotag",
    subject="morphotag",
    purpose="compare %mor and %gra",
    version=2,
    table="morphotag",
    options=MorphotagOptions,
    engine=_engine,
    own_counts=figures.COUNTS,
    pair_counts=figures.PAIR_COUNTS,
    size_label="Tokens",
    rates=figures.RATES,
    headline=figures.HEADLINE,
    common_count="pos_comparable",
    common_count_by_figure=dict.fromkeys(figures.OF_TREES, "relation_comparable"),
    statistics=lambda sources: figures.STATISTICS,
    suspect=figures.suspect,
    token_columns=figures.TOKEN_COLUMNS,
    summary_token_columns=tuple(figures.SUMMARY_COLUMNS),
    nested_token_keys=figures.nested_token_keys,
    view=os.path.join(os.path.dirname(__file__), "view.js"),
    topics=TOPICS,
    seconds_per_megabyte=0.025,
)
