"""Judges the words, and then each decision about the words and utterances that both sides have."""

from collections.abc import Callable

import numpy as np

from chatcompare.arrays import Ints, bounds_of, gaps, where
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.coding import labels as read
from chatcompare.compare.coding.figures import JUDGEMENTS, name_of_tier
from chatcompare.compare.coding.findings import Differences, Findings
from chatcompare.compare.coding.labels import NO_LABEL, Labels
from chatcompare.compare.coding.options import CodingOptions
from chatcompare.compare.coding.tokens import DISFLUENT, UNINTELLIGIBLE, Pairs
from chatcompare.compare.columns import NO_TOKEN
from chatcompare.compare.mode import SIDES
from chatcompare.compare.speakers import Speakers

Reader = Callable[[Transcript, Labels], Ints]


def judge_words(findings: Findings) -> None:
    """A word opposite `xxx` is a disagreement. One opposite `www` is not: nobody listened."""
    words, counted = findings.words, findings.words.last_counted_type
    left = words.sides[0]
    agreeing = words.shared[0, words.types_of(words.shared).min(0) <= counted]
    findings.count("word_agreements", left.rows.take(agreeing))
    substituted = words.opposite[:, words.types_of(words.opposite).min(0) <= counted]
    findings.count("word_disagreements", left.rows.take(substituted[0]))
    findings.differences.append(Differences("substitution", substituted))

    for k, (name, side) in enumerate(zip(SIDES, words.sides, strict=True)):
        findings.count(f"{name}_words", side.rows[side.types <= counted])
        alone = words.alone[k][~words.is_untranscribed_opposite(k, words.alone[k])]
        types = side.types.take(alone)
        for count, kind, tokens in (
            ("word_disagreements", ("deletion", "insertion")[k], alone[types <= counted]),
            (
                f"{name}_only_disfluent_words",
                "disfluent_word",
                alone[(types > counted) & (types == DISFLUENT)],
            ),
        ):
            findings.count(count, side.rows.take(tokens))
            findings.differences.append(Differences(kind, _on_one_side(k, tokens)))
    counts = findings.counts
    counts["word_items"] = counts["word_agreements"] + counts["word_disagreements"]


def judge_boundaries(findings: Findings, matched: Pairs) -> None:
    """The end of a file is no decision, but its last terminator is one."""
    words = findings.words
    left, tokens = words.sides[0], words.written_words
    slots = words.slots_of(tokens)
    is_last = np.diff(left.files_of(tokens[0]), append=-1) != 0
    ends = np.diff(slots, append=-1) != 0
    inner, is_boundary = tokens[:, ~is_last], ends[:, ~is_last]
    labels = np.array(findings.labels.numbers(["none", "boundary"])).take(is_boundary)
    findings.judge(JUDGEMENTS["boundary"], inner, labels)
    for name, found in zip((*SIDES, "shared"), (*is_boundary, is_boundary.all(0)), strict=True):
        findings.count(f"{name}_boundaries", left.rows.take(inner[0, found]))

    # A matched utterance ends where its partner does, even if they have no word in common.
    shared = slots[:, ends.all(0)]
    is_further = ~(np.isin(matched[0], slots[0]) | np.isin(matched[1], slots[1]))
    shared = np.hstack((shared, matched[:, is_further]))
    _judge_utterances(findings, "terminator", shared[:, shared[0].argsort()], read.terminators)


def judge_speakers(findings: Findings, speakers: list[Speakers]) -> None:
    """A right speaker goes by their partner's code."""
    codes = [
        pair.left or f"{pair.right}{' (right only)' * (pair.right in each.files[0].spans)}"
        for each in speakers
        for pair in each.scored
    ]
    of_rows, words = np.array(findings.labels.numbers(codes), np.int32), findings.words
    rows = [words.sides[k].rows.take(words.written_words[k]) for k in (0, 1)]
    findings.judge(JUDGEMENTS["speaker"], words.written_words, of_rows.take(np.stack(rows)))


def judge_marks_of_words(findings: Findings) -> None:
    words = findings.words
    tokens = words.written_words
    positions = [words.sides[k].positions.take(tokens[k]) for k in (0, 1)]
    for name, reader in (("disfluency", read.disfluencies), ("word_code", read.word_codes)):
        labels = [
            reader(side.transcript, findings.labels).take(at)
            for side, at in zip(words.sides, positions, strict=True)
        ]
        findings.judge(JUDGEMENTS[name], tokens, np.stack(labels))

    for name, side, shared in zip(SIDES, words.sides, positions, strict=True):
        starts, codes = read.error_codes(side.transcript)
        if len(codes):
            before = bounds_of(np.bincount(shared, minlength=len(side.transcript.kinds)))
            apart = codes[before.take(starts) == before.take(codes)]
            slots = side.slots_of_utterances(side.transcript.utterance_at.take(apart))
            findings.count(f"{name}_word_codes_left_out", side.slot_rows.take(slots[slots >= 0]))


