"""Plain text: an utterance on each line."""

from chatcompare.formats.recording import WHOLE_FILE, Recording, Recordings, SourceFile
from chatcompare.formats.speakers import NO_SPEAKER


def read(source: SourceFile) -> Recordings:
    recording = Recording()
    for line in source.text().split("\n"):
        recording.add_utterance(NO_SPEAKER, line.split())
    return {WHOLE_FILE: recording}
