"""The page of a ranking. It has no script."""

from html import escape

from chatcompare.report.page.document import static_document, table
from chatcompare.report.ranking_tables import RankingText


def render_ranking(text: RankingText) -> bytes:
    sections = (f"<h2><bdi>{escape(title)}</bdi></h2>{table(rows)}" for title, rows in text.tables)
    notes = (f'<p class="muted"><bdi>{escape(note)}</bdi></p>\n' for note in text.notes)
    return static_document(text.title, "".join([*sections, *notes]))
