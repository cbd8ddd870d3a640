"""Builds a `Document` from the reader's flat arrays."""

import numpy as np

from chatcompare.arrays import Ints, pick, slices, where
from chatcompare.chat.bullets import UNTIMED, Bullet, parse_bullet
from chatcompare.chat.document import (
    Document,
    Entry,
    Header,
    Item,
    TextTier,
    Tier,
    Token,
    Utterance,
    WorItem,
    WorTier,
)
from chatcompare.chat.layout import DEPENDENT, HEADER, split_entry
from chatcompare.chat.lexemes import MOR, WOR_WORD, Kind, Lexeme
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.tier_text import joined_bodies
from chatcompare.chat.timing import WorTiers
from chatcompare.chat.transcript import Transcript, naming
from chatcompare.files import AnyPath, read_input

_ROLE_BITS = 16


def read_document(path: AnyPath) -> Document:
    with naming(path):
        return parse_document(read_input(path))


def parse_document(data: bytes) -> Document:
    # A lexicon of its own, since bullets are lexed here and would swamp a shared one.
    transcript = Transcript(data, Lexicon(), bullets=True)
    layout = transcript.layout
    entries: dict[int, Entry] = {}
    tiers_of: dict[int, list[Tier]] = {}
    dependent = where(layout.kinds == DEPENDENT)
    tiers = _tiers(transcript, dependent)
    owners = layout.owners.take(dependent).tolist()
    for entry, owner, tier in zip(dependent.tolist(), owners, tiers, strict=True):
        if owner < 0:
            entries[entry] = tier
            transcript.warnings.add("orphan_tier", [tier.line])
        else:
            tiers_of.setdefault(owner, []).append(tier)
    headers = where(layout.kinds == HEADER)
    for entry, text in zip(headers.tolist(), layout.texts(headers), strict=True):
        entries[entry] = Header(*split_entry(text), int(layout.lines[entry]))
    main_tiers = _MainTiers(transcript)
    for index, entry in enumerate(layout.utterance_entries.tolist()):
        entries[entry] = main_tiers.utterance(index, tuple(tiers_of.get(index, ())))
    return Document(
        tuple(entries[key] for key in sorted(entries)),
        transcript.warnings.counted(),
        transcript.headers[0].languages,
        transcript.headers[0].participants,
        transcript.headers[0].is_ca,
    )


def _distinct_tokens(lexicon: Lexicon, lexemes: Ints, roles: Ints) -> tuple[list[Token], Ints]:
    """Each distinct token, made once, and which of them stands at each position."""
    keys = lexemes.astype(np.int64) << _ROLE_BITS | roles
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    distinct = pick(lexicon.lexemes, lexemes.take(firsts))
    return list(map(_token, distinct, roles.take(firsts).tolist(), strict=True)), numbers


def _token(lexeme: Lexeme, roles: int) -> Token:
    written = lexeme.written
    if lexeme.kind is Kind.BULLET:
        written = str(parse_bullet(written.encode()) or written)
    in_mor, in_wor = bool(roles & MOR), bool(roles & WOR_WORD)
    return Token(lexeme.kind, written, lexeme.text, in_mor, in_wor, lexeme.joined, roles)


