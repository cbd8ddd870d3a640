"""Each speaker's language sample, counted as CLAN's `mlu -t%mor` counts it."""

from array import array
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Floats, Ints, count_values, ending_in, gaps, look_up, where
from chatcompare.chat.lexemes import MOR_UNTRANSCRIBED, MOR_WORD, Kind, Lexeme
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript


class Samples(NamedTuple):
    """Counts, for each of some speakers."""

    utterances: Ints
    words: Ints
    different_words: Ints
    unintelligible_utterances: Ints

    def of(self, speakers: Ints) -> Samples:
        """A speaker of -1 said nothing."""
        return Samples(*(ending_in(each, 0).take(speakers) for each in self))

    def has_speech(self) -> Bools:
        return self.utterances + self.unintelligible_utterances > 0

    def measures(self, has_sample: Bools) -> dict[str, Floats]:
        """NaN where a measure is undefined."""
        utterances, words, different, unintelligible = np.where(has_sample, self, np.nan)
        with np.errstate(invalid="ignore"):
            return {
                "utterances": utterances,
                "words": words,
                "mlu": words / utterances,
                "different_words": different,
                "intelligible": utterances / (utterances + unintelligible),
            }


class _Part(IntEnum):
    """What a lexeme does to the counts."""

    NOTHING = 0
    WORD = 1
    UNINTELLIGIBLE = 2
    EXCLUDES = 3  # Its utterance is no part of the sample.
    INTERRUPTED = 4
    RESUMES = 5


_MARKS = {
    "+/.": _Part.INTERRUPTED,
    "+/?": _Part.INTERRUPTED,
    "+,": _Part.RESUMES,
}


def _part(lexeme: Lexeme) -> _Part:
    if lexeme.roles & MOR_WORD:
        is_filler = lexeme.text.lower() in ("um", "uh") and "@" not in lexeme.written
        return _Part.NOTHING if is_filler else _Part.WORD
    if lexeme.roles & MOR_UNTRANSCRIBED:
        return _Part.EXCLUDES if lexeme.text.lower() == "www" else _Part.UNINTELLIGIBLE
    if lexeme.kind is Kind.POSTCODE and lexeme.written[2:-1].strip(" +").lower() == "mlue":
        return _Part.EXCLUDES
    return _MARKS.get(lexeme.written, _Part.NOTHING)


def _parts(lexicon: Lexicon) -> array[int]:
    parts = lexicon.table(_Part, lambda: array("B"))
    parts.extend(map(_part, lexicon.lexemes[len(parts) :]))
    return parts


def count_samples(transcript: Transcript) -> Samples:
    """For each of the transcript's speakers."""
    parts = look_up(_parts(transcript.lexicon), transcript.lexemes)
    # Of all that codes take out of the Mor domain, only what `[e]` marks is counted.
    is_counted = (transcript.roles & (MOR_WORD | MOR_UNTRANSCRIBED)) != 0
    is_counted[transcript.scopes.covered_by(Kind.EXCLUDE)] = True
    is_counted[transcript.scopes.covered_by(Kind.RETRACE, Kind.REPLACEMENT)] = False
    kinds = transcript.kinds
    is_frame = (kinds >= int(Kind.LINKER)) & (kinds <= int(Kind.POSTCODE))
    parts *= (is_counted | is_frame) & (kinds != int(Kind.MARK))

    def has(part: _Part) -> Bools:
        found = np.zeros(len(transcript), np.bool_)
        found[transcript.utterance_at.take(where(parts == int(part)))] = True
        return found

    is_included = ~has(_Part.EXCLUDES)
    is_unintelligible = is_included & has(_Part.UNINTELLIGIBLE)
    is_sampled = is_included & ~is_unintelligible & has(_Part.WORD)
    words = where(parts == int(_Part.WORD))
    words = words[is_sampled.take(transcript.utterance_at.take(words))]

    speaker_of, form_count = transcript.speaker_of, len(transcript.lexicon.folded.values)
    speakers = speaker_of.take(transcript.utterance_at.take(words)).astype(np.int64)
    vocabulary, _ = count_values(speakers * form_count + transcript.forms_at(words))
    counted = (
        speaker_of[is_sampled & ~_continuations(speaker_of, is_sampled, has)],
        speakers,
        vocabulary // max(form_count, 1),
        speaker_of[is_unintelligible],
    )
    count = len(transcript.speakers)
    return Samples(*(np.bincount(each, minlength=count) for each in counted))


def _continuations(speaker_of: Ints, is_sampled: Bools, has: Callable[[_Part], Bools]) -> Bools:
    """A `+,` straight after the same speaker's `+/.` goes on with that utterance."""
    continues = has(_Part.RESUMES)
    if continues.any():
        order = speaker_of.argsort(kind="stable")
        is_open = (is_sampled & has(_Part.INTERRUPTED)).take(order)
        continues[order] &= np.append(False, is_open[:-1] & (gaps(speaker_of.take(order)) == 0))
    return continues
