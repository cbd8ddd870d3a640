"""Whether main tiers are valid in today's CHAT.

The reader forgives much, for the sake of older corpora. This shares no grammar with it, so that
nothing which it learns to forgive becomes valid here.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from chatcompare.chat.diagnostics import ChatError

_MAIN_TIER = re.compile(r"^\*.*(?:\n[ \t].*)*", re.MULTILINE)
_LABEL = re.compile(r"\*[A-Za-z0-9_'+-]+:\t(?! )")
_LANGUAGES_WITH_TONE_DIGITS = {"cmn", "cym", "hak", "min", "nan", "tha", "vie", "yue", "zho"}
_CLOSER_OF = {"<": ">", "“": "”", "‹": "›", "〔": "〕"}
_CHARACTERS_SHOWN = 30

_SEPARATORS = ";⇗↗→↘⇘∞≡≈≋"
_DELIMITERS = rf'\s\x00-\x1f\x7f\[\]<>“”‹›〔〕,„‡.?!"{_SEPARATORS}'
_PAIRED_MARKS = "⁇§⁎°∆∇∬∮▁▔◉☺♋Ϋ"
_MARK = rf"[⌈⌉⌊⌋][1-9]?|\x02[\x01\x02]|[⁑↑↓↻≠∙∾⤆⤇Ἡ{_PAIRED_MARKS}]"
_LETTER = rf"(?!{_MARK})[^{_DELIMITERS}()@$%&*=#|{{}}‘’:^+~ˈˌ↫•]"
_BODY = rf"""
    (?:(?:{_MARK}|[ˈˌ]|↫[^↫\s]++↫)*+(?:{_LETTER}|\((?:{_LETTER}|:)++\))(?::|{_MARK}|↫[^↫\s]++↫)*+
       (?:[+~^](?=[^{_DELIMITERS}+~^@$]))?
    )++
"""
_FORMS = "sas|si|sl|fp|ls|wp|z:[A-Za-z0-9]+|[bcdfgiklnopqtux]"
_CODES = r"[a-z]{2,4}(?:[+&][a-z]{2,4})*+"
_WORD = rf"""
    (?:{_MARK})*+(?:&[-+~]|0)?{_BODY}
    (?:@(?:{_FORMS}|s(?::{_CODES})?))?(?:\$[A-Za-z:]++)?(?:{_MARK})*+
