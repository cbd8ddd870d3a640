"""The smallest parts of a main tier, and what each may count as."""

from enum import IntEnum, auto

from msgspec import Struct


class Kind(IntEnum):
    SPEAKER = auto()
    # What a bracket code can apply to.
    WORD = auto()
    FILLER = auto()
    FRAGMENT = auto()  # Also a nonword.
    OMITTED = auto()
    UNTRANSCRIBED = auto()
    EVENT = auto()  # Also the action `0` and another speaker's word.
    # Other content.
    TAG = auto()
    SEPARATOR = auto()
    PAUSE = auto()
    STRAY = auto()
    MARK = auto()  # Overlap points, CA marks, free codes, comments: nothing that is said.
    BULLET = auto()
    OPEN = auto()
    CLOSE = auto()
    # Bracket codes on the item before them.
    RETRACE = auto()
    EXCLUDE = auto()
    SWITCH = auto()
    REPLACEMENT = auto()
    ANNOTATION = auto()
    TARGET = auto()  # A word inside the replacement before it.
    # The frame of the utterance.
    LINKER = auto()
    PRECODE = auto()
    TERMINATOR = auto()
    POSTCODE = auto()


WORD_KINDS = frozenset({Kind.WORD, Kind.FILLER, Kind.FRAGMENT, Kind.OMITTED, Kind.UNTRANSCRIBED})
CODE_KINDS = frozenset({Kind.RETRACE, Kind.EXCLUDE, Kind.SWITCH, Kind.REPLACEMENT, Kind.ANNOTATION})

# Roles, as bits. They are plain integers because arrays of them are tested in bulk.
MOR_WORD = 1 << 0
MOR_TAG = 1 << 1
MOR_UNTRANSCRIBED = 1 << 2  # Would be a Mor word, had it been transcribed.
MOR_IF_ITEM = 1 << 3  # Punctuation that takes a position only if %mor has an item for it.
WOR_WORD = 1 << 4
WOR_UNTRANSCRIBED = 1 << 5
SLOT = 1 << 6  # Counts as a word when it stands on %wor.
CA_OMISSION = 1 << 7  # `(word)`, which `@Options: CA` makes an omitted word.
SWITCHED = 1 << 8  # Has a language marker, of its own or from a span.
SCOPING = 1 << 9
NOTICE = 1 << 10
DIGIT_MARKED = 1 << 11  # `@1`: corpora that write these mark every word, switched or not.

MOR = MOR_WORD | MOR_TAG
ANY_MOR = MOR | MOR_UNTRANSCRIBED | MOR_IF_ITEM

# Values of `Lexeme.language` that are not language codes.
OTHER_LANGUAGE = "*"
UNKNOWN_LANGUAGE = "?"


class Lexeme(Struct, gc=False):
    kind: Kind
    written: str
    text: str = ""  # A word's cleaned text, a speaker's code, or the opener that a bracket matches.
    roles: int = 0
    language: str = ""
    warning: str = ""
    fault: str = ""  # Why a file that holds this must be refused.
    joined: bool = False  # No space stood before it.
    dotless_i: bool = False  # Its language makes `I` the capital of `ı`.
