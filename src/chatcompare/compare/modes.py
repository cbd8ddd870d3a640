"""The modes. Each is a package, and one line here."""

from chatcompare.compare import align, coding, diarize, measures, morphotag, transcribe
from chatcompare.compare.mode import Mode

MODES: dict[str, Mode] = {
    "transcribe": transcribe.MODE,
    "morphotag": morphotag.MODE,
    "align": align.MODE,
    "diarize": diarize.MODE,
    "coding": coding.MODE,
    "measures": measures.MODE,
}
