"""The page of an L2 evaluation."""

import os
from itertools import islice

from chatcompare.evaluate.l2.flags import FLAGS
from chatcompare.evaluate.l2.results import OUTCOMES
from chatcompare.report.l2_counts import (
    CLEAN_GATE,
    DISPATCH_GATE,
    PAIR_CLEAN_GATE,
    Counts,
    gated_percent,
    verdict,
)
from chatcompare.report.l2_summary import L2Summary
from chatcompare.report.page.document import PLAIN_ROWS, Card, Summary, document
from chatcompare.report.page.embedding import listing
from chatcompare.report.page.l2_words import WordSample
from chatcompare.report.values import format_value

_FLAGGED_BYTES = 2_000_000
_CLEAN_BYTES = 500_000
_PAIR_BYTES = 2_000_000
_LIST_BYTES = 300_000

MEANINGS = {
    "L2Xxx": "The tagger left a placeholder instead of an analysis.",
    "MissingMor": "The utterance has no %mor tier that fits its words.",
    "PropnForFunctionWord": "A function word is tagged as a proper noun.",
    "FeaturePosMismatch": "A noun has a verb's features, or a verb a noun's.",
    "not_applicable": "It has no word to tag.",
    "aligned": "%mor has one item for each word.",
    "count_mismatch_in_file": "%mor does not fit the words. An anomaly.",
    "pipeline_absorbed_failure": "It has words but no %mor. An anomaly.",
}


def render_l2(summary: L2Summary, words: WordSample) -> bytes:
    overall, pairs = summary.overall, summary.pairs
    flagged = overall.words - overall.clean
    lists = {
        "left_out": _without_folder(summary.left_out, summary.eval_set),
        "warnings": summary.warnings,
        "unlisted": summary.unlisted,
    }
    data = {
        "gates": {"dispatch": DISPATCH_GATE, "clean": PAIR_CLEAN_GATE},
        "words": overall.words,
        "flags": [(flag, overall.flags[flag], MEANINGS[flag]) for flag in FLAGS],
        "outcomes": [(each, overall.outcomes[each], MEANINGS[each]) for each in OUTCOMES],
        "pairs": listing((_pair(*each) for each in pairs.items()), len(pairs), _PAIR_BYTES),
        **{name: listing(lines, len(lines), _LIST_BYTES) for name, lines in lists.items()},
        "flagged": listing(words.in_turns(flagged=True), flagged, _FLAGGED_BYTES),
        "other": listing(words.in_turns(flagged=False), overall.clean, _CLEAN_BYTES),
    }
    sizes = {
        "Files": overall.files,
        "@s words": overall.words,
        "Language pairs": len(pairs),
        "Left out": len(summary.left_out),
    }
    plain_rows = (
        (
            key,
            f"{each.words:,}",
            _percent(each.dispatch_rate, DISPATCH_GATE),
            _percent(each.clean_rate, PAIR_CLEAN_GATE),
            each.verdict,
        )
        for key, each in islice(pairs.items(), PLAIN_ROWS)
    )
    top = Summary(
        "Tagging of code-switched words",
        " · ".join(f"{what}: {count:,}" for what, count in sizes.items()),
        _cards(overall),
        ["These figures say whether words got a believable analysis, not whether it is right."],
        [("First language pairs", "Words", "Dispatch", "Clean", "Verdict"), *plain_rows],
    )
    return document(top, ("l2.js",), data)


def _cards(overall: Counts) -> list[Card]:
    def card(label: str, rate: float | None, gate: float | None, meaning: str) -> Card:
        beside = f"{verdict(rate, gate)}: the gate is {gate:.0%}" if gate else ""
        return Card(label, _percent(rate, gate), beside, meaning)

    return [
        card(
            "Dispatch rate",
            overall.dispatch_rate,
            DISPATCH_GATE,
            "@s words not left as an L2 placeholder. Words with no %mor item count towards it.",
        ),
        card("Splice rate", overall.splice_rate, None, "@s words that got an analysis."),
        card("Heuristic-clean rate", overall.clean_rate, CLEAN_GATE, "@s words with no flag."),
        card(
            "Anomaly rate",
            overall.anomaly_rate,
            None,
            "Utterances whose %mor is missing or does not fit, with or without @s words.",
        ),
    ]


def _percent(rate: float | None, gate: float | None) -> str:
    text = format_value(rate, "rate")
    return gated_percent(rate, gate, 2) if gate and text == format_value(gate, "rate") else text


def _pair(key: str, counts: Counts) -> dict[str, object]:
    shown = ("files", "words", "dispatch_rate", "splice_rate", "clean_rate", "anomaly_rate")
    return {
        "key": key,
        **{name: getattr(counts, name) for name in (*shown, "top_pos", "verdict")},
        "dispatch_rate_text": _percent(counts.dispatch_rate, DISPATCH_GATE),
        "clean_rate_text": _percent(counts.clean_rate, PAIR_CLEAN_GATE),
    }


def _without_folder(messages: list[str], eval_set: str | None) -> list[str]:
    """A page is mailed, so it does not say where the eval set lies."""
    if not eval_set:
        return messages
    name = os.path.basename(eval_set)
    return [
        name + each.removeprefix(eval_set) if each.startswith(f"{eval_set}:") else each
        for each in messages
    ]
