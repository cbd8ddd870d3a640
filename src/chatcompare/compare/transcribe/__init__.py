"""How far transcripts agree on the words."""

import os

from chatcompare.compare.mode import Engine, Mode
from chatcompare.compare.transcribe import figures
from chatcompare.compare.transcribe.options import TranscribeOptions
from chatcompare.compare.transcribe.topics import TOPICS


def _engine() -> Engine:
    from chatcompare.compare.transcribe import comparison

    return comparison


MODE = Mode(
    name="transcribe",
    subject="transcription",
    purpose="compare the words",
    version=3,
    table="transcription",
    options=TranscribeOptions,
    engine=_engine,
    own_counts=figures.COUNTS,
    size_label="Left words",
    rates=figures.RATES,
    headline=figures.HEADLINE,
    common_count="aligned_words",
    pair_counts=figures.PAIR_COUNTS,
    describe_size=figures.describe_size,
    suspect=figures.suspect,
    speaker_columns=figures.SPEAKER_COLUMNS,
    view=os.path.join(os.path.dirname(__file__), "view.js"),
    topics=TOPICS,
    seconds_per_megabyte=0.01,
)
