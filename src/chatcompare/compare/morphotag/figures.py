"""What `morphotag` counts, and what follows from the counts."""

from collections.abc import Mapping
from typing import Any

from chatcompare.compare.figures import Counts, Rate, Statistic
from chatcompare.compare.mode import SIDES, Suspect
from chatcompare.compare.suspects import incomplete, little_in_common, swapped
from chatcompare.schemas import Label, Schema

# Each axis with its label, and what agreeing on it means.
_AXES = {
    "tokenization": ("Word", "Tokens that are the same word on both sides."),
    "lemma": ("Lemma", "Tokens with the same lemma, of those that both sides tag."),
    "pos": ("POS", "Tokens with the same part of speech, of those that both sides tag."),
    "feature_set": ("Feature", "Tokens with the same features, of those that both sides tag."),
    "clitic_chunk": ("Clitic", "Tokens with as many clitics, of those that both sides tag."),
    "dependency_head": ("Head", "Tokens with the same head, of those that both sides parse."),
    "relation": ("Relation", "Tokens with the same relation, of those that both sides parse."),
}
AXES = tuple(_AXES)

PAIR_COUNTS = ("tokens_in_common", "swapped_speaker_edits")
COUNTS = (
    *("compared_tokens", "left_words", "right_words"),
    *("left_tagged_words", "right_tagged_words", "fully_annotated_tokens"),
    *(
        f"{measure}_{count}"
        for measure in (*AXES, "analysis", "labelled_attachment")
        for count in ("comparable", "differing")
    ),
    *PAIR_COUNTS,
)


def _agreement(name: str, label: str, measure: str, meaning: str) -> Rate:
    counts = f"{measure}_differing", f"{measure}_comparable"
    return Rate(name, f"{label} agreement", *counts, meaning, complement=True, is_agreement=True)


def _coverage(axis: str, label: str) -> Rate:
    meaning = "Tokens that both sides annotate. The other figures say nothing of the rest."
    counts = f"{axis}_comparable", "compared_tokens"
    return Rate(f"{axis}_coverage", f"{label} coverage", *counts, meaning, is_agreement=True)


RATES = (
    _agreement(
        "analysis_agreement",
        "Whole analysis",
        "analysis",
        "Tokens alike in all of %mor and %gra, of those that both sides parse.",
    ),
    *(
        _agreement(f"{axis}_agreement", label, axis, meaning)
        for axis, (label, meaning) in _AXES.items()
    ),
    _agreement(
        "unlabelled_attachment",
        "Unlabelled attachment",
        "dependency_head",
        _AXES["dependency_head"][1],
    ),
    _agreement(
        "labelled_attachment",
        "Labelled attachment",
        "labelled_attachment",
        "Tokens with the same head and relation, of those that both parse.",
    ),
    *(_coverage(axis, label) for axis, (label, _) in _AXES.items()),
)
# The figures that need %gra.
OF_TREES = (
    *("analysis_agreement_rate", "dependency_head_agreement_rate", "relation_agreement_rate"),
    *("unlabelled_attachment_rate", "labelled_attachment_rate", "relation_kappa"),
)
HEADLINE = (
    *("pos_agreement", "lemma_agreement", "feature_set_agreement", "unlabelled_attachment"),
    *("labelled_attachment", "analysis_agreement", "tokenization_agreement", "pos_coverage"),
)

STATISTICS = tuple(
    Statistic("kappa", f"{source}_kappa", f"Cohen's kappa, {label}", source, in_headline=False)
    for source, label in (("pos", "POS"), ("relation", "relation"))
)

SUMMARY_COLUMNS: Schema = {
    "utterance": int,
    "token": int,
    "left_text": str,
    "right_text": str,
    **dict.fromkeys(AXES, bool),
    "left_annotation_state": Label,
    "right_annotation_state": Label,
    "analysis_agreement": bool,
    "left_line": int,
    "right_line": int,
}
_VALUES: Schema = {
    "lemma": str,
    "pos": Label,
    "features": Label,
    "head": str,
    "head_token": int,
    "relation": Label,
}
TOKEN_COLUMNS: Schema = {
    **SUMMARY_COLUMNS,
    **{f"{side}_{name}": kind for side in SIDES for name, kind in _VALUES.items()},
}


def nested_token_keys(token: Mapping[str, Any]) -> dict[str, Any]:
    return {"differences": [axis for axis in AXES if token[axis]]}


def suspect(counts: Counts) -> Suspect | None:
    if saved := counts["swapped_speaker_edits"]:
        return swapped(f"{saved} of the {counts['tokenization_differing']} differing tokens")
    return (
        little_in_common(counts, counts["tokens_in_common"])
        or incomplete(counts, "words", "words")
        or incomplete(counts, "tagged_words", "tagged words")
    )
