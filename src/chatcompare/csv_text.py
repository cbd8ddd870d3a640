"""CSV in which an undefined value is an empty cell and text is never run as a formula."""

import re
from collections.abc import Iterable

Cell = str | int | float | bool | None

# A leading `'` that could be taken for the guard is guarded too, so guarding can be undone.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def text_cell(text: str) -> str:
    if text.isalnum():
        return text
    if FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def cell(value: Cell) -> str:
    if isinstance(value, str):
        return text_cell(value)
    if value is None:
        return ""
    return ("true" if value else "false") if isinstance(value, bool) else str(value)


def cells(values: Iterable[Cell]) -> str:
    return ",".join(map(cell, values))


def table(columns: Iterable[str], rows: Iterable[Iterable[Cell]] = ()) -> bytes:
    return "".join([f"{cells(row)}\n" for row in (columns, *rows)]).encode()
