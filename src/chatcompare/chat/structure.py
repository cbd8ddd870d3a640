"""Builds a `Document` from the reader's flat arrays."""

from itertools import pairwise

import numpy as np

from chatcompare.arrays import slices, where
from chatcompare.chat.bullets import Bullet, parse_bullet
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
from chatcompare.chat.lexemes import MOR, WOR_WORD, WORD_KINDS, Kind, Lexeme
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.timing import UNTIMED, WorTiers
from chatcompare.chat.transcript import Transcript, naming
from chatcompare.files import AnyPath, read_input


def read_document(path: AnyPath) -> Document:
    with naming(path):
        return parse_document(read_input(path))


def parse_document(data: bytes) -> Document:
    # A lexicon of its own, since bullets are lexed here and would swamp a shared one.
    transcript = Transcript(data, Lexicon(), bullets=True)
    layout = transcript.layout
    dependent = where(layout.kinds == DEPENDENT)
    entries: dict[int, Entry] = {}
    tiers_of: dict[int, list[Tier]] = {}
    owners = layout.owners(dependent).tolist()
    for entry, owner, tier in zip(dependent.tolist(), owners, _tiers(transcript), strict=True):
        if owner < 0:
            entries[entry] = tier
        else:
            tiers_of.setdefault(owner, []).append(tier)
    headers = where(layout.kinds == HEADER)
    for entry, text in zip(headers.tolist(), layout.texts(headers), strict=True):
        entries[entry] = Header(*split_entry(text), int(layout.lines[entry]))
    tokens = list(
        map(
            _token,
            transcript.lexemes_at(np.arange(len(transcript.roles))),
            transcript.roles.tolist(),
        )
    )
    for index, entry in enumerate(layout.utterance_entries.tolist()):
        entries[entry] = _utterance(transcript, tokens, index, tuple(tiers_of.get(index, ())))
    return Document(tuple(entries[key] for key in sorted(entries)), transcript.warnings.counted())


def _token(lexeme: Lexeme, roles: int = 0) -> Token:
    written = lexeme.written
    if lexeme.kind is Kind.BULLET:
        written = str(parse_bullet(written.encode()) or written)
    in_mor, in_wor = bool(roles & MOR), bool(roles & WOR_WORD)
    return Token(lexeme.kind, written, lexeme.text, in_mor, in_wor, lexeme.joined)


def _utterance(
    transcript: Transcript, tokens: list[Token], index: int, tiers: tuple[Tier, ...]
) -> Utterance:
    span = transcript.span(index)
    first: int = span.start + 1
    end: int = span.stop

    def take_first(kind: Kind) -> str:
        nonlocal first
        if first < end and tokens[first].kind is kind:
            first += 1
            return tokens[first - 1].written
        return ""

    def take_last(kind: Kind) -> str:
        nonlocal end
        if first < end and tokens[end - 1].kind is kind:
            end -= 1
            return tokens[end].written
        return ""

    if bullet := transcript.bullet(index):
        take_last(Kind.BULLET)
    postcodes = tuple(iter(lambda: take_last(Kind.POSTCODE), ""))[::-1]
    terminator = take_last(Kind.TERMINATOR)
    linkers = tuple(iter(lambda: take_first(Kind.LINKER), ""))
    precode = take_first(Kind.PRECODE)

    bounds = [end]
    while bounds[-1] > first:
        last = bounds[-1] - 1
        while tokens[last].kind is Kind.TARGET:
            last -= 1
        bounds.append(transcript.scopes.item_start.get(last, last))
    items = tuple(Item(tuple(tokens[start:stop])) for start, stop in pairwise(reversed(bounds)))
    speaker, line = tokens[span.start].text, int(transcript.lines[index])
    return Utterance(speaker, items, terminator, linkers, precode, postcodes, bullet, tiers, line)


def _tiers(transcript: Transcript) -> list[Tier]:
    layout = transcript.layout
    entries = where(layout.kinds == DEPENDENT)
    parts = zip(
        map(split_entry, layout.texts(entries)), layout.lines[entries].tolist(), strict=True
    )
    written = [TextTier(name, _unwrapped(name, body), line) for (name, body), line in parts]
    wor_bodies = [tier.body.encode() for tier in written if tier.name.lower() == "wor"]
    wor_items = iter(_wor_items(WorTiers(wor_bodies, transcript.lexicon), transcript.lexicon))
    return [
        _wor_tier(next(wor_items), tier.line) if tier.name.lower() == "wor" else tier
        for tier in written
    ]


def _unwrapped(name: str, body: str) -> str:
    return " ".join(body.split()) if name.lower() in ("mor", "gra") else body


def _wor_items(wor: WorTiers, lexicon: Lexicon) -> list[list[WorItem]]:
    kept = wor.kinds != int(Kind.BULLET)
    kept[wor.malformed] = True
    items = []
    rows = (each[kept].tolist() for each in (wor.lexemes, wor.starts_ms, wor.ends_ms))
    for number, start, end in zip(*rows, strict=True):
        token = _token(lexicon.lexemes[number])
        is_timed = start != UNTIMED and token.kind in WORD_KINDS
        items.append(WorItem(token, Bullet(start, end) if is_timed else None))
    bounds = np.append(where(wor.kinds[kept] == int(Kind.SPEAKER)), len(items))
    return [tier[1:] for tier in slices(items, bounds)]


def _wor_tier(items: list[WorItem], line: int) -> WorTier:
    precode = items.pop(0).token.written if items and items[0].token.kind is Kind.PRECODE else ""
    ended = items and items[-1].token.kind is Kind.TERMINATOR
    terminator = items.pop().token.written if ended else ""
    return WorTier(tuple(items), precode, terminator, line)