def judge_utterances(findings: Findings, matched: Pairs, options: CodingOptions) -> None:
    words, labels = findings.words, findings.labels
    findings.count("matched_utterances", words.sides[0].slot_rows.take(matched[0]))
    tokens = _last_tokens(findings, matched)
    is_unintelligible = np.stack(
        [
            side.per_slot(side.types == UNINTELLIGIBLE).take(slots) > 0
            for side, slots in zip(words.sides, matched, strict=True)
        ]
    )
    verdicts = np.array(labels.numbers(["intelligible", "unintelligible"])).take(is_unintelligible)
    findings.judge(JUDGEMENTS["intelligibility"], tokens, verdicts, of_utterances=True)
    postcodes = _judge_utterances(findings, "postcode", matched, read.postcodes)

    tiers = [read.tier_codes(side.transcript, labels, options) for side in words.sides]
    for tier in sorted({*tiers[0], *tiers[1], *options.tiers}):
        codes = [
            found.get(tier, np.zeros(len(side.transcript), np.int32))
            for found, side in zip(tiers, words.sides, strict=True)
        ]
        _tabulate_tier(findings, tier, matched, codes, is_named=tier in options.tiers)
    for k in (0, 1):
        _count_unmatched(findings, k, matched[k], [postcodes[k], *tiers[k].values()])


def _judge_utterances(findings: Findings, name: str, slots: Pairs, reader: Reader) -> list[Ints]:
    """Gives the labels of all the utterances of each side."""
    labels = [reader(side.transcript, findings.labels) for side in findings.words.sides]
    tokens = _last_tokens(findings, slots)
    findings.judge(JUDGEMENTS[name], tokens, _at(findings, labels, slots), of_utterances=True)
    return labels


def _tabulate_tier(
    findings: Findings, tier: str, matched: Pairs, codes: list[Ints], *, is_named: bool
) -> None:
    name, tokens = name_of_tier(tier), _last_tokens(findings, matched)
    findings.tabulate(name, tokens, _at(findings, codes, matched), of_utterances=True)
    # Another pair of the group having the tier must leave no trace in a pair that has not.
    left, right = (
        gaps(bounds_of(own != NO_LABEL).take(side.transcript.file_utterances))
        for side, own in zip(findings.words.sides, codes, strict=True)
    )
    findings.drop_table(name, left + right + is_named == 0)


def _count_unmatched(findings: Findings, k: int, matched: Ints, codes: list[Ints]) -> None:
    """One that has codes is listed, as no figure compares them."""
    side, texts = findings.words.sides[k], findings.labels.values
    is_unmatched = side.slot_utterances >= 0
    findings.count(f"{SIDES[k]}_utterances", side.slot_rows[is_unmatched])
    is_unmatched[matched] = False
    findings.count(f"{SIDES[k]}_unmatched_utterances", side.slot_rows[is_unmatched])
    labels = np.stack(codes)[:, side.slot_utterances[is_unmatched]]
    is_coded = labels.any(0)
    listed = [
        " ".join(sorted(texts[label] for label in each if label))
        for each in labels[:, is_coded].T.tolist()
    ]
    values = [listed if each == k else [""] * len(listed) for each in (0, 1)]
    tokens = _on_one_side(k, side.last_tokens(where(is_unmatched)[is_coded]))
    findings.differences.append(Differences("unmatched_utterance", tokens, values, True))


def _last_tokens(findings: Findings, slots: Pairs) -> Pairs:
    return np.stack([findings.words.sides[k].last_tokens(slots[k]) for k in (0, 1)])


def _at(findings: Findings, of_utterances: list[Ints], slots: Pairs) -> Pairs:
    sides = findings.words.sides
    return np.stack(
        [of_utterances[k].take(sides[k].slot_utterances.take(slots[k])) for k in (0, 1)]
    )


def _on_one_side(side: int, tokens: Ints) -> Pairs:
    pairs = np.full((2, len(tokens)), NO_TOKEN)
    pairs[side] = tokens
    return pairs
