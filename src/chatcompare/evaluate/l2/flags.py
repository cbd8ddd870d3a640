"""Signs that a switched word's analysis deserves a look. They are hints, not errors."""

from collections.abc import Collection, Mapping
from functools import lru_cache

from chatcompare.chat.words import fold, three_letter_code
from chatcompare.evaluate.l2.results import L2XXX, MISSING_MOR, Tagging

FLAGS = ("L2Xxx", "MissingMor", "PropnForFunctionWord", "FeaturePosMismatch")

FunctionWords = Mapping[str, Collection[str]]

# A name that ends in `=` stands for that key with any value.
_OF_FINITE_VERBS = frozenset({"Fin", "Imp", "Sub", "VerbForm=", "Mood=", "Tense="})
_OF_ANY_VERB = frozenset({"Pres", "Past", "Fut", "Cnd", "Inf", "Part", "Ger"})
_OF_NOUNS = frozenset({"Plur", "Sing", "Gen", "Dat", "Acc", "Case=", "Number="})


def flags_of(word: Tagging, function_words: FunctionWords) -> list[str]:
    if word.status == MISSING_MOR:
        return ["MissingMor"]
    if word.status == L2XXX:
        return ["L2Xxx"]
    pos = word.pos.lower()
    flags = []
    if pos == "propn" and fold(word.surface) in function_words.get(
        three_letter_code(word.effective_lang), ()
    ):
        flags.append("PropnForFunctionWord")
    if word.features and _mismatched(pos, word.features):
        flags.append("FeaturePosMismatch")
    return flags


@lru_cache(maxsize=4096)
def _mismatched(pos: str, features: str) -> bool:
    names = {"".join(feature.partition("=")[:2]) for feature in features.split("-")}
    if pos in ("noun", "propn"):
        # Alone, `Ind` on a noun means indefinite.
        return bool(names & _OF_FINITE_VERBS or ("Ind" in names and names & _OF_ANY_VERB))
    return pos == "verb" and bool(names & _OF_NOUNS)
