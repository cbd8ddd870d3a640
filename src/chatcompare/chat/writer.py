"""Writes a document as CHAT text that reads back with the same meaning."""

from collections.abc import Iterable

from chatcompare.chat.document import Document, Entry, Header, TextTier, Token, Utterance, WorTier
from chatcompare.chat.lexemes import Kind


def write_document(document: Document) -> str:
    return "".join(f"{write_entry(entry)}\n" for entry in document.entries)


def write_entry(entry: Entry) -> str:
    """A header, a tier, or an utterance with its tiers, without the last line end."""
    match entry:
        case Header(name, body):
            return f"@{name}:\t{body}" if body else f"@{name}"
        case TextTier(name, body):
            return f"%{name}:\t{body}"
        case WorTier():
            return f"%wor:\t{_wor_body(entry)}"
        case Utterance():
            return "\n".join([_main_tier(entry), *map(write_entry, entry.tiers)])


def _main_tier(utterance: Utterance) -> str:
    body = _spaced(
        _content(
            _spaced(*utterance.linkers, utterance.precode),
            ((token, "") for token in utterance.tokens),
        ),
        utterance.terminator,
        *utterance.postcodes,
        str(utterance.bullet or ""),
    )
    return f"*{utterance.speaker}:\t{body}"


def _wor_body(tier: WorTier) -> str:
    timed = ((item.token, str(item.bullet or "")) for item in tier.items)
    return _spaced(_content(tier.precode, timed), tier.terminator)


def _content(opening: str, tokens: Iterable[tuple[Token, str]]) -> str:
    """Tokens that touched are written touching, as the meaning of `<` and `>` depends on it."""
    parts = [opening]
    for token, bullet in tokens:
        if token.kind is not Kind.TARGET:
            parts.append(token.written if token.joined else f" {token.written}")
        if bullet:
            parts.append(f" {bullet}")
    return "".join(parts).lstrip(" ")


def _spaced(*parts: str) -> str:
    return " ".join(filter(None, parts))
