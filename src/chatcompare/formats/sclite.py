"""The marks that NIST's scorer reads in both CTM and STM."""

from chatcompare.formats.recording import UNTRANSCRIBED, OptionalWord, Token

FIRST_ALTERNATIVE = "of alternative words, only the first are used"
_IGNORED = "IGNORE_TIME_SEGMENT_IN_SCORING"


def scored_token(word: str) -> Token:
    if word[0] == "(" and word[-1] == ")":
        return OptionalWord(word[1:-1])
    return UNTRANSCRIBED if len(word) == len(_IGNORED) and word.upper() == _IGNORED else word
