"""Reads the transcripts of a replay, refusing those that batchalign3 could not have read."""

from dataclasses import replace

from chatcompare.chat.diagnostics import MISSING_END, ChatError
from chatcompare.chat.document import Document
from chatcompare.chat.lexemes import Kind
from chatcompare.chat.structure import parse_document
from chatcompare.chat.transcript import naming
from chatcompare.chat.writer import write_document
from chatcompare.errors import InputError
from chatcompare.evaluate.artifacts import Artifact

# The reader works round these slips, but they leave words, scopes or times in doubt. The run's
# own parser stops at them, so a file that has one is not the artifact that the run wrote.
_PARSE_ERRORS = {
    "unknown_code": "a bracket code is unknown or empty",
    "unmatched_mark": 'a bracket is unmatched, or there is a straight "',
    "words_after_terminator": "words follow the terminator",
    "malformed_bullet": "a time bullet is malformed",
    "orphan_tier": "a dependent tier follows no utterance",
}


def read_chat(artifact: Artifact) -> Document:
    with naming(artifact.path):
        return _parse(artifact.data)


def read_input_chat(artifact: Artifact) -> Document:
    """A transcript that the segmentation stage would have taken."""
    document = read_chat(artifact)
    if not document.participants:
        raise InputError(f"{artifact.path}: @Participants is missing or names nobody")
    if not document.headers("Languages"):
        raise InputError(f"{artifact.path}: @Languages is missing")
    with naming(artifact.path):
        for utterance in document.utterances:
            if utterance.speaker not in document.participants:
                cause = f"the speaker {utterance.speaker} is not in @Participants"
                raise ChatError(utterance.line, cause)
            if not (utterance.terminator or document.is_ca):
                cause = "the utterance has no terminator, and @Options does not include CA"
                raise ChatError(utterance.line, cause)
    return document


def write_and_reread(document: Document, input_name: str) -> Document:
    """The document as its file would be read. Each entry keeps the line of its source."""
    text = write_document(document)
    try:
        again = _parse(text.encode())
    except ChatError as error:
        line = text.split("\n")[error.line - 1]
        raise InputError(
            f"{input_name}: the document recomputed from it cannot be read again: "
            f"{error.cause}, in {line[:200]!r}"
        ) from None
    pairs = zip(again.entries, document.entries, strict=True)
    return Document(tuple(replace(entry, line=source.line) for entry, source in pairs))


def cut_short(artifact: Artifact, document: Document) -> list[str]:
    return [each.describe(artifact.path) for each in document.warnings if each.kind == MISSING_END]


def _parse(data: bytes) -> Document:
    document = parse_document(data)
    slips = [(each.lines[0], each.kind) for each in document.warnings if each.kind in _PARSE_ERRORS]
    if slips:
        line, kind = min(slips)
        raise ChatError(line, _PARSE_ERRORS[kind])
    for utterance in document.utterances:
        if any(token.kind is Kind.TERMINATOR for token in utterance.tokens):
            cause = "only postcodes and then one bullet may follow the terminator"
            raise ChatError(utterance.line, cause)
    return document
