"""`pyannote_metrics.py FILES LEFT RIGHT`: each recording's DER and JER."""

from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate, JaccardErrorRate
from turns import recordings  # type: ignore[import-not-found]

metrics = DiarizationErrorRate(), JaccardErrorRate()
for name, *sides in recordings():
    left, right = (
        Annotation.from_records(
            (Segment(start, end), track, speaker)
            for track, (speaker, start, end) in enumerate(side)
        )
        for side in sides
    )
    scored = Timeline([Segment(0, max(end for side in sides for _, _, end in side))])
    print(name, *(metric(left, right, uem=scored) for metric in metrics), sep=",")
