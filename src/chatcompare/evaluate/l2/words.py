"""Finds the `@s` words of a transcript, each with its %mor item and %gra relation."""

from bisect import bisect_left
from functools import cache

import numpy as np

from chatcompare.arrays import Ints, look_up, pick, slices, where
from chatcompare.chat.diagnostics import MISSING_END, line_in_file
from chatcompare.chat.languages import resolve_marker, span_markers, utterance_languages
from chatcompare.chat.lexemes import MOR_WORD, SLOT, SWITCHED
from chatcompare.chat.mor import MorItem
from chatcompare.chat.morphology import Annotation, Morphology
from chatcompare.chat.scopes import targets_of
from chatcompare.chat.transcript import Transcript
from chatcompare.evaluate.l2.results import (
    L2XXX,
    MISSING_MOR,
    OUTCOMES,
    SPLICED,
    FileResult,
    SwitchedWord,
    Tagging,
)

_SWITCHED_WORD = MOR_WORD | SWITCHED
_NOT_ANALYSED = "L2"  # Taggers write `L2|xxx`; legacy MOR writes `L2|` and the word.


def analyse(transcript: Transcript) -> list[FileResult]:
    """For each of the transcript's files."""
    in_mor, marked = _switched_positions(transcript)
    utterances = transcript.utterance_at.take(in_mor)
    morphology = Morphology(transcript, dependencies_of=utterances)
    files = transcript.files_at(in_mor)
    words = _words(morphology, in_mor, marked, files) if len(in_mor) else []
    words_by_file = slices(words, files.searchsorted(np.arange(len(transcript.headers) + 1)))
    outcomes = _outcomes(morphology)
    return [
        FileResult(
            headers.languages,
            words_by_file[file],
            outcomes[file],
            any(each.kind == MISSING_END for each in transcript.warnings.counted(file)),
        )
        for file, headers in enumerate(transcript.headers)
    ]


def _switched_positions(transcript: Transcript) -> tuple[Ints, Ints]:
    """For each row, the word that has the %mor item and the word that has the marker.

    They differ where only the spoken form of a replaced word is marked.
    """
    roles = transcript.roles
    own = where(roles & _SWITCHED_WORD == _SWITCHED_WORD)
    stand_ins: dict[int, int] = {}
    if replacements := list(transcript.scopes.replacements()):
        kinds = transcript.kinds.tobytes()
        switched = [*where(roles & (SLOT | SWITCHED) == SLOT | SWITCHED).tolist(), len(roles)]
        for start, code in replacements:
            marked = switched[bisect_left(switched, start)]
            if marked < code:
                targets = [each for each in targets_of(kinds, code) if roles[each] & MOR_WORD]
                if targets and not any(roles[each] & SWITCHED for each in targets):
                    stand_ins[targets[0]] = marked
    if not stand_ins:
        return own, own
    in_mor = np.concatenate((own, list(stand_ins)))
    order = in_mor.argsort()
    return in_mor.take(order), np.concatenate((own, list(stand_ins.values()))).take(order)


def _words(morphology: Morphology, in_mor: Ints, marked: Ints, files: Ints) -> list[SwitchedWord]:
    transcript, tagset = morphology.transcript, morphology.tagset
    utterances = transcript.utterance_at.take(in_mor)
    words = morphology.positions.searchsorted(in_mor)
    items = morphology.items.take(words)
    # A chunk with no %gra entry has the relation "".
    relations = morphology.relations.take(
        morphology.first_chunks.take(words) + look_up(tagset.hosts, items)
    )
    relations[morphology.states.take(utterances) != Annotation.COMPLETE] = 0

    spans = span_markers(transcript, transcript.scopes)
    lexemes = transcript.lexemes_at(marked)
    markers = [
        each.language or spans[at] for each, at in zip(lexemes, marked.tolist(), strict=True)
    ]
    contexts = pick(utterance_languages(transcript), utterances)
    declared = pick([tuple(headers.languages) for headers in transcript.headers], files)
    languages = map(cache(resolve_marker), markers, contexts, declared, strict=True)
    surfaces = [each.text for each in lexemes]
    analyses = pick(tagset.items, items), pick(tagset.relations.values, relations)
    taggings = map(_tagging, languages, surfaces, *analyses, strict=True)
    speakers = pick(transcript.speakers, transcript.speaker_of.take(utterances))
    return list(
        map(
            SwitchedWord,
            taggings,
            line_in_file(transcript.lines.take(utterances)).tolist(),
            speakers,
            strict=True,
        )
    )


def _tagging(language: str, surface: str, item: MorItem, relation: str) -> Tagging:
    if not item.chunks:
        return Tagging(language, surface, "", "", "", "", "", MISSING_MOR)
    host = item.chunks[item.host]
    status = L2XXX if _NOT_ANALYSED in [chunk.pos for chunk in item.chunks] else SPLICED
    return Tagging(
        language,
        surface,
        item.written,
        host.pos,
        host.lemma,
        "-".join(host.features),
        relation,
        status,
    )


def _outcomes(morphology: Morphology) -> list[list[int]]:
    states, has_words = morphology.states, morphology.word_counts > 0
    outcomes = np.where(has_words, OUTCOMES.index("aligned"), OUTCOMES.index("not_applicable"))
    outcomes[states == Annotation.MISALIGNED] = OUTCOMES.index("count_mismatch_in_file")
    outcomes[(states == Annotation.ABSENT) & has_words] = OUTCOMES.index(
        "pipeline_absorbed_failure"
    )
    transcript = morphology.transcript
    cells = transcript.files_at(transcript.starts) * len(OUTCOMES) + outcomes
    counts = np.bincount(cells, minlength=len(transcript.headers) * len(OUTCOMES))
    by_file: list[list[int]] = counts.reshape(-1, len(OUTCOMES)).tolist()
    return by_file
