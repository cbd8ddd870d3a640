"""How far transcripts agree on who spoke when."""

import os

from chatcompare.compare.diarize import figures
from chatcompare.compare.diarize.options import DiarizeOptions
from chatcompare.compare.mode import Engine, Mode


def _engine() -> Engine:
    from chatcompare.compare.diarize import comparison

    return comparison


MODE = Mode(
    name="diarize",
    subject="diarization",
    purpose="compare who spoke when",
    version=1,
    table="diarization",
    options=DiarizeOptions,
    engine=_engine,
    own_counts=(*figures.SPEAKER_COUNTS, *figures.PAIR_COUNTS),
    size_label="Left speaker time, ms",
    rates=figures.RATES,
    headline=tuple(rate.name for rate in figures.RATES),
    common_count="shared_ms",
    pair_counts=figures.PAIR_COUNTS,
    describe_size=figures.describe_size,
    suspect=figures.suspect,
    topics=figures.TOPICS,
    view=os.path.join(os.path.dirname(__file__), "view.js"),
    seconds_per_megabyte=0.02,
)
