"""`chatcompare convert`: other formats to CHAT, without a comparison."""

import argparse
import sys

from chatcompare.cli.arguments import Commands, positive_integer
from chatcompare.errors import BAD_INPUT
from chatcompare.files import print_path
from chatcompare.formats.registry import CHAT, FORMATS


def register(commands: Commands) -> None:
    parser = commands.add_parser("convert", help="write transcripts in other formats as CHAT")
    parser.add_argument("source", metavar="SOURCE", help="a file or a folder")
    parser.add_argument("--output", required=True, metavar="DIR", help="where the .cha files go")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=[name for name in FORMATS if name != CHAT.name],
        help="default: the first of these that SOURCE has",
    )
    parser.add_argument(
        "--tier",
        "--tiers",
        dest="tiers",
        action="append",
        default=[],
        metavar="NAME",
        help="a TextGrid or ELAN tier to read; may be repeated",
    )
    parser.add_argument("--language", metavar="CODE", help="default: what each file says")
    parser.add_argument(
        "--jobs", type=positive_integer, metavar="N", help="processes (default: all usable cores)"
    )
    parser.set_defaults(run=_convert)


def _convert(arguments: argparse.Namespace) -> int:
    from chatcompare.pipeline.conversion.export import export

    done = export(
        arguments.source,
        arguments.output,
        arguments.format,
        arguments.tiers,
        arguments.language,
        arguments.jobs,
    )
    for label, messages in (("warning", done.warnings), ("error", done.errors)):
        for message in messages:
            print(f"{label}: {message}", file=sys.stderr)
    failed = f"; files that could not be read: {len(done.errors)}" if done.errors else ""
    print(
        f"transcripts written from {done.format.title}: {len(done.files)}{failed}", file=sys.stderr
    )
    if done.files:
        print_path(done.folder)
    return BAD_INPUT if done.errors else 0
