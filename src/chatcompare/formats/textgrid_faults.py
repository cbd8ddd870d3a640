"""Finds whether and where a TextGrid goes wrong, which praatio does not say."""

import re
from collections.abc import Generator
from typing import NamedTuple

from chatcompare.formats.recording import FormatError, SourceFile

# Each value has its own line. The long form puts a key before it, and headings such as `item [1]:`.
_VALUE = re.compile(
    r'^[ \t]*+(?:[^"=\n]*+=[ \t]*+)?+("(?:[^"]|"")*+"(?=[ \t]*+$)|(?!\w++ ?\[\d*+\])\S.*)',
    re.MULTILINE,
)
_FORMS = {
    "text in quotes": re.compile(r'"(?:[^"]|"")*+"'),
    "a plain number of seconds": re.compile(r"-?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?"),
    "a count": re.compile(r"\d{1,9}"),
    "<exists>": re.compile(r".*<exists>"),
}
_TEXT, _TIME, _COUNT, _EXISTS = _FORMS
_HEADER_VALUES, _TIER_VALUES = 6, 5  # Each ends in a count.


class _Wanted(NamedTuple):
    place: str
    form: str


def is_whole(text: str, tiers: list[list[tuple[str, ...]]]) -> bool:
    """Whether these entries are all that the file states. praatio skips what it cannot read."""
    values, at = _VALUE.findall(text), _HEADER_VALUES
    counts = [(at - 1, len(tiers))]
    for entries in tiers:
        at += _TIER_VALUES
        counts.append((at - 1, len(entries)))
        at += sum(map(len, entries))
    return at == len(values) and all(
        _FORMS[_COUNT].fullmatch(values[index].rstrip()) and int(values[index]) <= read
        for index, read in counts
    )


def first_fault(source: SourceFile, text: str) -> FormatError:
    """For a file that praatio refused, or read only in part."""
    grammar, values = _grammar(), _VALUE.finditer(text)
    wanted: _Wanted | None = next(grammar)
    while wanted:
        if (value := next(values, None)) is None:
            cause = f"{wanted.place} is missing: the file is cut short"
            return source.error(text.rstrip().count("\n") + 1, cause)
        if not _FORMS[wanted.form].fullmatch(written := value[1].rstrip()):
            cause = f"{wanted.place}: {written[:40]!r} is not {wanted.form}"
            return source.error(text.count("\n", 0, value.start(1)) + 1, cause)
        wanted = grammar.send(written)
    if value := next(values, None):
        line = text.count("\n", 0, value.start(1)) + 1
        return source.error(line, "this is past the last interval that the file's sizes allow")
    return source.error(None, "the TextGrid has an unusual layout; save it again in Praat")


def _grammar() -> Generator[_Wanted | None, str]:
    """Says what must come next and is sent what came, until it gives None."""
    for form in (_TEXT, _TEXT, _TIME, _TIME, _EXISTS):
        yield _Wanted("the header", form)
    tiers = int((yield _Wanted("the header", _COUNT)))
    for tier in range(1, tiers + 1):
        place = f"tier {tier} of {tiers}"
        has_intervals = (yield _Wanted(place, _TEXT)) == '"IntervalTier"'
        place = f"tier {(yield _Wanted(place, _TEXT))[1:-1][:40]!r}"
        yield _Wanted(place, _TIME)
        yield _Wanted(place, _TIME)
        size = int((yield _Wanted(place, _COUNT)))
        entry, times = ("interval", 2) if has_intervals else ("point", 1)
        for number in range(1, size + 1):
            for form in (*[_TIME] * times, _TEXT):
                yield _Wanted(f"{place}, {entry} {number} of {size}", form)
    yield None
