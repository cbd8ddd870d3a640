"""The two word sequences: what the transcript says, and what the recogniser heard."""

import re
from collections.abc import Collection
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, RootModel

from chatcompare.chat.diagnostics import CountedWarning
from chatcompare.chat.lexemes import WOR_WORD, Kind
from chatcompare.chat.lexer import marks_overlap
from chatcompare.chat.transcript import Transcript, naming
from chatcompare.errors import InputError
from chatcompare.evaluate.artifacts import Artifact
from chatcompare.files import decode_text
from chatcompare.limits import MEGABYTE, megabytes
from chatcompare.validation import parse_json, validate

# Aligning costs the product of the two sides. These allow for ten hours of steady talk.
MAX_WORDS = 100_000
MAX_DISTINCT_WORDS = 40_000
MAX_DISTINCT_CHARACTERS = 500_000
MAX_TOKEN_FILE_BYTES = 32 * MEGABYTE

# Python counts U+001C to U+001F as white space. Unicode does not.
_ASR_WORD = re.compile(r"[\S\x1c-\x1f]+")

Milliseconds = Annotated[int, Field(ge=0, lt=2**64)]


class AsrToken(BaseModel):
    model_config = ConfigDict(strict=True)

    text: str
    start_ms: Milliseconds
    end_ms: Milliseconds


class AsrWord(NamedTuple):
    text: str
    token: AsrToken
    token_index: int
    word_index: int


class ChatUtterance(NamedTuple):
    words: list[str]
    is_marked_overlap: bool


def read_utterances(chat: Artifact) -> tuple[list[ChatUtterance], list[CountedWarning]]:
    with naming(chat.path):
        transcript = Transcript(chat.data)
    spoken = transcript.positions(WOR_WORD)
    _check_count(chat, len(transcript), MAX_WORDS, "utterances")
    _check_count(chat, len(spoken), MAX_WORDS, "words")

    words: list[list[str]] = [[] for _ in range(len(transcript))]
    owners = transcript.utterance_at[spoken].tolist()
    for owner, lexeme in zip(owners, transcript.lexemes_at(spoken), strict=True):
        parts = lexeme.text.split("_") if lexeme.kind is Kind.FILLER else [lexeme.text]
        words[owner] += filter(None, parts)
    _check_words(chat, [word for utterance in words for word in utterance])

    marks = np.fromiter(
        (marks_overlap(each.written) for each in transcript.lexicon.lexemes), np.bool_
    )
    marked = set(transcript.utterance_at[marks[transcript.lexemes]].tolist())
    utterances = [ChatUtterance(each, index in marked) for index, each in enumerate(words)]
    return utterances, transcript.warnings.counted()


def read_asr_words(tokens: Artifact) -> list[AsrWord]:
    if len(tokens.data) > MAX_TOKEN_FILE_BYTES:
        limit = megabytes(MAX_TOKEN_FILE_BYTES)
        raise InputError(f"{tokens.path}: the token file is larger than the limit of {limit}")
    listed = parse_json(decode_text(tokens.data, tokens.path), tokens.path)
    if not isinstance(listed, list):
        raise InputError(
            f"{tokens.path}: should be a JSON array of tokens, each with text, start_ms and end_ms"
        )
    _check_count(tokens, len(listed), MAX_WORDS, "tokens")

    words: list[AsrWord] = []
    for index, token in enumerate(validate(RootModel[list[AsrToken]], listed, tokens.path).root):
        for place, word in enumerate(_ASR_WORD.finditer(token.text)):
            words.append(AsrWord(word[0], token, index, place))
            _check_count(tokens, len(words), MAX_WORDS, "words")
    _check_words(tokens, [word.text for word in words])
    return words


def _check_words(artifact: Artifact, words: Collection[str]) -> None:
    _check_count(artifact, len(words), MAX_WORDS, "words")
    distinct = set(words)
    _check_count(artifact, len(distinct), MAX_DISTINCT_WORDS, "distinct words")
    characters = sum(map(len, distinct))
    _check_count(artifact, characters, MAX_DISTINCT_CHARACTERS, "characters in distinct words")


def _check_count(artifact: Artifact, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(
            f"{artifact.path}: there are more {things} than the limit of {limit:,} for one"
            " alignment; split the recording"
        )
