"""The options of `transcribe`."""

from pydantic import Field

from chatcompare.compare.readings.options import ReadingOptions
from chatcompare.compare.readings.scoring import Domain


class TranscribeOptions(ReadingOptions):
    words: Domain = Field(
        "either",
        description="Fillers and retraces are optional (either), required (spoken) or out (mor)",
    )
