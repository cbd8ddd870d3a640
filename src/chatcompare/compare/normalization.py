"""The rewrites that a plan may ask for before words are compared."""

import re

from chatcompare.chat.words import three_letter_code
from chatcompare.compare.options import Normalization

_FILLERS = {
    "eng": frozenset({"uh", "um", "uhm", "er", "erm", "ah", "eh", "hm", "hmm", "mm", "mmm"}),
    "deu": frozenset({"äh", "ähm", "öh", "öhm", "hm", "hmm"}),
    "fra": frozenset({"euh", "heu", "hum", "hm"}),
    "nld": frozenset({"uh", "uhm", "eh", "ehm", "hm"}),
    "spa": frozenset({"eh", "em", "ehm", "mm", "mmm"}),
}

_COLLOQUIAL = {
    "gonna": "going to", "wanna": "want to", "gotta": "got to", "hafta": "have to",
    "hasta": "has to", "oughta": "ought to", "kinda": "kind of", "sorta": "sort of",
    "outta": "out of", "lotta": "lot of", "lemme": "let me", "gimme": "give me",
    "dunno": "don't know", "c'mon": "come on", "cuz": "because", "'cause": "because",
    "'em": "them", "y'all": "you all", "coulda": "could have", "shoulda": "should have",
    "woulda": "would have",
}  # fmt: skip
_IRREGULAR_CONTRACTIONS = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not",
    "let's": "let us", "ain't": "ain't",
}  # fmt: skip
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'m": "am", "'d": "would"}
# After any other word, 's may be a possessive.
_HOSTS_OF_IS = frozenset({
    "he", "she", "it", "that", "there", "here", "what", "who", "where", "when", "why", "how",
})  # fmt: skip
_COMPOUND_JOINT = re.compile(r"[-_+]")


def rule_language(language: str) -> str:
    """The language under which rules are listed, or "" if it has none."""
    language = three_letter_code(language)
    return language if language in _FILLERS else ""


def normalized(words: list[str], rules: tuple[Normalization, ...], language: str) -> list[str]:
    if "compounds" in rules:
        words = [part for word in words for part in _COMPOUND_JOINT.split(word) if part]
    if "colloquial" in rules and language == "eng":
        words = [part for word in words for part in _COLLOQUIAL.get(word, word).split()]
    if "contractions" in rules and language == "eng":
        words = [part for word in words for part in _spelled_out(word)]
    if "fillers" in rules:
        words = [word for word in words if word not in _FILLERS.get(language, ())]
    return words


def _spelled_out(word: str) -> list[str]:
    expansions: list[str] = []
    while word not in _IRREGULAR_CONTRACTIONS:
        if word.endswith("'s") and word[:-2] in _HOSTS_OF_IS:
            return [word[:-2], "is", *expansions]
        ending = next((each for each in _ENDINGS if word[1:].endswith(each)), None)
        if ending is None or len(expansions) == 3:
            return [word, *expansions]
        word = word.removesuffix(ending)
        expansions.insert(0, _ENDINGS[ending])
    return [*_IRREGULAR_CONTRACTIONS[word].split(), *expansions]
