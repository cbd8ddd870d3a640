"""A transcript as headers and utterances that can be inspected, rebuilt and compared.

Two parts are equal when they mean the same: line numbers, spacing and wrapping do not count.
"""

from dataclasses import dataclass, field

from chatcompare.chat.bullets import Bullet
from chatcompare.chat.diagnostics import CountedWarning
from chatcompare.chat.lexemes import CODE_KINDS, WORD_KINDS, Kind


@dataclass(frozen=True, slots=True)
class Token:
    """One lexeme in its place. A replacement's target words follow it, as kind `TARGET`."""

    kind: Kind
    written: str
    text: str = field(default="", compare=False)
    in_mor: bool = field(default=False, compare=False)
    in_wor: bool = field(default=False, compare=False)
    joined: bool = field(default=False, compare=False)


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
        for token in reversed(self.tokens):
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
    """A word of %wor with its time, or anything else on that tier, with none."""

    token: Token
    bullet: Bullet | None = None

    @property
    def is_word(self) -> bool:
        return self.token.kind in WORD_KINDS


@dataclass(frozen=True, slots=True)
class TextTier:
    """A dependent tier other than %wor. `name` has no `%`."""

    name: str
    body: str
    line: int = field(default=0, compare=False)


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


@dataclass(frozen=True, slots=True)
class Header:
    """`name` has no `@`. Continuation lines of `body` start with a tab."""

    name: str
    body: str = ""
    line: int = field(default=0, compare=False)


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
        content = (token for token in self.tokens if token.kind not in CODE_KINDS)
        return "+<" in self.linkers or any("⌊" in token.written for token in content)


# A tier stands alone only where a header, or the start of the file, cuts it off.
Entry = Header | Utterance | Tier


@dataclass(frozen=True, slots=True)
class Document:
    entries: tuple[Entry, ...]
    warnings: list[CountedWarning] = field(default_factory=list, compare=False)

    @property
    def utterances(self) -> list[Utterance]:
        return [entry for entry in self.entries if isinstance(entry, Utterance)]

    def headers(self, name: str) -> list[Header]:
        headers = (entry for entry in self.entries if isinstance(entry, Header))
        return [header for header in headers if header.name.lower() == name.lower()]
