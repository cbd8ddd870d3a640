"""Builds the transcript from drafted utterances."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from chatcompare.chat.bullets import Bullet
from chatcompare.chat.document import Document, Header, Item, Token, Utterance, WorItem, WorTier
from chatcompare.chat.lexemes import WOR_WORD, Kind
from chatcompare.chat.lexer import TERMINATORS, lex
from chatcompare.evaluate.utseg.asr.preparation import ascii_lower
from chatcompare.evaluate.utseg.asr.timed import Word
from chatcompare.evaluate.utseg.asr.utterances import Draft
from chatcompare.evaluate.utseg.words import is_slot

_OPEN, _CLOSE = Token(Kind.OPEN, "<"), Token(Kind.CLOSE, ">", joined=True)
_REPETITION = Token(Kind.RETRACE, "[/]")


def assemble(
    drafts: list[Draft], language: str, media: str | None, wor: bool
) -> tuple[Document, dict[int, str]]:
    """The document, and for some of its utterances why batchalign3's might be otherwise.

    The doubt about a draft that came to nothing passes to the utterance in its place.
    """
    utterances: list[Utterance] = []
    doubts: dict[int, str] = {}
    for draft in drafts:
        if doubt := _doubt(draft):
            doubts[len(utterances)] = doubt
        if content := [word for word in draft.words if word.text not in TERMINATORS]:
            utterances.append(_utterance(draft, content, wor))
    codes = list(map(_code, sorted({draft.speaker for draft in drafts if draft.words})))
    headers = [
        Header("UTF8"),
        Header("Begin"),
        Header("Languages", language),
        Header("Participants", ", ".join(f"{code} Participant" for code in codes)),
        *(Header("ID", f"{language}|corpus_name|{code}|||||Participant|||") for code in codes),
    ]
    if media is not None:
        headers.append(Header("Media", f"{media}, audio"))
    return Document((*headers, *utterances, Header("End"))), doubts


def _code(speaker: int) -> str:
    return f"PAR{speaker}"


def _times(draft: Draft) -> list[Bullet]:
    return [word.bullet for word in draft.words if word.bullet]


def _doubt(draft: Draft) -> str:
    if draft.unconfirmed_word:
        return f"the word {draft.unconfirmed_word!r}"
    if times := _times(draft):
        starts, ends = zip(*times, strict=True)
        if (starts[0], ends[-1]) != (min(starts), max(ends)):
            return "word times that are out of order"
    return ""


def _utterance(draft: Draft, content: list[Word], wor: bool) -> Utterance:
    last = draft.words[-1].text
    terminator = last if last in TERMINATORS else "."
    times = _times(draft)
    bullet = Bullet(times[0].start_ms, times[-1].end_ms) if times else None
    tiers = (WorTier(tuple(_wor_items(content)), "", terminator),) if wor and bullet else ()
    items = tuple(_items(content))
    return Utterance(_code(draft.speaker), items, terminator, bullet=bullet, tiers=tiers)


@lru_cache(maxsize=1 << 14)
def _token(text: str, *, joined: bool = False) -> Token:
    lexeme = lex(text)[0]
    return Token(
        lexeme.kind, text, lexeme.text, in_wor=bool(lexeme.roles & WOR_WORD), joined=joined
    )


def _items(content: list[Word]) -> Iterator[Item]:
    for is_retraced, run in groupby(content, lambda word: word.is_retraced):
        tokens = [_token(word.text) for word in run]
        if not is_retraced:
            yield from (Item((token,)) for token in tokens)
        elif len({ascii_lower(token.text) for token in tokens}) == 1:
            yield from (Item((token, _REPETITION)) for token in tokens)
        else:
            first = _token(tokens[0].written, joined=True)
            yield Item((_OPEN, first, *tokens[1:], _CLOSE, _REPETITION))


def _wor_items(content: list[Word]) -> Iterator[WorItem]:
    for word in content:
        token = _token(word.text)
        if token.kind is Kind.TAG:
            yield WorItem(token)
        elif is_slot(token):
            yield WorItem(Token(token.kind, token.text), word.bullet)
