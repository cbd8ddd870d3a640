"""The command line. Each command imports what it needs only when it runs."""

import argparse
import gc
import sys
from collections.abc import Sequence
from typing import NoReturn

from chatcompare.cli import workflow
from chatcompare.cli.paths import expand_paths
from chatcompare.errors import run_reporting_failures
from chatcompare.process import tune_process
from chatcompare.version import BUILD


def build_parser() -> argparse.ArgumentParser:
    # These import faster once the process is tuned.
    from chatcompare.cli import (
        compare_runs,
        convert,
        fixtures,
        inspect,
        l2,
        run_folders,
        utr,
        utseg,
    )

    parser = argparse.ArgumentParser(
        prog="chatcompare", description="Compare and evaluate TalkBank CHAT transcripts."
    )
    parser.add_argument("--version", action="version", version=BUILD)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    compare_runs.register(commands)
    run_folders.register(commands)
    convert.register(commands)
    inspect.register(commands)
    evaluators = commands.add_parser("eval", help="evaluate tagger output or replay evidence")
    evaluations = evaluators.add_subparsers(required=True, metavar="EVALUATOR")
    l2.register(evaluations)
    utr.register(evaluations)
    utseg.register(evaluations)
    fixtures.register(commands)
    workflow.register(commands)
    expand_paths(parser)
    return parser


def entry_point() -> NoReturn:
    code = main()
    gc.freeze()  # Collecting every module's objects at exit would add a tenth to a small run.
    sys.exit(code)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and give its exit code."""
    tune_process()
    argv = sys.argv[1:] if argv is None else argv
    if argv[:1] == ["workflow"]:  # Everything after it, --help included, is Snakemake's.
        return run_reporting_failures(lambda: workflow.run(argv[1:]))
    arguments = build_parser().parse_args(argv)
    return run_reporting_failures(lambda: arguments.run(arguments))