"""
_PAUSE = r"\((?:\.{1,3}|(?:\d++:)?\d++\.\d*+)\)"
_END = rf"(?=[{_DELIMITERS}]|\+[./!\"]|{_PAUSE}|\Z)"
_TEXT = r"[^\]\n\t]++"
_TOKEN = re.compile(
    rf"""
    (?P<space>(?:\ |\n\t)++)
  | (?P<bullet>\x15(?:0|[1-9][0-9]*+)_(?:0|[1-9][0-9]*+)\x15)
  | (?P<terminator>\+(?:\.\.[.?]|//?[.?]|!\?|"/?\.|\.)|[.?!])
  | (?P<linker>\+[<+^",≈≋])
  | (?P<precode>\[-\ [a-z]{{2,4}}\])
  | (?P<postcode>\[\+\ {_TEXT}\])
  | (?P<replacement>\[:\s[^\]]++\])
  | (?P<retrace>\[(?:/{{1,3}}|/-)\])
  | (?P<annotation>\[(?:e|!!?|\?|\*|[<>][1-9]?|@s(?::{_CODES})?|(?:\*|=[!?]?|%)\ {_TEXT})\])
  | (?P<open>[<“‹〔])
  | (?P<close>[>”›〕])
  | (?P<event>&=[^{_DELIMITERS}&%@~()]++{_END}|0{_END})
  | (?P<word>{_WORD}{_END})
  | (?P<pause>{_PAUSE})
  | (?P<other>
        [,„‡:{_SEPARATORS}] | \[\^(?:c|\ {_TEXT})\] | (?:{_MARK})++{_END}
      | &\*[A-Za-z0-9_'+-]++:[^{_DELIMITERS}]++ | &[{{}}][ln]=[^{_DELIMITERS}]++
    )
    """,
    re.VERBOSE,
)
_DIGIT = re.compile(r"(?<![⌈⌉⌊⌋])[0-9]")
_IN_PARENTHESES = re.compile(r"\([^()]++\)")
_NOT_THE_WORD = re.compile(r"^0|[@$].*")
_OLD_UNTRANSCRIBED = re.compile(r"(?i:xx|yy|ww)|(?!xxx|yyy|www)(?i:xxx|yyy|www)")
_CODES_ON_AN_ITEM = ("replacement", "retrace", "annotation")


class _Token(NamedTuple):
    kind: str
    text: str
    is_spaced: bool  # From the token before it.


class _Invalid(Exception):
    pass


def check_main_tiers(data: bytes, languages: list[str], *, is_ca: bool) -> None:
    """Raises `ChatError` at the first main tier that is not valid. `data` is UTF-8."""
    text = re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    for tier in _MAIN_TIER.finditer(text):
        try:
            _check_tier(tier[0].rstrip(), languages, is_ca)
        except _Invalid as cause:
            line = text.count("\n", 0, tier.start()) + 1
            raise ChatError(line, f"the main tier is not valid CHAT: {cause}") from None


def _check_tier(tier: str, languages: list[str], is_ca: bool) -> None:
    if not (label := _LABEL.match(tier)):
        raise _Invalid("it must start with *, a speaker code, a colon and one tab")
    tokens = list(_tokens(tier, label.end()))
    kinds = [token.kind for token in tokens]
    _check_spacing(tokens)
    first, end = 0, len(tokens)
    while first < end and kinds[first] == "linker":
        first += 1
    if kinds[first : first + 1] == ["precode"]:
        languages = [*languages, tokens[first].text[3:-1]]
        first += 1
    end -= kinds[-1:] == ["bullet"]
    while end > first and kinds[end - 1] == "postcode":
        end -= 1
    is_ended = end > first and kinds[end - 1] == "terminator"
    content = tokens[first : end - is_ended]
    _check_content(content)
    for token in content:
        _check_words(token, has_tones=not _LANGUAGES_WITH_TONE_DIGITS.isdisjoint(languages))
        if token.kind == "word" and _IN_PARENTHESES.fullmatch(token.text) and not is_ca:
            raise _Invalid(f"{token.text!r} is wholly in parentheses, which needs @Options: CA")
    if not (is_ended or is_ca):
        raise _Invalid("it has no terminator")


def _tokens(text: str, at: int = 0) -> Iterator[_Token]:
    is_spaced = True
    while at < len(text):
        if not (match := _TOKEN.match(text, at)):
            rest = text[at : at + _CHARACTERS_SHOWN]
            shown = re.match(r"\[[^\]]*\]?|.[^ \n]*", rest, re.DOTALL)
            raise _Invalid(f"{shown[0] if shown else rest!r} is no word, code or mark of CHAT")
        if match.lastgroup != "space":
            yield _Token(match.lastgroup or "", match[0], is_spaced)
        at, is_spaced = match.end(), match.lastgroup == "space"


def _check_spacing(tokens: list[_Token]) -> None:
    for before, token in pairwise(tokens):
        needs_space = (
            token.kind in _CODES_ON_AN_ITEM
            or (before.kind, token.kind) == ("word", "pause")
            or (token.kind == "word" and before.kind in ("linker", "pause", *_CODES_ON_AN_ITEM))
            or (token.kind == "word" and before.text in (",", ":", ";"))
        )
        if needs_space and not token.is_spaced:
            raise _Invalid(f"a space is missing before {token.text!r}")


def _check_content(content: list[_Token]) -> None:
    if all(token.kind == "bullet" for token in content):
        raise _Invalid("it has no content; write 0 for none")
    openers: list[str] = []
    edge = _Token("edge", "", True)
    for before, token, after in zip([edge, *content], content, [*content[1:], edge], strict=False):
        if token.kind in ("terminator", "linker", "precode", "postcode"):
            raise _Invalid(f"{token.text!r} cannot stand in the middle of the utterance")
        if token.kind in _CODES_ON_AN_ITEM:
            _check_code(before, token, after)
        elif token.kind == "open":
            openers.append(token.text)
            if after.kind == "close" or (token.text == "<" and after.is_spaced):
                raise _Invalid(f"{token.text!r} must touch the first word of its group")
        elif token.kind == "close":
            if not openers or _CLOSER_OF[openers.pop()] != token.text:
                raise _Invalid(f"{token.text!r} closes no group")
            if token.text == ">" and token.is_spaced:
                raise _Invalid("'>' must touch the last word of its group")
            if token.text == ">" and after.kind not in ("retrace", "annotation"):
                raise _Invalid("a <group> needs a code after it, such as [/]")
    if openers:
        raise _Invalid(f"{openers[-1]!r} is never closed")
    spoken = "".join(token.text for token in content if token.kind in ("word", "other"))
    for mark in _PAIRED_MARKS:
        if spoken.count(mark) % 2:
            raise _Invalid(f"{mark!r} is never closed")


def _check_code(before: _Token, code: _Token, after: _Token) -> None:
    if code.kind == "replacement":
        if before.kind != "word" or before.text.startswith(("&-", "&+")):
            raise _Invalid(f"{code.text!r} must follow a word")
    elif before.kind not in ("word", "event", *_CODES_ON_AN_ITEM) and before.text not in (">", "”"):
        raise _Invalid(f"{code.text!r} must follow a word, a group or an event")
    if code.kind == "retrace" and after.kind == "edge":
        raise _Invalid(f"nothing follows the retrace {code.text!r}")


def _check_words(token: _Token, *, has_tones: bool) -> None:
    if token.kind == "replacement":
        targets = list(_tokens(token.text[2:-1]))
        if {target.kind for target in targets} != {"word"}:
            raise _Invalid(f"{token.text!r} must hold words, and nothing else")
        for target in targets:
            _check_words(target, has_tones=has_tones)
    elif token.kind == "word":
        if _OLD_UNTRANSCRIBED.fullmatch(token.text):
            raise _Invalid(f"{token.text!r} should be xxx, yyy or www")
        marked = re.findall("[a-z]+", token.text.partition("@s:")[2])
        if _DIGIT.search(_NOT_THE_WORD.sub("", token.text)) and not (
            has_tones or _LANGUAGES_WITH_TONE_DIGITS.intersection(marked)
        ):
            raise _Invalid(f"{token.text!r} holds a digit; numbers are spelt out")
