"""The `normalize` rules.

A rule gives the other ways to write a word, each as words with spaces between them. The first is
the one that replaces the word where there are no readings.
"""

import re
import unicodedata
from collections.abc import Callable

from chatcompare.chat.words import fold, stretches
from chatcompare.compare.readings.numbers import ways_to_say_code
from chatcompare.compare.readings.scoring import Normalization

Rule = Callable[[str, str], list[str]]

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
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d\u2060"))

# The first of each group stands for the others.
_SPELLINGS = {
    spelling: group[0]
    for group in (
        line.split(", ")
        for line in (
            "mhm, mm-hm, mm-hmm, mmhm, mmhmm, mhmm, m-hm, um-hum, umhum, um-hm, mm hmm",
            "uhhuh, uh-huh, uh huh", "uhuh, uh-uh", "uhoh, uh-oh", "mmmm, mm-mm", "nuhuh, nuh-uh",
            "hmm, hm, hmmm", "mm, mmm", "um, umm, uhm, erm", "uh, uhh, er", "ah, ahh", "oh, ohh",
            "okay, ok, o.k, o.k., 'kay", "all right, alright", "yeah, yeh", "till, til, 'til",
            "mister, mr", "missus, mrs", "miz, ms", "doctor, dr", "professor, prof", "junior, jr",
            "senior, sr", "saint, st", "mount, mt", "versus, vs", "et cetera, etc, etcetera",
            "incorporated, inc", "limited, ltd", "corporation, corp", "percent, per cent",
        )
    )
    for spelling in group[1:]
}  # fmt: skip
_USUAL_SPELLINGS = frozenset(_SPELLINGS.values())
_INITIALS = re.compile(r"((?:[a-z]\.)+[a-z])\.?('?s)?")
# False starts, as in `h-h-how`. In `re-read` the same letters are a prefix.
FALSE_STARTS = re.compile(r"(?!(?:re|pre|de|co|un)-[^-]*$)(?:([^\W\d_][^-]*)-(?=\1))+")
_JOINED_LETTERS = re.compile(r"([a-z]{1,3})&([a-z]{1,3})")
_SIGNS = {"&": " and ", "+": " plus ", "@": " at ", ".": " dot ", "/": " "}


def _width(word: str, _: str) -> list[str]:
    plain = "".join(unicodedata.normalize("NFKC", part) for part in stretches(word))
    plain = fold(plain.translate(_JOINERS))
    return [plain] if plain != word else []


def _spelling(word: str, language: str) -> list[str]:
    if language != "eng":
        return []
    if usual := _SPELLINGS.get(word):
        return [
            usual,
            *(each for each, same in _SPELLINGS.items() if same == usual and " " in each),
        ]
    if word in _USUAL_SPELLINGS:
        return [word, *(each for each, same in _SPELLINGS.items() if same == word and " " in each)]
    if word.isalpha():
        return []
    if initials := _INITIALS.fullmatch(word):
        return [initials[1].replace(".", joint) + (initials[2] or "") for joint in ("", " ")]
    if stutter := FALSE_STARTS.match(word):
        return [word[stutter.end() :], word.replace("-", " ")]
    if letters := _JOINED_LETTERS.fullmatch(word):
        first, second = letters.groups()
        spelt = [" ".join(first), " ".join(second)]
        return [
            f"{first} and {second}",
            " and ".join(spelt),
            " n ".join(spelt),
            f"{first}n{second}",
        ]
    if said := ways_to_say_code(word):
        return said
    if not (_SIGNS.keys().isdisjoint(word) or re.search(r"\d", word)):
        return ["".join(_SIGNS.get(character, character) for character in word)]
    return []


def _compounds(word: str, _: str) -> list[str]:
    if word.isalpha():
        return []
    parts = list(filter(None, _COMPOUND_JOINT.split(word)))
    if parts in ([word], []):
        return []
    # Joined, the two ends of `10-15` would be another number.
    has_digits_meeting = re.search(r"\d[-_+]+\d", word)
    return [" ".join(parts)] if has_digits_meeting else [" ".join(parts), "".join(parts)]


def _colloquial(word: str, language: str) -> list[str]:
    return [_COLLOQUIAL[word]] if language == "eng" and word in _COLLOQUIAL else []


def _contractions(word: str, language: str) -> list[str]:
    if language != "eng" or (words := _spelled_out(word)) == [word]:
        return []
    others = {"would": "had", "is": "has"}
    return [" ".join(words), " ".join([words[0], *(others.get(each, each) for each in words[1:])])]


def _fillers(word: str, language: str) -> list[str]:
    return [""] if word in _FILLERS.get(language, ()) else []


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


# In the order in which they apply.
RULES: dict[Normalization, Rule] = {
    "width": _width,
    "spelling": _spelling,
    "compounds": _compounds,
    "colloquial": _colloquial,
    "contractions": _contractions,
    "fillers": _fillers,
}
