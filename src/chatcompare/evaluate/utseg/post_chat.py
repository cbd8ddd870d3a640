"""The pass that splits the utterances of a finished transcript."""

from itertools import count

from chatcompare.chat.document import Document, Entry, Utterance
from chatcompare.evaluate.artifacts import Artifact
from chatcompare.evaluate.utseg.admission import admit
from chatcompare.evaluate.utseg.binding import Request, bind
from chatcompare.evaluate.utseg.reading import (
    cut_short,
    read_chat,
    read_input_chat,
    write_and_reread,
)
from chatcompare.evaluate.utseg.splitting import split_utterance
from chatcompare.evaluate.utseg.verdict import Comparison, Replay
from chatcompare.evaluate.utseg.words import content_items, request_words


def replay_post_chat(input_chat: Artifact, evidence: Artifact, output_chat: Artifact) -> Replay:
    """Raises `InputError`, naming the artifact and its fault, if the replay is refused."""
    admitted = admit(evidence, "post_chat")
    document = read_input_chat(input_chat)
    retained = read_chat(output_chat)
    assignments = bind(collect_requests(document), admitted, evidence.path, input_chat.path)
    recomputed = write_and_reread(split_document(document, assignments), input_chat.path)
    pass_report = {
        "kind": "post_chat",
        "input_chat": input_chat.identity(),
        "utterances_before": len(document.utterances),
        "utterances_after": len(recomputed.utterances),
    }
    warnings = cut_short(input_chat, document) + cut_short(output_chat, retained)
    comparison = Comparison(recomputed, input_chat.path, retained, output_chat)
    return comparison.conclude(pass_report, evidence, admitted, warnings)


def collect_requests(document: Document) -> list[Request]:
    """An utterance of fewer than two words makes no request, but uses up its number."""
    requests = []
    for ordinal, utterance in enumerate(document.utterances):
        words = [word for item in content_items(utterance) for word in request_words(item)]
        if len(words) > 1:
            requests.append(Request(ordinal, words, utterance.line))
    return requests


def split_document(document: Document, assignments: dict[int, list[int]]) -> Document:
    entries: list[Entry] = []
    ordinals = count()
    for entry in document.entries:
        if isinstance(entry, Utterance):
            entries += split_utterance(entry, assignments.get(next(ordinals), []))
        else:
            entries.append(entry)
    return Document(tuple(entries))