class _MainTiers:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        tokens, numbers = _distinct_tokens(transcript.lexicon, transcript.lexemes, transcript.roles)
        self._tokens = pick(tokens, numbers)
        self._lone_items = pick([Item((token,)) for token in tokens], numbers)
        self._kinds = transcript.kinds.tobytes()
        self._bounds: list[int] = [*transcript.starts.tolist(), len(numbers)]
        self._lines: list[int] = transcript.lines.tolist()

    def utterance(self, index: int, tiers: tuple[Tier, ...]) -> Utterance:
        tokens, kinds = self._tokens, self._kinds
        label, end = self._bounds[index : index + 2]
        bullet = None
        if kinds[end - 1] == Kind.BULLET:
            bullet = parse_bullet(tokens[end - 1].written.encode())
            end -= bullet is not None
        postcodes = []
        while kinds[end - 1] == Kind.POSTCODE:
            end -= 1
            postcodes.append(tokens[end].written)
        terminator = precode = ""
        if kinds[end - 1] == Kind.TERMINATOR:
            end -= 1
            terminator = tokens[end].written
        first = label + 1
        linkers = []
        while first < end and kinds[first] == Kind.LINKER:
            linkers.append(tokens[first].written)
            first += 1
        if first < end and kinds[first] == Kind.PRECODE:
            precode = tokens[first].written
            first += 1
        return Utterance(
            tokens[label].text,
            self._items(first, end),
            terminator,
            tuple(linkers),
            precode,
            tuple(reversed(postcodes)),
            bullet,
            tiers,
            self._lines[index],
        )

    def _items(self, first: int, end: int) -> tuple[Item, ...]:
        item_start = self._transcript.scopes.item_start
        if item_start.keys().isdisjoint(range(first, end)) and (
            Kind.TARGET not in self._kinds[first:end]
        ):
            return tuple(self._lone_items[first:end])
        items = []
        while end > first:
            last = end - 1
            while self._kinds[last] == Kind.TARGET:
                last -= 1
            start = item_start.get(last, last)
            is_lone = start + 1 == end
            items.append(
                self._lone_items[start] if is_lone else Item(tuple(self._tokens[start:end]))
            )
            end = start
        return tuple(reversed(items))


def _tiers(transcript: Transcript, entries: Ints) -> list[Tier]:
    layout = transcript.layout
    labelled = map(split_entry, layout.texts(entries))
    written = [
        TextTier(name, _unwrapped(name, body), line)
        for (name, body), line in zip(labelled, layout.lines[entries].tolist(), strict=True)
    ]
    tiers: list[Tier] = list(written)
    places = [place for place, tier in enumerate(written) if tier.name.lower() == "wor"]
    if places:
        wor = WorTiers(
            joined_bodies([written[place].body.encode() for place in places]), transcript.lexicon
        )
        lines = [written[place].line for place in places]
        transcript.warnings.add("malformed_bullet", pick(lines, wor.tier_at.take(wor.malformed)))
        items = _wor_items(wor, transcript.lexicon)
        for place, tier in zip(places, map(_wor_tier, items, lines, strict=True), strict=True):
            tiers[place] = tier
    return tiers


def _unwrapped(name: str, body: str) -> str:
    return " ".join(body.split()) if name.lower() in ("mor", "gra") else body


def _wor_items(wor: WorTiers, lexicon: Lexicon) -> list[list[WorItem]]:
    kept = wor.kinds != int(Kind.BULLET)
    kept[wor.malformed] = True
    lexemes, kinds = wor.lexemes[kept], wor.kinds[kept]
    tokens = pick(*_distinct_tokens(lexicon, lexemes, np.zeros_like(lexemes)))
    # A bullet that opens the tier, or follows its precode or a tag marker, means nothing.
    starts_ms = np.where(np.isin(kinds, (Kind.PRECODE, Kind.TAG)), UNTIMED, wor.starts_ms[kept])
    items = [
        WorItem(token, None if start == UNTIMED else Bullet(start, end))
        for token, start, end in zip(
            tokens, starts_ms.tolist(), wor.ends_ms[kept].tolist(), strict=True
        )
    ]
    bounds = np.append(where(kinds == int(Kind.SPEAKER)), len(items))
    return [tier[1:] for tier in slices(items, bounds)]


def _wor_tier(items: list[WorItem], line: int) -> WorTier:
    precode = items.pop(0).token.written if items and items[0].token.kind is Kind.PRECODE else ""
    ended = items and items[-1].token.kind is Kind.TERMINATOR and not items[-1].bullet
    terminator = items.pop().token.written if ended else ""
    return WorTier(tuple(items), precode, terminator, line)
