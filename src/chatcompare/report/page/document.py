"""The HTML around a page's data, and the part of it that shows without JavaScript."""

import os
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from html import escape
from typing import NamedTuple

from chatcompare.report.page.embedding import clipped, embedded

PLAIN_ROWS = 25

_NARROW_COLUMNS = 3
_LONGEST_NOTE = 1000
_MOST_NOTES = 40
_ASSETS = os.path.join(os.path.dirname(__file__), "assets")
_SHARED_SCRIPTS = ("dom.js", "format.js", "address.js", "list.js", "table.js", "charts.js")


class Card(NamedTuple):
    label: str
    value: str
    beside: str  # An interval or a verdict.
    meaning: str


class Summary(NamedTuple):
    title: str
    subtitle: str
    cards: Sequence[Card]
    notes: Sequence[str]
    plain_table: Sequence[Sequence[str]]  # With its headings. The scripts replace it.
    gates: Sequence[tuple[str, bool]] = ()  # Each as a sentence, and whether it passed.


def document(summary: Summary, scripts: tuple[str, ...], data: object) -> bytes:
    style, style_hash = _joined(("page.css",))
    script, script_hash = _joined(_SHARED_SCRIPTS + scripts)
    top = _joined(("page.html",))[0].format(
        style=style,
        style_hash=style_hash,
        script_hash=script_hash,
        title=_text(summary.title),
        subtitle=_text(summary.subtitle),
        cards="".join(map(_card, summary.cards)),
        gates="".join(_gate(*each) for each in summary.gates[:PLAIN_ROWS]),
        notes="".join(map(_note, summary.notes[-_MOST_NOTES:])),
        plain_table=table(summary.plain_table),
    )
    return b"".join(
        [
            f'{top}<script type="application/json" id="data">'.encode(),
            embedded(data),
            f"</script>\n<script>{script}</script>\n</body>\n</html>\n".encode(),
        ]
    )


def static_document(title: str, body: str) -> bytes:
    """`body` is HTML."""
    style, style_hash = _joined(("page.css",))
    template, _ = _joined(("static.html",))
    return template.format(
        style=style, style_hash=style_hash, title=_text(title), body=body
    ).encode()


@cache
def _joined(names: tuple[str, ...]) -> tuple[str, str]:
    """The assets' text, and the hash by which the page's security policy allows it.

    A name may also be a whole path, as that of a mode's view is.
    """
    text = ""
    for name in names:
        with open(os.path.join(_ASSETS, name), encoding="utf-8") as file:
            text += file.read()
    return text, b64encode(sha256(text.encode()).digest()).decode()


def _text(text: str) -> str:
    return escape(clipped(text))


def _card(card: Card) -> str:
    label, value, beside, meaning = map(_text, card)
    return (
        f'<div class="card"><dt>{label}</dt><dd class="value">{value}</dd>'
        f'<dd class="beside">{beside}</dd><dd class="meaning">{meaning}</dd></div>\n'
    )


def _note(text: str) -> str:
    return f"<li><bdi>{escape(clipped(text, _LONGEST_NOTE))}</bdi></li>\n"


def _gate(text: str, has_passed: bool) -> str:
    return f'<p class="gate {"passed" if has_passed else "notice"}">{_text(text)}</p>\n'


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row has the headings. The markup is that of table.js."""
    headings = list(map(_text, rows[0]))
    head = "".join(f'<th scope="col"><bdi>{each}</bdi></th>' for each in headings)

    def line(cells: Sequence[str]) -> str:
        labelled = zip(headings, map(_text, cells), strict=False)
        return "".join(f'<td data-label="{name}"><bdi>{text}</bdi></td>' for name, text in labelled)

    body = "".join(f"<tr>{line(row)}</tr>\n" for row in rows[1:])
    style = "stacks" if len(headings) > _NARROW_COLUMNS else ""
    return (
        f'<div class="scroll"><table class="{style}"><thead><tr>{head}</tr></thead>\n'
        f"<tbody>{body}</tbody></table></div>\n"
    )
