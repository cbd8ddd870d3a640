"""A transcript as headers and utterances that can be inspected, rebuilt and compared.

Two parts are equal when they mean the same: line numbers, spacing and wrapping do not count.
"""

import re
from dataclasses import dataclass, field

from chatcompare.chat.bullets import Bullet, with_real_delimiters
from chatcompare.chat.diagnostics import CountedWarning
from chatcompare.chat.lexemes import WORD_KINDS, Kind
from chatcompare.chat.lexer import TERMINATORS, marks_overlap

_LIST_HEADERS = frozenset({"languages", "participants", "options", "media", "types"})
_DATE_AND_TIME_HEADERS = ("date", "birth of ", "time duration", "time start")
_ID_LANGUAGES, _ID_AGE = 0, 3
_PADDING = re.compile(r"(?<![\d.])0+(?=\d)")
_FINAL_TERMINATOR = re.compile(rf"(?:{'|'.join(map(re.escape, TERMINATORS))})$")


@dataclass(frozen=True, slots=True)
class Token:
    """One lexeme in its place. A replacement's target words follow it, as kind `TARGET`."""

    kind: Kind = field(compare=False)  # Spacing alone can change it, as in `:.` and `: .`.
    written: str
    text: str = field(default="", compare=False)
    in_mor: bool = field(default=False, compare=False)
    in_wor: bool = field(default=False, compare=False)
    joined: bool = field(default=False, compare=False)
    roles: int = field(default=0, compare=False)  # The lexeme's, less those that a code took away.


@dataclass(frozen=True, slots=True)
class Item:
    """A top-level part of a main tier: a word, group or other content, with its codes."""

    tokens: tuple[Token, ...]

    @property
    def kind(self) -> Kind:
        """The kind of the first token: `OPEN` for any group or quotation."""
        return self.tokens[0].kind

    @property
    def is_retraced(self) -> bool:
        for token in reversed(self.tokens[1:]):
            if token.kind is Kind.RETRACE:
                return True
            if token.kind is Kind.CLOSE:
                break
        return False

    @property
    def mor_words(self) -> list[str]:
        return [token.text for token in self.tokens if token.in_mor]

    @property
    def wor_words(self) -> list[str]:
        return [token.text for token in self.tokens if token.in_wor]


@dataclass(frozen=True, slots=True)
class WorItem:
    """A word of %wor, or anything else on that tier, with the time that follows it."""

    token: Token
    bullet: Bullet | None = None

    @property
    def is_word(self) -> bool:
        return self.token.kind in WORD_KINDS


@dataclass(frozen=True, slots=True, eq=False)
class _Labelled:
    """A name and a body, kept as written and compared by what they mean."""

    name: str
    body: str = ""
    line: int = 0

    def _meaning(self) -> object:
        """Free text, whose wrapping counts."""
        return with_real_delimiters(self.body.encode())

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, type(self))
            and self.name.lower() == other.name.lower()
            and (self.body == other.body or self._meaning() == other._meaning())
        )

    def __hash__(self) -> int:
        return hash((self.name.lower(), self._meaning()))


class TextTier(_Labelled):
    """A dependent tier other than %wor. `name` has no `%`."""

    __slots__ = ()

    def _meaning(self) -> object:
        if self.name.lower() in ("mor", "gra"):
            return tuple(_FINAL_TERMINATOR.sub(r" \g<0>", self.body).split())
        return super()._meaning()


@dataclass(frozen=True, slots=True)
class WorTier:
    items: tuple[WorItem, ...]
    precode: str = ""
    terminator: str = ""
    line: int = field(default=0, compare=False)
    name = "wor"

    @property
    def words(self) -> list[WorItem]:
        return [item for item in self.items if item.is_word]


Tier = TextTier | WorTier


class Header(_Labelled):
    """`name` has no `@`. Continuation lines of `body` start with a tab."""

    __slots__ = ()

    def _meaning(self) -> object:
        name = self.name.lower()
        if name in _LIST_HEADERS:
            return _listed(self.body)
        if name == "id":
            return tuple(map(_id_field, enumerate(self.body.split("|"))))
        if name.startswith(_DATE_AND_TIME_HEADERS):
            return _PADDING.sub("", self.body.upper())
        return super()._meaning()


def _listed(body: str) -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(entry.split()) for entry in body.split(","))))


def _id_field(numbered: tuple[int, str]) -> object:
    number, text = numbered[0], numbered[1].strip()
    if number == _ID_AGE:
        return tuple(_PADDING.sub("", part) for part in re.split("[;.]", text.rstrip(";.")))
    return _listed(text) if number == _ID_LANGUAGES else text


@dataclass(frozen=True, slots=True)
class Utterance:
    speaker: str
    items: tuple[Item, ...]
    terminator: str = ""
    linkers: tuple[str, ...] = ()
    precode: str = ""  # As written: `[- spa]`.
    postcodes: tuple[str, ...] = ()
    bullet: Bullet | None = None
    tiers: tuple[Tier, ...] = ()
    line: int = field(default=0, compare=False)

    @property
    def tokens(self) -> list[Token]:
        return [token for item in self.items for token in item.tokens]

    @property
    def mor_words(self) -> list[str]:
        return [token.text for token in self.tokens if token.in_mor]

    @property
    def wor_words(self) -> list[str]:
        return [token.text for token in self.tokens if token.in_wor]

    @property
    def wor(self) -> WorTier | None:
        return next((tier for tier in self.tiers if isinstance(tier, WorTier)), None)

    @property
    def is_marked_overlap(self) -> bool:
        return any(map(marks_overlap, [*self.linkers, *(each.written for each in self.tokens)]))


# A tier stands alone only where a header, or the start of the file, cuts it off.
Entry = Header | Utterance | Tier


@dataclass(frozen=True, slots=True)
class Document:
    entries: tuple[Entry, ...]
    # What the reader found. A document that was built and not read has none of it.
    warnings: list[CountedWarning] = field(default_factory=list, compare=False)
    languages: list[str] = field(default_factory=list, compare=False)
    participants: dict[str, str] = field(default_factory=dict, compare=False)
    is_ca: bool = field(default=False, compare=False)

    @property
    def utterances(self) -> list[Utterance]:
        return [entry for entry in self.entries if isinstance(entry, Utterance)]

    def headers(self, name: str) -> list[Header]:
        headers = (entry for entry in self.entries if isinstance(entry, Header))
        return [header for header in headers if header.name.lower() == name.lower()]
