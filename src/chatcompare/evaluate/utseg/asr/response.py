"""Reads a speech recogniser's response as monologues of raw elements."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, StringConstraints

from chatcompare.errors import InputError
from chatcompare.evaluate.artifacts import Artifact
from chatcompare.evaluate.utseg.evidence import Record, Unsigned
from chatcompare.validation import validate_json

_SPEAKER_NUMBER = re.compile(r"\+?[0-9]{1,19}")

_Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


class Element(Record):
    value: str
    ts: _Number | None = None
    end_ts: _Number | None = None
    kind: Literal["text", "punctuation"] = "text"


class Monologue(Record):
    speaker: Unsigned
    elements: list[Element]


class _Token(Record):
    text: str
    start_s: _Number | None = None
    end_s: _Number | None = None
    speaker: str | None = None
    confidence: _Number | None = None


class _Dump(Record):
    lang: Annotated[str, StringConstraints(strip_whitespace=True, pattern="^[A-Za-z]{3}$")]
    tokens: list[_Token]
    source_monologues: list[Monologue] | None = None
    model: dict[str, Any] | None = None


class Response(NamedTuple):
    name: str
    language: str
    monologues: list[Monologue]

    @contextmanager
    def named_in_refusals(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None


def read_response(artifact: Artifact) -> Response:
    dump = validate_json(_Dump, artifact.data, artifact.path)
    monologues = dump.source_monologues
    if monologues is None:
        monologues = [
            Monologue(speaker=speaker, elements=list(map(_element, tokens)))
            for speaker, tokens in groupby(dump.tokens, _speaker_number)
        ]
    return Response(artifact.path, dump.lang.lower(), monologues)


def _element(token: _Token) -> Element:
    return Element(value=token.text, ts=token.start_s, end_ts=token.end_s)


def _speaker_number(token: _Token) -> int:
    label = (token.speaker or "").strip()
    return int(label) if _SPEAKER_NUMBER.fullmatch(label) else 0
