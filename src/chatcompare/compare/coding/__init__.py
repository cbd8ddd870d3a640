"""How far two transcribers agree on words, utterance boundaries, speakers and codes."""

import os

from chatcompare.compare.coding import figures
from chatcompare.compare.coding.options import CodingOptions
from chatcompare.compare.coding.topics import TOPICS
from chatcompare.compare.mode import Engine, Mode


def _engine() -> Engine:
    from chatcompare.compare.coding import comparison

    return comparison


MODE = Mode(
    name="coding",
    subject="coding",
    purpose="measure reliability between transcribers: words, boundaries, speakers and codes",
    version=1,
    table="coding",
    options=CodingOptions,
    engine=_engine,
    own_counts=figures.COUNTS,
    size_label="Left words",
    rates=figures.RATES,
    headline=figures.HEADLINE,
    common_count="word_agreements",
    pair_counts=figures.PAIR_COUNTS,
    statistics=figures.statistics,
    further_figures=figures.TIER_FIGURES,
    describe_size=figures.describe_size,
    suspect=figures.suspect,
    topics=TOPICS,
    view=os.path.join(os.path.dirname(__file__), "view.js"),
    seconds_per_megabyte=0.02,
)
