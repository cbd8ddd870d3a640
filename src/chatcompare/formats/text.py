"""Plain text: an utterance on each line."""

from chatcompare.formats.labels import with_speakers
from chatcompare.formats.recording import WHOLE_FILE, Recording, Recordings, SourceFile


def read(source: SourceFile) -> Recordings:
    recording = Recording()
    for speaker, line in with_speakers(source.text().split("\n")):
        recording.add_utterance(speaker, line.split())
    return {WHOLE_FILE: recording}
