"""Commands on finished results: `review`, `contrast`, `export` and `prune`."""

import argparse
import os
import sys
from typing import TYPE_CHECKING

from chatcompare.cli.arguments import Commands, whole_number
from chatcompare.errors import InputError
from chatcompare.files import print_path, printable, replace_file
from chatcompare.limits import MEGABYTE

if TYPE_CHECKING:
    from chatcompare.runs.prune import Pruning


def register(commands: Commands) -> None:
    review = commands.add_parser("review", help="write a page of one pair's differences")
    review.add_argument(
        "folder", metavar="RUN", help="a run folder, such as OUTPUT/latest/transcribe"
    )
    review.add_argument("pair", metavar="PAIR", help="a file of the pair, or the start of its id")
    review.add_argument("--output", metavar="FILE", help="default: review-ID.html, here")
    review.set_defaults(run=_review)

    contrast = commands.add_parser("contrast", help="rank comparisons that share a side")
    contrast.add_argument("runs", nargs="+", metavar="RUN", help="two or more run folders")
    contrast.add_argument(
        "--output", metavar="DIR", help="write CSV, JSON, Markdown and a page there"
    )
    contrast.add_argument("--json", action="store_true", help="print JSON instead of a table")
    contrast.set_defaults(run=_contrast)

    export = commands.add_parser("export", help="write a run folder's tables as Parquet")
    export.add_argument("folder", metavar="RUN")
    export.add_argument("--output", metavar="DIR", help="default: RUN/parquet")
    export.set_defaults(run=_export)

    prune = commands.add_parser("prune", help="remove old run folders and unused cache entries")
    prune.add_argument("output", metavar="OUTPUT")
    prune.add_argument(
        "--keep", type=whole_number, required=True, metavar="N", help="runs to keep, of each mode"
    )
    prune.add_argument("--dry-run", action="store_true", help="only say what would be removed")
    prune.set_defaults(run=_prune)


def _review(arguments: argparse.Namespace) -> int:
    from chatcompare.report.comparison_folder import ComparisonFolder
    from chatcompare.report.page.one_pair import is_review_page, render_pair

    run = ComparisonFolder(arguments.folder)
    pair = run.find_pair(arguments.pair)
    path = arguments.output or f"review-{pair['pair_id'][:12]}.html"
    if os.path.lexists(path) and not is_review_page(path):
        raise InputError(
            f"{printable(path)} exists and is not a page that review wrote; "
            "give another name with --output"
        )
    page = render_pair(run, pair)
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    replace_file(path, page)
    print_path(path)
    return 0


def _contrast(arguments: argparse.Namespace) -> int:
    from chatcompare.report.comparison_folder import ComparisonFolder
    from chatcompare.report.contrast import contrast
    from chatcompare.report.contrast_text import describe_contrast
    from chatcompare.report.ranking_files import write_ranking
    from chatcompare.runs.identity import pretty_json

    runs = list(map(ComparisonFolder, arguments.runs))
    result = contrast(runs)
    if arguments.output:
        for note in write_ranking(arguments.output, runs, result):
            print(note, file=sys.stderr)
    if arguments.json:
        sys.stdout.buffer.write(pretty_json(result))
    else:
        print(describe_contrast(runs, result))
    return 0


def _export(arguments: argparse.Namespace) -> int:
    from chatcompare.pipeline.run_tables import export_tables

    for path in export_tables(arguments.folder, arguments.output):
        print_path(path)
    return 0


def _prune(arguments: argparse.Namespace) -> int:
    from chatcompare.runs.prune import outputs_in, plan_pruning, pruning

    for output in outputs_in(arguments.output):
        if arguments.dry_run:
            _announce(plan_pruning(output, arguments.keep), "would remove", "would move")
        else:
            with pruning(output, arguments.keep) as plan:
                _announce(plan, "removing", "moving")
            for note in plan.notes:
                print(note)
    return 0


def _announce(plan: Pruning, remove: str, move: str) -> None:
    for run in plan.runs:
        print(f"{remove} {printable(run.folder)} ({run.kind})")
        if run.users:
            kept = printable(run.kept_folder)
            print(f"  {move} {len(run.users)} file(s) that were added or edited to {kept}")
    for path in plan.unknown:
        print(f"keeping {printable(path)}: the cache has no record of it")
    print(
        f"{remove} {len(plan.runs)} run folder(s) and {len(plan.records)} cache record(s), "
        f"{plan.bytes_freed() / MEGABYTE:.1f} MB",
        flush=True,
    )
