"""Rejoins tokens that mean something only together: `[door`, `slams]` and `50`, `%`."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import accumulate

import numpy as np

from chatcompare.formats.recording import Recording, Token
from chatcompare.formats.spelling import BRACKETS, MAX_EVENT_WORDS, is_event

_PERCENT_SIGNS = ("%", "‰", "％")
_ANY_SIGN = re.compile(f"[{re.escape(''.join((*BRACKETS, *_PERCENT_SIGNS)))}]")


def may_join(token: Token) -> bool:
    if not isinstance(token, str):
        return False
    return _ANY_SIGN.search(token) is not None and (
        token.lstrip().startswith(_PERCENT_SIGNS) or bool(_unclosed(token))
    )


def with_phrases_joined(recording: Recording, positions: Collection[int]) -> Recording:
    """`positions` are those of the tokens that `may_join`. A joined token leaves an empty one."""
    tokens = list(recording.tokens)
    times = None if recording.times is None else recording.times.copy()
    bounds = np.array([0, *accumulate(segment.size for segment in recording.segments)])
    for position in positions:
        token = tokens[position]
        if not (isinstance(token, str) and token):
            continue
        following = bounds.searchsorted(position, "right")
        first, stop = bounds[following - 1 : following + 1].tolist()
        if opener := _unclosed(token):
            _join_event(tokens, position, min(stop, position + MAX_EVENT_WORDS), opener)
        elif (
            position > first
            and isinstance(last := tokens[position - 1], str)
            and last[-1:].isdigit()
        ):
            tokens[position - 1 : position + 1] = [last + token.lstrip(), ""]
            if times is not None:
                times[position - 1, 1] = times[position, 1]
    return replace(recording, tokens=tokens, times=times)


def _unclosed(token: str) -> str:
    """The bracket that a token opens and leaves open, if any."""
    for opener in filter(token.__contains__, BRACKETS):
        before, _, after = token.rpartition(opener)
        if BRACKETS[opener] not in after and opener not in before and not before[-1:].isalnum():
            return opener
    return ""


def _join_event(tokens: list[Token], position: int, stop: int, opener: str) -> None:
    closer = BRACKETS[opener]
    texts = []
    for token in tokens[position:stop]:
        if not isinstance(token, str):
            return
        texts.append(token)
        if len(texts) > 1 and closer in token:
            joined = " ".join(texts)
            start = joined.index(opener)
            if is_event(joined[start : joined.index(closer, start + 1) + 1]):
                tokens[position : position + len(texts)] = [joined, *[""] * (len(texts) - 1)]
            return
