"""ELAN's EAF: each top-level tier holds one speaker's utterances."""

from itertools import groupby
from xml.etree.ElementTree import ParseError

from pympi.Elan import Eaf

from chatcompare.formats.recording import (
    MAX_SECONDS,
    WHOLE_FILE,
    Recording,
    Recordings,
    SourceFile,
)
from chatcompare.formats.tiers import chosen_tiers


def read(source: SourceFile) -> Recordings:
    document = _parsed(source)
    attributes = {name: tier[2] for name, tier in document.tiers.items()}
    if source.tiers:
        names = chosen_tiers(source, attributes)
    else:
        names = [name for name, tier in attributes.items() if not tier.get("PARENT_REF")]
    recording = Recording(needs_sorting=True)
    for name in names:
        speaker = attributes[name].get("PARTICIPANT", "").strip() or name
        recording.language = recording.language or attributes[name].get("LANG_REF", "")
        try:
            annotations = document.get_annotation_data_for_tier(name)
        except KeyError, RecursionError:
            cause = f"tier {name!r} refers to a time slot or an annotation that is missing"
            raise source.error(None, cause) from None
        # The parts of a subdivided annotation all have its times.
        for (start, end), parts in groupby(annotations, key=lambda each: each[:2]):
            words = [word for part in parts for word in part[2].split()]
            if start is None or end is None:
                recording.add_utterance(speaker, words)
            elif 0 <= start <= end <= MAX_SECONDS * 1000:
                recording.add_utterance(speaker, words, start, end)
            else:
                raise source.error(None, f"tier {name!r}: {start} to {end} ms is not a span")
    return {WHOLE_FILE: recording}


def _parsed(source: SourceFile) -> Eaf:
    try:
        return Eaf(source.path, suppress_version_warning=True)
    except OSError, MemoryError:
        raise
    except KeyError as error:
        raise source.error(None, f"this is not an ELAN file: it lacks {error}") from None
    except Exception as error:  # pympi raises a bare Exception for bad XML.
        if isinstance(cause := error.__context__, ParseError):
            raise source.error(cause.position[0], f"this is not XML: {cause}") from None
        raise source.error(None, f"this is not an ELAN file: {error}") from None
