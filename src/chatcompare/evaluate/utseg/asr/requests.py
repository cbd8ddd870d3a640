"""Prepares a response's chunks and binds them, without blaming the evidence for what we lack."""

import re
from typing import Annotated, NamedTuple

from pydantic import Field, RootModel

from chatcompare.errors import InputError
from chatcompare.evaluate.artifacts import Artifact
from chatcompare.evaluate.utseg.admission import item_label
from chatcompare.evaluate.utseg.asr.cantonese import IDEOGRAPH
from chatcompare.evaluate.utseg.asr.compounds import (
    Pair,
    joined,
    listed_joins,
    pair_starting,
    shown_joins,
)
from chatcompare.evaluate.utseg.asr.diarization import Diarization
from chatcompare.evaluate.utseg.asr.numbers import WITHOUT_TABLE
from chatcompare.evaluate.utseg.asr.preparation import cut_into_chunks, prepare_words
from chatcompare.evaluate.utseg.asr.response import Element, Response
from chatcompare.evaluate.utseg.asr.timed import Word
from chatcompare.evaluate.utseg.binding import Request, bind, first_unequal
from chatcompare.evaluate.utseg.evidence import Evidence
from chatcompare.validation import validate_json

_PairList = RootModel[list[tuple[Annotated[str, Field(min_length=1)], str]]]


class Resources(NamedTuple):
    """batchalign3's tables, where the user has supplied them."""

    compounds: frozenset[Pair] | None = None
    corrections: dict[str, str] | None = None

    @classmethod
    def read(cls, compounds: Artifact | None, corrections: Artifact | None) -> Resources:
        return cls(
            None if compounds is None else frozenset(_pairs(compounds)),
            None if corrections is None else dict(_pairs(corrections)),
        )


class Chunk(NamedTuple):
    speaker: int
    words: list[Word]
    assignments: list[int]


class _Turn(NamedTuple):
    speaker: int
    elements: list[Element]
    words: list[Word]


def bound_chunks(
    response: Response,
    evidence: Evidence,
    evidence_name: str,
    resources: Resources,
    diarization: Diarization | None,
) -> tuple[list[Chunk], list[Pair]]:
    """The chunks with their assignments, and the compounds that were taken on trust."""
    recorded = [word for item in evidence.items for word in item.words]
    with response.named_in_refusals():
        turns, assumed = _prepare(response, recorded, resources)

    prepared = [(turn, word) for turn in turns for word in turn.words]
    at = first_unequal((word.text for _, word in prepared), recorded)
    if at is not None and at < min(len(prepared), len(recorded)):
        turn, word = prepared[at]
        if lack := _lacking(turn, word, recorded[at], response.language, resources):
            owners = [index for index, item in enumerate(evidence.items) for _ in item.words]
            raise InputError(
                f"{evidence_name}: {item_label(owners[at], evidence.items[owners[at]])} has "
                f"{recorded[at]!r} where {response.name} gives {word.text!r}: {lack}"
            )

    chunks = [(turn.speaker, words) for turn in turns for words in cut_into_chunks(turn.words)]
    if diarization is not None:
        chunks = [piece for chunk in chunks for piece in diarization.cut(*chunk)]
    requests = [
        Request(ordinal, [word.text for word in words]) for ordinal, (_, words) in enumerate(chunks)
    ]
    assignments = bind(requests, evidence, evidence_name, response.name)
    return [Chunk(*chunk, assignments[ordinal]) for ordinal, chunk in enumerate(chunks)], assumed


def _pairs(artifact: Artifact) -> list[Pair]:
    return validate_json(_PairList, artifact.data, artifact.path).root


def _prepare(
    response: Response, recorded: list[str], resources: Resources
) -> tuple[list[_Turn], list[Pair]]:
    def words_of(elements: list[Element]) -> list[Word]:
        return prepare_words(elements, response.language, resources.corrections or {})

    turns = []
    assumed: list[Pair] = []
    words_before = 0
    for monologue in response.monologues:
        elements = monologue.elements
        if resources.compounds is not None:
            elements = joined(elements, listed_joins(elements, resources.compounds))
            words = words_of(elements)
        else:
            words = words_of(elements)
            if joins := list(shown_joins(elements, words, recorded, words_before)):
                assumed += [(elements[at].value, elements[at + 1].value) for at in joins]
                elements = joined(elements, set(joins))
                words = words_of(elements)
        turns.append(_Turn(monologue.speaker, elements, words))
        words_before += len(words)
    return turns, list(dict.fromkeys(assumed))


def _lacking(turn: _Turn, word: Word, recorded: str, language: str, resources: Resources) -> str:
    """The table whose absence could explain why a word is not the recorded one, if any."""
    pair = pair_starting(recorded, turn.elements, word.element)
    if pair and resources.compounds is not None and pair not in resources.compounds:
        return f"the run joined the pair {list(pair)}, which is not in the --compounds list"
    if language == "yue" and IDEOGRAPH.sub("字", word.text) == IDEOGRAPH.sub("字", recorded):
        if resources.corrections is None:
            return (
                "missing resource: batchalign3's Cantonese corrections could explain this; "
                "give them with --cantonese-corrections FILE"
            )
        return "neither OpenCC nor the --cantonese-corrections list makes this change"
    if language in WITHOUT_TABLE and re.search("[0-9]", word.text):
        return f"missing resource: no number words are known for {language}"
    return ""
