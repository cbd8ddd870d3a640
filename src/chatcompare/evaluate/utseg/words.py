"""Words as batchalign3 counts them.

Its parser takes `xx`, `yy` and lone signs such as `-`, `#1` or `♪` for ordinary words, where our
reader does not. Speech recognisers do write them, and the evidence then lists them.
"""

from chatcompare.chat.document import Item, Token, Utterance
from chatcompare.chat.lexemes import CODE_KINDS, MOR_IF_ITEM, MOR_UNTRANSCRIBED, Kind

UNTRANSCRIBED = frozenset({"xxx", "yyy", "www"})


def content_items(utterance: Utterance) -> list[Item]:
    """The utterance's items, with the codes after a lone sign made part of it."""
    items: list[Item] = []
    for item in utterance.items:
        if item.kind in CODE_KINDS and items and is_lone_sign(items[-1].tokens[0]):
            items[-1] = Item(items[-1].tokens + item.tokens)
        else:
            items.append(item)
    return items


def request_words(item: Item) -> list[str]:
    """What the item gives the boundary model: the words that %mor would align with."""
    if item.is_retraced:
        return []
    return [
        token.text
        for token in item.tokens
        if token.in_mor
        or (token.roles & MOR_UNTRANSCRIBED and token.text.lower() not in UNTRANSCRIBED)
        or (token.roles & MOR_IF_ITEM and token.kind is Kind.STRAY)
        or _is_hash_sign(token)
    ]


def is_slot(token: Token) -> bool:
    """Whether a token of a main tier has a word on %wor."""
    if token.kind is Kind.UNTRANSCRIBED:
        return token.text.lower() not in UNTRANSCRIBED
    return token.in_wor or is_lone_sign(token)


def is_lone_sign(token: Token) -> bool:
    return token.kind is Kind.STRAY or _is_hash_sign(token)


def _is_hash_sign(token: Token) -> bool:
    """`#` and `#1` are pauses only in older CHAT."""
    return token.kind is Kind.PAUSE and token.written.startswith("#")
