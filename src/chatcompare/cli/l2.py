"""`chatcompare eval l2-morphotag`."""

import argparse
import sys

from chatcompare.cli.arguments import Commands
from chatcompare.cli.running import add_job_flags, run_job


def register(commands: Commands) -> None:
    parser = commands.add_parser("l2-morphotag", help="evaluate the tagging of @s words")
    parser.add_argument(
        "--morphotag-output", required=True, metavar="DIR", help="the tagged transcripts"
    )
    parser.add_argument("--output", required=True, metavar="DIR", help="where the reports go")
    parser.add_argument(
        "--eval-set", metavar="FILE", help="JSON lines that give each file its pair key"
    )
    parser.add_argument(
        "--function-words", metavar="FILE", help="TOML lists to add to the built-in ones"
    )
    parser.add_argument("--strict", action="store_true", help="exit 1 if a gate fails")
    add_job_flags(parser)
    parser.set_defaults(run=_evaluate)


def _evaluate(arguments: argparse.Namespace) -> int:
    from chatcompare.pipeline.l2.loading import L2Settings
    from chatcompare.pipeline.l2.report_folder import copy_reports, report_folder_job
    from chatcompare.validation import validate

    given = {
        key: getattr(arguments, key) for key in ("output", "eval_set", "function_words", "strict")
    }
    settings = validate(L2Settings, {"input": arguments.morphotag_output, **given}, "command line")
    outcome = run_job(report_folder_job(settings, "--morphotag-output"), arguments)
    if outcome is None:
        return 0
    outcome = copy_reports(outcome, settings.output)
    print(outcome.describe(headline=False), file=sys.stderr)
    print(*outcome.findings.headline, sep="\n")
    return outcome.exit_code
