"""Cuts a stretch of a main tier, or of %wor, into lexemes."""

import re

from chatcompare.chat.bullets import parse_bullet
from chatcompare.chat.diagnostics import quoted
from chatcompare.chat.lexemes import (
    ANY_MOR,
    CA_OMISSION,
    DIGIT_MARKED,
    MOR_IF_ITEM,
    MOR_TAG,
    SCOPING,
    SWITCHED,
    Kind,
    Lexeme,
)
from chatcompare.chat.literal import read_literal
from chatcompare.chat.words import (
    has_letter_or_digit,
    marked_language,
    read_word,
    stray,
    unintelligible,
)

TERMINATORS = (
    *("+...", "+..?", "+//.", "+//?", '+"/.', "+/.", "+/?", "+!?", '+".', "+."),
    *(".", "?", "!"),
)
TAG_MARKERS = ",„‡"

_OPENER_OF = {">": "<", "”": "“", "›": "‹", "〕": "〔"}
_SEPARATORS = ";⇗↗→↘⇘∞≡≈≋"
_PAUSE = r"\((?:\.{1,3}|(?:\d++:)?\d*+\.\d*+)\)"
_ENDS_WORD = rf'\s\[\]<>“”‹›〔〕{TAG_MARKERS}{_SEPARATORS}.?!"\x15'
_WORD_PART = rf"""
    [^{_ENDS_WORD}(+]++
  | (?!{_PAUSE}|\(\([^()]*+\)\)|\(\ ++\))\(
  | \+(?![./!"<,])
  | (?<=\d)[.,](?=\d)                   # 3.5 and 1,000
  | \.(?=[^\s@]{{0,40}}@u\b)            # A syllable break in a phonetic form
  | (?<=[\w:])(?:<++|>++)(?=[\w'])      # A change of tempo in mid-word
"""
_LEXEME = re.compile(
    rf"""
    (?P<code>\[[^\]]*+\]?|\])
  | (?P<bullet>\x15%[a-z]+:"[^"\x15]*+"[^\x15\s]*+\x15?|\x15[^\x15\s]*+\x15?|[\d_]++\x15)
  | (?P<comment>\(\([^()]*+\)\))
  | (?P<blank>\(\ ++\))                 # CA's speech that could not be made out
  | (?P<pause>{_PAUSE}|\#++(?:\d[\d_:]*+(?:\.\d++)?)?(?![\w#]))
  | (?P<dots>\+\.\.(?![.?])|\.{{2,}})
  | (?P<terminator>{"|".join(map(re.escape, TERMINATORS))})
  | (?P<linker>\+[<+^,≈≋]|\+"(?!/))
  | (?P<broken_terminator>\+[/!"'’”>]++)
  | (?P<tag>[{TAG_MARKERS}])
  | (?P<separator>[{_SEPARATORS}]|:(?!\S))
  | (?P<tempo>                          # In CA's >fast< speech the signs face away from the words
        (?<![^\s≈≋(°⌈⌊])>++(?=[^\s\[{TAG_MARKERS}.?!+”›〕\x15])
      | (?<=[^\s<“‹〔])<++(?![^\s{TAG_MARKERS}.?!)≈≋°⌉⌋]))
  | (?P<open>[<“‹〔])
  | (?P<close>[>”›〕])
  | (?P<quote>")
  | (?P<word>&=(?:[„‡]|{_WORD_PART})++|(?:{_WORD_PART})++)
    """,
    re.VERBOSE,
)
# Most tokens start with a letter, and hold nothing that could end a word but unsaid letters.
_UNSAID = r"\([^\W\d_]++\)"
_ONE_WORD = re.compile(rf"(?:&[-+]?)?(?:[^\W\d_]|{_UNSAID})(?:[^{_ENDS_WORD}(+]++|{_UNSAID})*+")
# Punctuation that parts two words although no space follows it.
_PARTING = "、。，．！？；：…—―।॥،؛؟「」『』（）《》〈〉【】«»¿¡"
_AFTER_PARTING = re.compile(rf"(?<=[{_PARTING}])(?=\w)(?!(?<=\d[，．：])\d)")
_PLAIN_KINDS = {
    "comment": Kind.MARK,
    "tempo": Kind.MARK,
    "linker": Kind.LINKER,
    "separator": Kind.SEPARATOR,
}
_UNCLOSED_REPLACEMENT = re.compile(r"\[\s*:[^\[]*\[")
_CODE = re.compile(
    r"""
    (?P<RETRACE>/{1,3}|/-|/\?)
  | (?P<EXCLUDE>[eE])
  | (?P<SWITCH>@[sS](?::[A-Za-z+&]+)?)
  | (?P<REPLACEMENT>:(?!:)\s*\S.*)
  | (?P<PRECODE>-\s*[A-Za-z]\S*)
  | (?P<POSTCODE>\+.+)
  | (?P<SEPARATOR>\^c)
  | (?P<MARK>\^.+|\#\s*\d[\d:.]*)
  | (?P<ANNOTATION>!{1,2}|\?|\*.*|[=%].+|[<>]\d*|::.+|[xX]\s*\d+)
    """,
    re.VERBOSE,
)


