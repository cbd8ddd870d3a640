"""How a mode's rates are put to a reader."""

from collections.abc import Mapping
from typing import Any

from chatcompare.compare.modes import TOLERANCES_MS, Mode, Rate
from chatcompare.report.headline import format_interval, format_value
from chatcompare.report.page.document import Card

MEANINGS = {
    "wer": "Words substituted, deleted or inserted within each speaker, as a share of left words.",
    "cwer": "The same with word order ignored: only which words each speaker has counts.",
    "speaker_blind_wer": "All speakers as one. If far below WER, the sides differ on who spoke.",
    "code_switched": "Of the words that either side marks as another language, those that differ.",
    "pos_agreement": "Tokens with the same part of speech, of those that both sides tag.",
    "lemma_agreement": "Tokens with the same lemma, of those that both sides tag.",
    "feature_set_agreement": "Tokens with the same features, of those that both sides tag.",
    "unlabelled_attachment": "Tokens with the same head, of those that both sides parse.",
    "labelled_attachment": "Tokens with the same head and relation, of those that both parse.",
    "analysis_agreement": "Tokens alike in all of %mor and %gra, of those that both sides parse.",
    "tokenization_agreement": "Tokens that are the same word on both sides.",
    "pos_coverage": "Tokens that both sides tag. The tag figures say nothing of the rest.",
    **{f"within_{ms}_ms": f"Word starts and ends at most {ms} ms apart." for ms in TOLERANCES_MS},
    "mean_delta": "How far apart the two sides put a word's start or end, on average.",
    "start_bias": "The mean shift of word starts. Above zero, the right side is later.",
    "end_bias": "The mean shift of word ends. Above zero, the right side is later.",
    "timed_coverage": "The other figures rest on these words and say nothing of the rest.",
}


def cards(mode: Mode, figures: Mapping[str, Any]) -> list[Card]:
    """The first headline rate, and those of the others that are defined."""
    first, *others = mode.headline_rates
    defined = (rate for rate in others if figures[rate.key] is not None)
    return [_card(rate, figures) for rate in (first, *defined)]


def _card(rate: Rate, figures: Mapping[str, Any]) -> Card:
    """With no interval, the size of the denominator shows how much the figure rests on."""
    interval = format_interval(figures.get(f"{rate.name}_interval"), rate.unit)
    size = f"{'Out of' if rate.unit == 'rate' else 'Mean of'} {figures[rate.denominator]:,}"
    value = format_value(figures[rate.key], rate.unit)
    beside = f"95% interval {interval}" if interval else size
    return Card(rate.label, value, beside, MEANINGS[rate.name])


def row_counts(mode: Mode) -> list[str]:
    """The counts that the table of pairs needs. The first is a pair's size."""
    ratios = (name for rate in mode.headline_rates for name in (rate.numerator, rate.denominator))
    return list(dict.fromkeys([mode.counts[0], *ratios]))


def describe_mode(mode: Mode) -> dict[str, object]:
    return {
        "name": mode.name,
        "rates": {rate.name: rate._asdict() | {"key": rate.key} for rate in mode.rates},
        "headline": mode.headline,
        "row_counts": row_counts(mode),
    }
