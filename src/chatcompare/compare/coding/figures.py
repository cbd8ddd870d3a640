"""What `coding` counts, and what follows from the counts."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

from chatcompare.compare.figures import Counts, Figure, Figures, Formula, Rate, Statistic
from chatcompare.compare.mode import SIDES, Suspect
from chatcompare.compare.suspects import incomplete, little_in_common, swapped

if TYPE_CHECKING:
    from chatcompare.arrays import Floats


class Judgement(NamedTuple):
    """Something that both transcribers decide of each of a set of items."""

    name: str
    label: str
    items: str
    marks: str = ""  # What a side may have none of, which leaves the figures undefined.
    is_sparse: bool = False  # Agreement leaves out the items that neither side labels.


_WORDS, _UTTERANCES = "words that both have", "matched utterances"
JUDGEMENTS = {
    each.name: each
    for each in (
        Judgement("boundary", "Boundary", f"gaps between {_WORDS}"),
        Judgement("speaker", "Speaker", _WORDS),
        Judgement("terminator", "Terminator", "utterance ends that both have", "terminator"),
        Judgement("disfluency", "Disfluency", _WORDS, "marked filler, fragment or retrace"),
        Judgement("word_code", "Word code", _WORDS, "[* ...] code", is_sparse=True),
        Judgement("intelligibility", "Intelligibility", _UTTERANCES),
        Judgement("postcode", "Postcode", _UTTERANCES, "[+ ...] code", is_sparse=True),
    )
}
TIER_FIGURES = r"[a-z0-9_-]+_(items|agreement_rate|kappa)"

_TIER_PREFIX = "tier_"
_TAKEN_NAMES = {
    *(*JUDGEMENTS, "word", "pho", "substitution", "deletion", "insertion"),
    *("disfluent_word", "unmatched_utterance"),
}


def name_of_tier(tier: str) -> str:
    """The name in a tier's figures, which is its own unless other figures have that."""
    is_taken = tier in _TAKEN_NAMES or tier.startswith(_TIER_PREFIX)
    return _TIER_PREFIX * is_taken + tier


def tier_judgements(tables: Collection[str]) -> list[Judgement]:
    """Of the coding tiers among these label tables."""
    return [
        Judgement(name, tier, _UTTERANCES, f"code on {tier}", is_sparse=True)
        for name in sorted(set(tables) - _TAKEN_NAMES)
        for tier in ["%" + name.removeprefix(_TIER_PREFIX)]
    ]


def _counts_of(judgement: Judgement) -> tuple[str, ...]:
    name = judgement.name
    marks = [f"{side}_{name}_marks" for side in SIDES if judgement.marks]
    return f"{name}_items", f"{name}_agreements", *marks


def _of_sides(*names: str) -> list[str]:
    return [f"{side}_{name}" for name in names for side in SIDES]


PAIR_COUNTS = ("swapped_speaker_edits",)
COUNTS = (
    *_of_sides("words"),
    *("word_items", "word_agreements", "word_disagreements"),
    *_of_sides("only_disfluent_words", "utterances", "unmatched_utterances", "boundaries"),
    *("matched_utterances", "shared_boundaries"),
    *(name for each in JUDGEMENTS.values() for name in _counts_of(each)),
    *_of_sides("word_codes_left_out", "pho_tiers", "pho_tiers_left_out"),
    *("left_phones", "pho_edits", *PAIR_COUNTS),
)


def _agreement_meaning(judgement: Judgement) -> str:
    which = ", where either has a code" * judgement.is_sparse
    return f"Of the {judgement.items}{which}, those that the two sides label alike."


def _agreement(judgement: Judgement) -> Figure:
    name, label = f"{judgement.name}_agreement", f"{judgement.label} agreement"
    items, agreements, *marks = needs = _counts_of(judgement)
    meaning = _agreement_meaning(judgement)
    if not marks:
        return Rate(name, label, agreements, items, meaning, is_agreement=True)

    def compute(counts: Mapping[str, Floats]) -> Floats:
        both_mark = (counts[marks[0]] > 0) & (counts[marks[1]] > 0)
        return counts[agreements] / (counts[items] * both_mark)

    return Formula(name, label, needs, compute, meaning, "rate", is_agreement=True)


def _boundary_f1(counts: Mapping[str, Floats]) -> Floats:
    return (
        2 * counts["shared_boundaries"] / (counts["left_boundaries"] + counts["right_boundaries"])
    )


RATES: tuple[Figure, ...] = (
    Rate(
        "word_agreement",
        "Word agreement",
        "word_agreements",
        "word_items",
        "Point to point: agreements / (agreements + disagreements), whoever is said to speak.",
        is_agreement=True,
    ),
    *(
        Rate(f"boundary_{name}", f"Boundary {name}", "shared_boundaries", whole, is_agreement=True)
        for name, whole in (("precision", "right_boundaries"), ("recall", "left_boundaries"))
    ),
    Formula(
        "boundary_f1",
        "Boundary F1",
        ("shared_boundaries", *_of_sides("boundaries")),
        _boundary_f1,
        "Of all the utterance boundaries of the two sides, those that the other side has too.",
        "rate",
        is_agreement=True,
    ),
    *map(_agreement, JUDGEMENTS.values()),
    Rate(
        "pho_error",
        "%pho error rate",
        "pho_edits",
        "left_phones",
        "Phones substituted, deleted or inserted, as a share of left phones.",
    ),
)
# Most gaps hold no boundary, so agreement on them is high whatever the transcribers do.
HEADLINE = (
    *("word_agreement", "boundary_f1"),
    *(f"{name}_agreement" for name in JUDGEMENTS if name != "boundary"),
    "pho_error",
)


def _kappa(judgement: Judgement, items_of: str = "") -> Statistic:
    name, meaning = judgement.name, f"Agreement beyond chance, over all {judgement.items}."
    label = f"{judgement.label} kappa"
    return Statistic("kappa", f"{name}_kappa", label, name, meaning=meaning, items_of=items_of)


def _tier_agreement(tier: Judgement) -> Statistic:
    name, label = f"{tier.name}_agreement", f"{tier.label} agreement"
    return Statistic("agreement", name, label, tier.name, meaning=_agreement_meaning(tier))


_KAPPAS = list(map(_kappa, JUDGEMENTS.values()))


def statistics(tables: Collection[str]) -> list[Statistic]:
    """A pair in which neither side uses a tier still has utterances that could have had it."""
    tiers = tier_judgements(tables)
    return [*map(_tier_agreement, tiers), *_KAPPAS, *(_kappa(each, "postcode") for each in tiers)]


def describe_size(figures: Figures) -> str:
    words, utterances = (
        f"{figures[f'left_{name}']:,} left and {figures[f'right_{name}']:,} right {name}"
        for name in ("words", "utterances")
    )
    return f"{words}; {utterances}"


def suspect(counts: Counts) -> Suspect | None:
    if saved := counts["swapped_speaker_edits"]:
        return swapped(f"{saved} word edits")
    shared = counts["word_agreements"]
    return little_in_common(counts, shared) or incomplete(counts, "words", "words")