def lex(text: str) -> list[Lexeme]:
    if _ONE_WORD.fullmatch(text):
        return _read_words(text)
    if literal := read_literal(text):
        return [literal]
    lexemes = []
    end = -1
    for match in _LEXEME.finditer(text):
        found = _lexemes_of(match.lastgroup or "", match[0])
        found[0].joined = match.start() == end
        end = match.end()
        lexemes += found
    return lexemes


def lex_label(text: str) -> list[Lexeme]:
    """Lex what follows the `*` of a main tier: `CHI:` and whatever touches it."""
    code, colon, rest = text.partition(":")
    speaker = Lexeme(Kind.SPEAKER, f"*{code}:", code)
    if not (code and colon):
        speaker.fault = "an utterance must start with *, a speaker code and a colon, as in '*CHI:'"
    return [speaker, *lex(rest)]


def marks_overlap(written: str) -> bool:
    """Whether a lexeme says that its utterance overlaps the one before."""
    is_remark = written.startswith(("[", "(("))
    return written == "+<" or ("⌊" in written and not is_remark)


def _lexemes_of(group: str, written: str) -> list[Lexeme]:
    match group:
        case "word":
            return _read_words(written)
        case "blank":
            return [unintelligible("( )")]
        case "code":
            return _read_code(written)
        case "tag":
            return [Lexeme(Kind.TAG, written, written, MOR_TAG)]
        case "terminator":
            return [Lexeme(Kind.TERMINATOR, written, written, MOR_IF_ITEM)]
        case "pause":
            return [Lexeme(Kind.PAUSE, written, written, MOR_IF_ITEM * (written == "#"))]
        case "open":
            return [Lexeme(Kind.OPEN, written, written, SCOPING)]
        case "close":
            return [Lexeme(Kind.CLOSE, written, _OPENER_OF[written], SCOPING)]
        case "quote":
            return [Lexeme(Kind.MARK, written, written, MOR_IF_ITEM, warning="unmatched_mark")]
        case "bullet":
            warning = "" if parse_bullet(written.encode()) else "malformed_bullet"
            return [Lexeme(Kind.BULLET, written, warning=warning)]
        case "dots" | "broken_terminator":
            return [stray(written)]
    return [Lexeme(_PLAIN_KINDS[group], " ".join(written.split()))]


def _read_words(written: str) -> list[Lexeme]:
    if written.isascii() or written[0] == "&":
        return [read_word(written)]
    parts = _AFTER_PARTING.split(written)
    if len(parts) > 1 and not has_letter_or_digit(parts[0]):
        parts[:2] = [parts[0] + parts[1]]
    words = list(map(read_word, parts))
    for word in words[1:]:
        word.joined = True
    return words


def _read_code(written: str) -> list[Lexeme]:
    written = " ".join(written.split())
    # Free text may hold a `[`. In a replacement, one would pass a lost `]` off as more words.
    if not (written[0] == "[" and written[-1] == "]") or _UNCLOSED_REPLACEMENT.match(written):
        fault = f"unbalanced square brackets at {quoted(written)}"
        return [Lexeme(Kind.MARK, written, fault=fault)]
    inside = written[1:-1].strip()
    known = _CODE.fullmatch(inside)
    if known is None:
        return [Lexeme(Kind.ANNOTATION, written, roles=SCOPING, warning="unknown_code")]
    code = Lexeme(Kind[known.lastgroup or ""], written)
    if code.kind is Kind.PRECODE:
        code.language = inside[1:].strip().lower()
    elif code.kind not in (Kind.POSTCODE, Kind.SEPARATOR, Kind.MARK):
        code.roles = SCOPING
    if code.kind is Kind.SWITCH:
        code.language = marked_language(inside)
    if code.kind is Kind.REPLACEMENT:
        return [code, *map(_as_target, lex(inside[1:]))]
    return [code]


def _as_target(word: Lexeme) -> Lexeme:
    roles = word.roles & (ANY_MOR | SWITCHED | DIGIT_MARKED | CA_OMISSION) & ~MOR_IF_ITEM
    return Lexeme(Kind.TARGET, word.written, word.text, roles, word.language, fault=word.fault)
