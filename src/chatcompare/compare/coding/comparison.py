"""Compares two transcribers' work on each pair of files."""

from chatcompare.arrays import Ints, as_rows, bounds_of, gaps, slices
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.coding import judging
from chatcompare.compare.coding.evidence import passages_of
from chatcompare.compare.coding.findings import Findings
from chatcompare.compare.coding.options import CodingOptions
from chatcompare.compare.coding.phones import judge_phones
from chatcompare.compare.coding.pooling import describe_pool, pair_figures
from chatcompare.compare.coding.utterances import match_utterances
from chatcompare.compare.coding.words import LinedUp
from chatcompare.compare.readings.matching import MatchedWords, scoring_of
from chatcompare.compare.readings.speech import read_speech
from chatcompare.compare.results import Comparison, UnpairableError
from chatcompare.compare.speakers import Speakers

__all__ = ["compare", "describe_pool"]


def compare(
    left: Transcript, right: Transcript, options: CodingOptions
) -> list[Comparison | UnpairableError]:
    # Neither side is the reference, so the left's `xxx` stands for no words either.
    scoring = scoring_of(options, "either")
    speech = [read_speech(each, scoring, is_left=False) for each in (left, right)]
    matched = MatchedWords(speech[0], speech[1], options)
    words = LinedUp(matched, disfluent_words_count=options.disfluent_words == "required")
    utterances = match_utterances(words)

    findings = Findings(words)
    judging.judge_words(findings)
    judging.judge_boundaries(findings, utterances)
    judging.judge_speakers(findings, [s for s in matched.speakers if isinstance(s, Speakers)])
    judging.judge_marks_of_words(findings)
    judging.judge_utterances(findings, utterances, options)
    judge_phones(findings, utterances)

    of_speakers = slices(as_rows(findings.counts), matched.first_pairs)
    passages = passages_of(words, findings.differences)
    agreements = passages_of(words, findings.agreements)
    saved = _saved_by_inferring(matched, findings)

    def comparison(index: int, speakers: Speakers) -> Comparison:
        tables = findings.tables[index]
        return Comparison(
            speakers.rows([{k: v for k, v in each.items() if v} for each in of_speakers[index]]),
            speakers.describe() | {"totals": pair_figures(tables)},
            passages[index],
            counts={"swapped_speaker_edits": int(saved[index])},
            labels=tables,
            agreements=agreements[index],
        )

    return [
        comparison(index, each) if isinstance(each, Speakers) else each
        for index, each in enumerate(matched.speakers)
    ]


def _saved_by_inferring(matched: MatchedWords, findings: Findings) -> Ints:
    """For each pair of files whose speakers mostly differ, the edits due to their codes."""
    items, agreements = (
        gaps(bounds_of(findings.counts[name]).take(matched.first_pairs))
        for name in ("speaker_items", "speaker_agreements")
    )
    mostly_differ = 2 * agreements < items
    return matched.saved_by_inferring() * mostly_differ if mostly_differ.any() else 0 * items
