"""Rejoins tokens that mean something only together: `[door`, `slams]` and `50`, `%`.

Two single quotation marks, too, can be told from apostrophes only together.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import accumulate

import numpy as np

from chatcompare.formats.recording import Recording, Token
from chatcompare.formats.spelling import BRACKETS, MAX_EVENT_WORDS, is_event

_SIGN_AFTER_NUMBER = re.compile(r"\s*+(?:[%‰％]|€(?!\d))")
_ANY_SIGN = re.compile(f"[{re.escape(''.join(BRACKETS))}%‰％€'‘]")
_ELISIONS = "em|cause|cos|coz|cuz|till?|bout|round|tis|twas|kay|course|fore|scuse|[tsnkmrd]"
_OPENS_QUOTATION = re.compile(rf"(?i)([^\w'‘]*+)['‘](?!(?:{_ELISIONS})\b)(?=[^\W\d_])")
_CLOSES_QUOTATION = re.compile(r"['’](?=[^\w'’]*+$)")
_MAY_END_IN_APOSTROPHE = re.compile(r"(?:s|in)['’]")
_MAX_QUOTED_WORDS = 100


def may_join(token: Token) -> bool:
    if not isinstance(token, str):
        return False
    return _ANY_SIGN.search(token) is not None and bool(
        _SIGN_AFTER_NUMBER.match(token) or _unclosed(token) or _opens_quotation(token)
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
        if _opens_quotation(token):
            _drop_quotation_marks(tokens, position, min(stop, position + _MAX_QUOTED_WORDS))
        elif opener := _unclosed(token):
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


def _opens_quotation(token: str) -> bool:
    return bool(_OPENS_QUOTATION.match(token)) and not _CLOSES_QUOTATION.search(token)


def _drop_quotation_marks(tokens: list[Token], position: int, stop: int) -> None:
    """`dogs'` or `goin'` closes the quotation only if no other word does."""
    texts = {at: each for at in range(position, stop) if isinstance(each := tokens[at], str)}
    closing = []
    for at, text in texts.items():
        if at > position and _OPENS_QUOTATION.match(text):
            break
        closing += [at] * bool(_CLOSES_QUOTATION.search(text))
    if closing:
        last = min(closing, key=lambda at: bool(_MAY_END_IN_APOSTROPHE.search(texts[at])))
        tokens[position] = _OPENS_QUOTATION.sub(r"\1", texts[position], count=1)
        tokens[last] = _CLOSES_QUOTATION.sub("", texts[last])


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
