"""The ways to read one written word."""

import re
from itertools import islice, product
from typing import NamedTuple

from chatcompare.chat import lexemes
from chatcompare.chat.lexemes import Kind, Lexeme
from chatcompare.chat.words import fold, read_word, three_letter_code
from chatcompare.compare.readings.choices import MOST_READINGS
from chatcompare.compare.readings.numbers import ways_to_say
from chatcompare.compare.readings.rules import FALSE_STARTS, RULES, Rule
from chatcompare.compare.readings.scoring import Scoring
from chatcompare.compare.readings.units import FIRST_UNSPACED_CHARACTER, is_unspaced

Wording = tuple[str, ...]


class Context(NamedTuple):
    """Of a word's utterance."""

    language: str = ""
    is_ca: bool = False


_UNSAID = re.compile(r"\([^()]*\)")
_MOST_PARTS_JOINED = 4
_INNER_PLUS = re.compile(r"(?<!&)\+")
_CAPITALS = re.compile(r"([A-Z]{2,6})('?s)?")
_CUT_OFF = re.compile(r".*[^\W\d_]'?-+")
_DIGIT = re.compile(r"\d")
_CLOSING_DIGITS = re.compile(r"(.*\D)(\d+)")
_STUTTER = re.compile(r"↫([^↫]+)↫")  # False starts of the word, as in `↫b-b↫boy`.
_MOST_STARTS = 8
# Breaths, clicks and laughter, as conversation analysis spells them.
_NOISE = "(?i:h+|tk|tch|pt|mt|[aeum]?(?:h++[aei]++)++h+|(?:h++a++)++)"
_WHOLE_NOISE = re.compile(_NOISE)
_NOT_PLAIN = re.compile(rf"[(_+{FIRST_UNSPACED_CHARACTER}-\U0010ffff]")
_HYPHEN_AND_RESTART = re.compile(r"(?i)^(\w).*-\1")
# CHAT writes `l' eau` as two words, and everybody else as one.
_ELIDING_LANGUAGES = frozenset({"fra", "ita", "cat"})
_AFTER_ELISION = re.compile(r"(?i)(?<=[^\W\d_]')(?=[aeiouyhà-æè-ïò-öù-üœ])")
_ORDINARY = re.compile(r"(?i:[aceihkmptuxy]*+[bdfgjlnoqrsvwz][a-z]*+)(?:@s[:&a-z]*+)?", re.ASCII)
_INHALATION = "∙"
_LITERAL = "⟦"  # In such a word, no character is CHAT notation.


def depends_on_context(text: str) -> bool:
    """Whether a word may be a number, an elision, or in conversation analysis's notation."""
    if text.isalpha():
        return _WHOLE_NOISE.fullmatch(text) is not None
    return text.endswith("-") or any(
        each.search(text) for each in (_DIGIT, _AFTER_ELISION, _HYPHEN_AND_RESTART)
    )


def is_ordinary(written: str) -> bool:
    """A quick test that most words pass: plain, and neither a noise nor `xxx`."""
    return _ORDINARY.fullmatch(written) is not None


def is_plain(lexeme: Lexeme) -> bool:
    """Whether a word is sure to be one unit, with no mark that gives it another reading."""
    written = lexeme.written.removeprefix("&+")
    return not (_NOT_PLAIN.search(written) or written.endswith("@k"))


def language_of(code: str) -> str:
    """A transcript that was converted from a format with no language is taken to be English."""
    return "eng" if code == "und" else three_letter_code(code)


