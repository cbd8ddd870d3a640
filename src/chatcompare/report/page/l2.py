"""The page of an L2 evaluation."""

import os
from itertools import islice

from msgspec import Raw

from chatcompare.evaluate.l2.flags import FLAGS
from chatcompare.evaluate.l2.results import OUTCOMES
from chatcompare.report.l2_counts import (
    CLEAN_GATE,
    DISPATCH_GATE,
    PAIR_CLEAN_GATE,
    Counts,
    verdict,
)
from chatcompare.report.l2_summary import L2Summary
from chatcompare.report.page.document import PLAIN_ROWS, Card, Summary, document
from chatcompare.report.page.embedding import embedded, listing
from chatcompare.report.values import format_value
from chatcompare.table_files import FORMULA

_WORD_BYTES = 2_000_000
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


def render_l2(summary: L2Summary, folder: str) -> bytes:
    """`folder` already holds per-word.csv and flagged.csv."""
    overall, pairs = summary.overall, summary.pairs
    lists = {
        "left_out": _without_folder(summary.left_out, summary.eval_set),
        "warnings": summary.warnings,
        "unlisted": summary.unlisted,
    }
    data = {
        "gates": {"dispatch": DISPATCH_GATE, "clean": PAIR_CLEAN_GATE},
        "words": overall.words,
        "clean": overall.clean,
        "flags": [(flag, overall.flags[flag], MEANINGS[flag]) for flag in FLAGS],
        "outcomes": [(each, overall.outcomes[each], MEANINGS[each]) for each in OUTCOMES],
        "pairs": listing((_pair(*each) for each in pairs.items()), len(pairs), _PAIR_BYTES),
        **{name: listing(lines, len(lines), _LIST_BYTES) for name, lines in lists.items()},
        "formula": FORMULA,
        "flagged_csv": _start_of(f"{folder}/flagged.csv"),
        "per_word_csv": _start_of(f"{folder}/per-word.csv"),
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
            _percent(each.dispatch_rate),
            _percent(each.clean_rate),
            each.verdict,
        )
        for key, each in islice(pairs.items(), PLAIN_ROWS)
    )
    top = Summary(
        "Tagging of code-switched words",
        " · ".join(f"{what}: {count:,}" for what, count in sizes.items()),
        _cards(overall),
        "These figures say whether words got a believable analysis, not whether it is right.",
        [("First language pairs", "Words", "Dispatch", "Clean", "Verdict"), *plain_rows],
    )
    return document(top, ("l2.js",), data)


def _cards(overall: Counts) -> list[Card]:
    def card(label: str, rate: float | None, gate: float | None, meaning: str) -> Card:
        beside = f"{verdict(rate, gate)}: the gate is {gate:.0%}" if gate else ""
        return Card(label, _percent(rate), beside, meaning)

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


def _percent(rate: float | None) -> str:
    return format_value(rate, "rate")


def _pair(key: str, counts: Counts) -> dict[str, object]:
    shown = ("files", "words", "dispatch_rate", "splice_rate", "clean_rate", "anomaly_rate")
    return {"key": key} | {name: getattr(counts, name) for name in (*shown, "top_pos", "verdict")}


def _without_folder(messages: list[str], eval_set: str | None) -> list[str]:
    """A page is mailed, so it does not say where the eval set lies."""
    if not eval_set:
        return messages
    name = os.path.basename(eval_set)
    return [
        name + each.removeprefix(eval_set) if each.startswith(f"{eval_set}:") else each
        for each in messages
    ]


def _start_of(path: str) -> Raw:
    """As a JSON string. The page parses it, and drops a last row that is cut short."""
    with open(path, "rb") as file:
        start = file.read(_WORD_BYTES)
    while len(text := embedded(start.decode(errors="ignore"))) > 2 * _WORD_BYTES:
        start = start[: len(start) // 2]
    return Raw(text)
