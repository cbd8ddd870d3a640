"""The pass that builds a transcript from a speech recogniser's response."""

from typing import NamedTuple

from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.document import Document
from chatcompare.chat.lexemes import Kind
from chatcompare.errors import InputError
from chatcompare.evaluate.artifacts import Artifact
from chatcompare.evaluate.utseg.admission import admit
from chatcompare.evaluate.utseg.asr.assembly import assemble
from chatcompare.evaluate.utseg.asr.diarization import Diarization
from chatcompare.evaluate.utseg.asr.media import media_name_in, media_stem
from chatcompare.evaluate.utseg.asr.requests import Resources, bound_chunks
from chatcompare.evaluate.utseg.asr.response import read_response
from chatcompare.evaluate.utseg.asr.utterances import count_language_invalid, draft_utterances
from chatcompare.evaluate.utseg.reading import cut_short, read_chat, write_and_reread
from chatcompare.evaluate.utseg.verdict import Comparison, Replay


class RunOptions(NamedTuple):
    """The options of a run that its evidence does not record."""

    media_name: str | None
    wor: bool


def retained_options(output_chat: Artifact) -> RunOptions:
    """The options that a retained output shows, for when nobody remembers them."""
    retained = read_chat(output_chat)
    name = media_name_in(retained)
    # The run dropped an extension. Put one back, or a name such as `visit.2` would lose its end.
    return RunOptions(None if name is None else f"{name}.wav", _has_wor(retained))


def replay_pre_asr(
    asr_response: Artifact,
    evidence: Artifact,
    output_chat: Artifact,
    *,
    media_name: str | None = None,
    wor: bool = False,
    speaker_turns: Artifact | None = None,
    compounds: Artifact | None = None,
    cantonese_corrections: Artifact | None = None,
) -> Replay:
    """Raises `InputError`, naming the artifact and its fault, if the replay is refused."""
    response = read_response(asr_response)
    admitted = admit(evidence, "pre_chat")
    language = response.language
    if language != admitted.language:
        raise InputError(
            f"{evidence.path}: the evidence's language is {admitted.language!r}, "
            f"but that of {asr_response.path} is {language!r}"
        )
    retained = read_chat(output_chat)
    _refuse_other_languages(retained, language, output_chat.path)
    resources = Resources.read(compounds, cantonese_corrections)
    diarization = None if speaker_turns is None else Diarization(speaker_turns)
    chunks, assumed_compounds = bound_chunks(
        response, admitted, evidence.path, resources, diarization
    )

    with response.named_in_refusals():
        drafts = draft_utterances(chunks, language)
    media = None if media_name is None else media_stem(media_name)
    built, doubts = assemble(drafts, language, media, wor)
    if not built.utterances:
        raise InputError(f"{asr_response.path}: no document can be built: there are no words")
    recomputed = write_and_reread(built, asr_response.path)
    _refuse_other_options(recomputed, retained, output_chat.path)

    comparison = Comparison(recomputed, asr_response.path, retained, output_chat)
    differing = comparison.first_differing_utterance()
    if differing is not None and differing in doubts:
        raise InputError(
            f"{asr_response.path}: unsupported: the first utterance that differs has "
            f"{doubts[differing]}, and what batchalign3 makes of that is not known\n"
            f"{comparison.show_both()}"
        )
    pass_report = {
        "kind": "pre_asr",
        "asr_response": asr_response.identity(),
        "prepared_chunks": len(chunks),
        "utterances": sum(bool(draft.words) for draft in drafts),
        "language_invalid_words": count_language_invalid(drafts, language),
    }
    if speaker_turns is not None:
        pass_report["speaker_turns"] = speaker_turns.identity()
    warnings = cut_short(output_chat, retained)
    return comparison.conclude(pass_report, evidence, admitted, warnings, assumed_compounds)


def _refuse_other_languages(retained: Document, language: str, name: str) -> None:
    limit = f"only a transcript wholly in {language} can be replayed from this response"
    for header in retained.headers("Languages"):
        if header.body.lower() != language:
            raise ChatError(header.line, f"@Languages is {header.body!r}; {limit}", name)
    for utterance in retained.utterances:
        inner = (token.written for token in utterance.tokens if token.kind is Kind.PRECODE)
        if precode := utterance.precode or next(inner, ""):
            raise ChatError(utterance.line, f"the utterance is marked {precode}; {limit}", name)


def _refuse_other_options(recomputed: Document, retained: Document, name: str) -> None:
    given, kept = media_name_in(recomputed), media_name_in(retained)
    if given != kept:
        found = "there is no @Media" if kept is None else f"@Media names {kept!r}"
        asked = "was not given" if given is None else f"gives {given!r}"
        raise InputError(f"{name}: {found}, but --media-name {asked}; repeat the run's option")
    if _has_wor(retained) and not _has_wor(recomputed):
        raise InputError(
            f"{name}: it has %wor tiers and the recomputed document has none; "
            "give --wor if the run did"
        )
    if _has_wor(recomputed) and not _has_wor(retained):
        raise InputError(f"{name}: it has no %wor tier; leave out --wor")


def _has_wor(document: Document) -> bool:
    return any(utterance.wor for utterance in document.utterances)