class Variants:
    def __init__(self, scoring: Scoring) -> None:
        self._scoring = scoring
        self._equivalences = dict(scoring.equivalences)
        self._rules = [rule for name, rule in RULES.items() if name in scoring.normalize]

    def of_lexeme(self, lexeme: Lexeme, context: Context) -> list[Wording]:
        """The usual wording comes first. Under `mor` it is the only one."""
        word = _folded(lexeme.text, lexeme)
        if word in self._scoring.exclusion_tokens:
            return [(word,)]
        language = language_of(context.language)
        # A rule of one language leaves alone a word that is marked as of another.
        rule_language = language if lexeme.language in ("", lexemes.UNKNOWN_LANGUAGE) else ""
        has_spelling = "spelling" in self._scoring.normalize and rule_language == "eng"
        is_cut_off = word.endswith("-") and bool(_CUT_OFF.fullmatch(word))
        if self._scoring.words == "mor":
            return [
                () if is_cut_off and has_spelling else self._rewritten(lexeme, word, rule_language)
            ]

        wordings = self._as_written(lexeme, word)
        ending = _CLOSING_DIGITS.fullmatch(word) if word[-1:].isdigit() else None
        if ending and is_unspaced(ending[1][-1]):
            # Whether the digits are the character's own depends on where spaces were put.
            wordings.append(ending.groups())
        if is_cut_off and (has_spelling or context.is_ca):
            wordings += [(word.rstrip("-"),), ()]
        if (context.is_ca or _INHALATION in lexeme.written) and _WHOLE_NOISE.fullmatch(word):
            wordings.append(())
        if has_spelling and (letters := _CAPITALS.fullmatch(lexeme.text)):
            *first, last = list(letters[1].lower())
            wordings.append((*first, last + (letters[2] or "")))
        if rule_language in _ELIDING_LANGUAGES and len(parts := _AFTER_ELISION.split(word)) > 1:
            wordings.append(tuple(parts))
        if context.is_ca and (stutter := FALSE_STARTS.match(word)):
            finished: list[Wording] = [(word[stutter.end() :],)]
            wordings += finished + _after_false_starts(stutter[0], finished)
        if stutter := _STUTTER.match(lexeme.written):
            wordings += _after_false_starts(_folded(stutter[1], lexeme), wordings)
        if "fillers" in self._scoring.normalize and lexeme.kind is Kind.FILLER:
            wordings.append(())
        return self._extended(wordings, language, rule_language)

    def of_word(self, word: str, language: str) -> list[Wording]:
        language = language_of(language)
        return self._extended([(word,)], language, language)

    def _as_written(self, lexeme: Lexeme, word: str) -> list[Wording]:
        """What CHAT's own marks allow: a shortening as said or in full, a compound apart or not."""
        written = lexeme.written
        if _LITERAL in written:
            return [(word,)]
        spellings = [written] if "(" not in written else [written, _UNSAID.sub("", written)]
        if self._scoring.words == "spoken" and read_word(spellings[-1]).text:
            spellings = spellings[-1:]
        wordings: list[Wording] = []
        for spelling in spellings:
            text = word if spelling == written else _folded(read_word(spelling).text, lexeme)
            wordings.append((text,) if text else ())
            if len(parts := _parts(spelling, text, lexeme)) > 1:
                wordings += [parts, *((joint.join(parts),) for joint in ("", "_", "-"))]
                wordings += _partly_joined(parts)
        if "(" in written and len(said := wordings[-1]) == 1:
            # Others write `goin(g)` and `(be)cause` as `goin'` and `'cause`.
            before, after = ("'" * (end in "()") for end in (written[0], written[-1]))
            wordings.append((before + said[0] + after,))
        return wordings

    def _extended(
        self, wordings: list[Wording], language: str, rule_language: str
    ) -> list[Wording]:
        """Each step adds to the wordings and removes none, so no rule can add an edit."""

        def numbers(word: str, _: str) -> list[str]:
            return ways_to_say(word, language or "eng")

        def equivalent(word: str, _: str) -> list[str]:
            return [" ".join(self._equivalences[word])] if word in self._equivalences else []

        rules = [*[equivalent] * bool(self._equivalences), *self._rules]
        if _DIGIT.search(" ".join(wordings[0])) or self._equivalences:
            # Numbers come again last, as a rule may have cut one out of a word.
            rules = [numbers, *rules, *[numbers] * bool(rules)]
        for rule in rules:
            if added := [new for each in wordings for new in _applied(rule, each, rule_language)]:
                wordings = list(islice(dict.fromkeys(wordings + added), MOST_READINGS))
        return wordings

    def _rewritten(self, lexeme: Lexeme, word: str, language: str) -> Wording:
        words: Wording = self._equivalences.get(word, (word,))
        if word not in self._equivalences and "compounds" in self._scoring.normalize:
            words = words if _LITERAL in lexeme.written else _parts(lexeme.written, word, lexeme)
        for rule in self._rules:
            words = tuple(" ".join([*rule(each, language), each][0] for each in words).split())
        return words


def _folded(text: str, lexeme: Lexeme) -> str:
    return fold(text, lexeme.dotless_i)


def _after_false_starts(written: str, wordings: list[Wording]) -> list[Wording]:
    """Each wording after the last one, two or more of the starts in `b-b`."""
    starts = tuple(filter(None, written.split("-")))[:_MOST_STARTS]
    return [starts[first:] + wording for wording in wordings for first in range(len(starts))]


def _partly_joined(parts: Wording) -> list[Wording]:
    """With two neighbours as one word: `hot_dog_stand` as `hotdog stand`."""
    joints = range(1, len(parts)) if 2 < len(parts) <= _MOST_PARTS_JOINED else ()
    return [(*parts[: at - 1], parts[at - 1] + parts[at], *parts[at + 1 :]) for at in joints]


def _parts(written: str, text: str, lexeme: Lexeme) -> Wording:
    if written.endswith("@k"):  # A run of letters, said one by one.
        return tuple(text)
    if "+" in written:  # Cleaning closed that joint up.
        text = _folded(read_word(_INNER_PLUS.sub("_", written)).text, lexeme)
    return tuple(filter(None, text.split("_")))


def _applied(rule: Rule, wording: Wording, language: str) -> list[Wording]:
    """The wordings in which the rule has changed some of the words, most of them first."""
    others = [rule(word, language) for word in wording]
    if not any(others):
        return []
    options = [[*each, word] for each, word in zip(others, wording, strict=True)]
    return [tuple(" ".join(each).split()) for each in islice(product(*options), MOST_READINGS)]
