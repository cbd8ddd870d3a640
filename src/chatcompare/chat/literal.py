"""Literal words: `⟦C++⟧` is the word `C++`, and none of its characters is notation.

CHAT has no way to write such a word, so this is our addition to it, for converted files.
"""

import re

from chatcompare.chat.lexemes import MOR_WORD, SLOT, WOR_WORD, Kind, Lexeme

_LITERAL = re.compile(r"(&\+)?⟦(\S+)⟧")
# Codes, groups, comments and bullets are found before a tier is cut into words.
_SPANNING = re.compile(r"[\[\]<>•\\]|\((?=\()")
_ESCAPE = re.compile(r"\\u(00[2-5][0-9a-f]|2022)")


def write_literal(word: str) -> str:
    escaped = _SPANNING.sub(lambda match: f"\\u{ord(match[0]):04x}", word)
    return f"⟦{escaped}⟧"


def read_literal(written: str) -> Lexeme | None:
    """The literal word or fragment (`&+⟦G&A⟧`) that a whole token is, if it is one."""
    if not (match := _LITERAL.fullmatch(written)):
        return None
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), match[2])
    if match[1]:
        return Lexeme(Kind.FRAGMENT, written, text, SLOT)
    return Lexeme(Kind.WORD, written, text, SLOT | MOR_WORD | WOR_WORD)
