"""Writes a ranking as CSV, JSON, Markdown and a page."""

import os
from collections.abc import Sequence
from tempfile import TemporaryDirectory

from chatcompare.files import TEMPORARY_PREFIX, rename, write_bytes
from chatcompare.report import markdown
from chatcompare.report.comparison_folder import ComparisonFolder
from chatcompare.report.page.ranking import render_ranking
from chatcompare.report.ranking_tables import Ranking, RankingText, ranking_rows, ranking_text
from chatcompare.runs.identity import pretty_json
from chatcompare.runs.run_folder import keep_copy
from chatcompare.runs.written import WrittenFiles
from chatcompare.table_files import write_csv


def write_ranking(folder: str, runs: Sequence[ComparisonFolder], result: Ranking) -> list[str]:
    """Gives a note for each file that the user had edited, and that went to `kept/`."""
    os.makedirs(folder, exist_ok=True)
    written, notes = WrittenFiles(folder), []
    with TemporaryDirectory(prefix=TEMPORARY_PREFIX, dir=folder) as drafts:
        draft_ranking(drafts, runs, result)
        for name in (names := sorted(os.listdir(drafts))):
            if written.would_lose(name, draft := os.path.join(drafts, name)):
                notes.append(keep_copy(folder, name, folder, "edited"))
            rename(draft, os.path.join(folder, name))
    written.record(names)
    return notes


def draft_ranking(folder: str, runs: Sequence[ComparisonFolder], result: Ranking) -> None:
    """Into an empty folder."""
    text = ranking_text(runs, result)
    write_csv(os.path.join(folder, "ranking.csv"), *ranking_rows(runs, result))
    write_bytes(os.path.join(folder, "ranking.json"), pretty_json(result))
    write_bytes(os.path.join(folder, "ranking.md"), _as_markdown(text).encode())
    write_bytes(os.path.join(folder, "ranking.html"), render_ranking(text))


def _as_markdown(text: RankingText) -> str:
    blocks = [f"# {markdown.text(text.title)}"]
    for title, rows in text.tables:
        headings = list(map(markdown.text, rows[0]))
        blocks += [f"## {markdown.text(title)}", markdown.table(headings, rows[1:])]
    return "\n\n".join([*blocks, *map(markdown.text, text.notes)]) + "\n"
