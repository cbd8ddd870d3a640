"""From two retained files to the report: a state for each utterance, and a time if it matched."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from chatcompare.chat.diagnostics import CountedWarning
from chatcompare.errors import InputError
from chatcompare.evaluate.artifacts import Artifact, encode_report
from chatcompare.evaluate.utr.aligner import Strategy, align, fold_ascii
from chatcompare.evaluate.utr.inputs import AsrWord, read_asr_words, read_utterances
from chatcompare.evaluate.utr.jaro_winkler import similarity
from chatcompare.version import BUILD

SCHEMA_VERSION = 2

Participation = Literal["all-utterances", "exclude-marked-overlap"]
Json = dict[str, Any]


@dataclass(frozen=True)
class AlignmentCounts:
    """A row of a summary table. `chat_words` counts only the words that took part."""

    strategy: Strategy
    utterances: int
    matched: int
    unmatched: int
    no_alignable_words: int
    excluded_marked_overlap: int
    chat_words: int
    asr_words: int
    matched_words: int
    positive_proposals: int
    non_positive_proposals: int


@dataclass(frozen=True)
class AlignmentReplay:
    report: bytes
    counts: AlignmentCounts
    warnings: list[
        CountedWarning
    ]  # About the CHAT file. The report's schema has no place for them.


class _ChatWord(NamedTuple):
    text: str
    utterance_index: int
    word_index: int


_Match = tuple[_ChatWord, AsrWord]


def replay_alignment(
    chat: Artifact,
    tokens: Artifact,
    *,
    fuzzy_threshold: float | None = None,
    participation: Participation = "all-utterances",
) -> AlignmentReplay:
    """Match a transcript's words to timed ASR words. A refusal is an `InputError`."""
    settings = _settings(fuzzy_threshold, participation)
    utterances, warnings = read_utterances(chat)
    asr_words = read_asr_words(tokens)

    taking_part = {
        index: utterance.words
        for index, utterance in enumerate(utterances)
        if participation == "all-utterances" or not utterance.is_marked_overlap
    }
    chat_words = [
        _ChatWord(text, index, place)
        for index, words in taking_part.items()
        for place, text in enumerate(words)
    ]
    strategy, pairs = align(
        [word.text for word in chat_words], [word.text for word in asr_words], fuzzy_threshold
    )
    matches: dict[int, list[_Match]] = {index: [] for index in taking_part}
    for chat_place, asr_place in pairs:
        word = chat_words[chat_place]
        matches[word.utterance_index].append((word, asr_words[asr_place]))
    entries = [
        _entry(index, len(utterance.words), matches.get(index))
        for index, utterance in enumerate(utterances)
    ]

    report = {
        "schema_version": SCHEMA_VERSION,
        "build": BUILD,
        "chat": chat.identity(),
        "tokens": tokens.identity(),
        **settings,
        "plan": {"strategy": strategy, "utterances": entries},
    }
    states = Counter(entry["status"] for entry in entries)
    proposals = Counter(entry["proposal"]["status"] for entry in entries if "proposal" in entry)
    counts = AlignmentCounts(
        strategy=strategy,
        utterances=len(entries),
        matched=states["matched"],
        unmatched=states["unmatched"],
        no_alignable_words=states["no_alignable_words"],
        excluded_marked_overlap=states["excluded_marked_overlap"],
        chat_words=len(chat_words),
        asr_words=len(asr_words),
        matched_words=len(pairs),
        positive_proposals=proposals["positive"],
        non_positive_proposals=proposals["non_positive"],
    )
    return AlignmentReplay(encode_report(report), counts, warnings)


def _settings(threshold: float | None, participation: Participation) -> Json:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"the fuzzy threshold should be a number from 0 to 1, not {threshold}")
    if participation not in (policies := get_args(Participation)):
        raise InputError(f"participation should be {' or '.join(policies)}, not {participation!r}")
    return {
        "match_mode": "exact" if threshold is None else {"fuzzy": {"threshold": float(threshold)}},
        "participation": participation.replace("-", "_"),
    }


def _entry(index: int, words: int, matches: list[_Match] | None) -> Json:
    """`matches` is None for an utterance that took no part."""
    place = {"utterance_index": index, "alignable_words": words}
    if matches is None:
        return {"status": "excluded_marked_overlap", **place}
    if not words:
        return {"status": "no_alignable_words", "utterance_index": index}
    if not matches:
        return {"status": "unmatched", **place}
    first, *rest = (_match(*match) for match in matches)
    start, end = matches[0][1].token.start_ms, matches[-1][1].token.end_ms
    status = "positive" if start < end else "non_positive"
    return {
        "status": "matched",
        **place,
        "matches": {"first": first, "rest": rest},
        "proposal": {"status": status, "start_ms": start, "end_ms": end},
    }


def _match(chat: _ChatWord, asr: AsrWord) -> Json:
    return {
        "word": {"utterance_index": chat.utterance_index, "word_index": chat.word_index},
        "token": {"token_index": asr.token_index, "word_index": asr.word_index},
        "chat_text": chat.text,
        "asr_text": asr.text,
        "relation": _relation(chat.text, asr.text),
    }


def _relation(chat: str, asr: str) -> Json:
    if chat == asr:
        return {"kind": "exact"}
    if fold_ascii(chat) == fold_ascii(asr):
        return {"kind": "case_insensitive"}
    millionths = similarity(chat.lower(), asr.lower()) * 1_000_000
    return {"kind": "fuzzy", "similarity_millionths": math.floor(millionths + 0.5)}
