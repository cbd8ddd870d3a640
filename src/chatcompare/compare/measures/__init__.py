"""How far transcripts give the same language-sample measures."""

import os

from chatcompare.compare.measures import figures
from chatcompare.compare.mode import SIDES, Engine, Mode
from chatcompare.compare.options import Options


def _engine() -> Engine:
    from chatcompare.compare.measures import comparison

    return comparison


MODE = Mode(
    name="measures",
    subject="language sample",
    purpose="compare MLU and other language-sample measures",
    version=1,
    table="measures",
    options=Options,
    engine=_engine,
    own_counts=figures.COUNTS,
    size_label="Left words",
    rates=figures.RATES,
    headline=figures.HEADLINE,
    common_count="words_speakers",
    lost_speakers=dict(zip(SIDES, figures.ALONE, strict=True)),
    pair_counts=figures.PAIR_COUNTS,
    describe_size=figures.describe_size,
    suspect=figures.suspect,
    speaker_columns=figures.SPEAKER_COLUMNS,
    view=os.path.join(os.path.dirname(__file__), "view.js"),
    seconds_per_megabyte=0.01,
)
