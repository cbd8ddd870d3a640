"""Describes the pool: its confusion tables, and why a figure is undefined or leaves things out."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from chatcompare.compare.coding.figures import JUDGEMENTS, Judgement, tier_judgements
from chatcompare.compare.figures import Figures
from chatcompare.compare.mode import SIDES
from chatcompare.compare.pool import Pool, confusion_matrix

_UNLABELLED = "\t"

Table = Mapping[str, int]


def pair_figures(tables: Mapping[str, Table]) -> dict[str, Any]:
    """Those of one pair of files that do not follow from its counts."""
    return _tier_figures(tables) | {f"{name}_kappa": _kappa(each) for name, each in tables.items()}


def _kappa(table: Table) -> float | None:
    on_left: Counter[str] = Counter()
    on_right: Counter[str] = Counter()
    same = 0
    for (left, right), times in _cells(table):
        on_left[left] += times
        on_right[right] += times
        same += times * (left == right)
    total, chance = on_left.total(), sum(times * on_right[each] for each, times in on_left.items())
    if not (any(on_left) and any(on_right)) or chance == total**2:
        return None
    return (total * same - chance) / (total**2 - chance)


def _tier_figures(tables: Mapping[str, Table]) -> dict[str, Any]:
    """What each coding tier's table gives. The other judgements have counts of their own."""
    figures: dict[str, Any] = {}
    for tier in tier_judgements(tables):
        table = tables[tier.name]
        items = sum(table.values()) - table.get(_UNLABELLED, 0)
        same = sum(times for (left, right), times in _cells(table) if left and left == right)
        rate = None if _sides_without_labels(table) else same / items
        found = {"items": items, "agreements": same, "agreement_rate": rate}
        figures |= {f"{tier.name}_{name}": value for name, value in found.items()}
    return figures


def describe_pool(pool: Pool) -> dict[str, Any]:
    tiers = tier_judgements(pool.labels)
    judgements = [*JUDGEMENTS.values(), *tiers]
    tables = {each.name: Counter(pool.labels[each.name]) for each in judgements}
    for tier in tiers:
        # The utterances of the pairs in which neither side has the tier.
        others = pool.figures["matched_utterances"] - tables[tier.name].total()
        tables[tier.name] += {_UNLABELLED: others}
    undefined = (_why_undefined(each, tables[each.name], pool.figures) for each in judgements)
    return {
        **_tier_figures(tables),
        "judged": list(tables),
        **{f"{name}_confusion_matrix": confusion_matrix(table) for name, table in tables.items()},
        "notes": [
            *_word_notes(pool.figures),
            *filter(None, undefined),
            *_pho_notes(pool.figures),
            *_left_out(pool.figures),
        ],
    }


def _cells(table: Table) -> Iterator[tuple[list[str], int]]:
    return ((key.split("\t"), times) for key, times in table.items())


def _sides_without_labels(table: Table) -> list[str]:
    return [side for k, side in enumerate(SIDES) if not any(cell[k] for cell, _ in _cells(table))]


def _lack(sides: list[str]) -> str:
    return "neither side has a" if len(sides) > 1 else f"the {sides[0]} has no"


def _why_undefined(judgement: Judgement, table: Table, figures: Figures) -> str:
    both = f"{judgement.label} agreement and kappa are undefined"
    if not table:
        return f"{both}: there are no {judgement.items}."
    if sides := _sides_without_labels(table):
        return f"{both}: {_lack(sides)} {judgement.marks} on the {judgement.items}."
    if figures[f"{judgement.name}_kappa"] is None:
        return f"{judgement.label} kappa is undefined: both sides give every item the same label."
    return ""


def _word_notes(figures: Figures) -> list[str]:
    if figures["word_items"]:
        return []
    sides = [side for side in SIDES if not figures[f"{side}_words"]]
    reason = f"{_lack(sides)} transcribed word" if sides else "every word is opposite www"
    return [f"Word agreement is undefined: {reason}."]


def _pho_notes(figures: Figures) -> list[str]:
    if figures["pho_error_rate"] is not None:
        return []
    reason = "no phones of the left have a %pho tier opposite them"
    if sides := [side for side in SIDES if not figures[f"{side}_pho_tiers"]]:
        reason = f"{_lack(sides)} %pho tier"
    return [f"The %pho error rate is undefined: {reason}."]


def _left_out(figures: Figures) -> Iterator[str]:
    for name, what in {
        "only_disfluent_words": "Fillers, fragments and retraced words that only one side has, "
        "which word agreement leaves out",
        "unmatched_utterances": "Utterances with no match, whose codes are not compared",
        "word_codes_left_out": "[* ...] codes not compared, being on no word that both have",
        "pho_tiers_left_out": "%pho tiers with none opposite them",
    }.items():
        left, right = (figures[f"{side}_{name}"] for side in SIDES)
        if left or right:
            yield f"{what}: {left:,} on the left and {right:,} on the right."
