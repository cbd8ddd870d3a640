"""Writes a ranking as CSV, JSON, Markdown and a page."""

import os
from collections.abc import Sequence

from chatcompare.files import replace_file, replacing
from chatcompare.report import markdown
from chatcompare.report.comparison_folder import ComparisonFolder
from chatcompare.report.page.ranking import render_ranking
from chatcompare.report.ranking_tables import Ranking, RankingText, ranking_rows, ranking_text
from chatcompare.runs.identity import pretty_json
from chatcompare.table_files import write_csv


def write_ranking(folder: str, runs: Sequence[ComparisonFolder], result: Ranking) -> None:
    text = ranking_text(runs, result)
    os.makedirs(folder, exist_ok=True)
    with replacing(os.path.join(folder, "ranking.csv")) as temporary:
        write_csv(temporary, *ranking_rows(runs, result))
    replace_file(os.path.join(folder, "ranking.json"), pretty_json(result))
    replace_file(os.path.join(folder, "ranking.md"), _as_markdown(text).encode())
    replace_file(os.path.join(folder, "ranking.html"), render_ranking(text))


def _as_markdown(text: RankingText) -> str:
    blocks = [f"# {markdown.text(text.title)}"]
    for title, rows in text.tables:
        headings = list(map(markdown.text, rows[0]))
        blocks += [f"## {markdown.text(title)}", markdown.table(headings, rows[1:])]
    return "\n\n".join([*blocks, *map(markdown.text, text.notes)]) + "\n"
