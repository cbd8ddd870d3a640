"""`chatcompare inspect`: what a comparison sees in a file."""

import argparse
import sys

from chatcompare.cli.arguments import Commands
from chatcompare.errors import InputError
from chatcompare.files import printable


def register(commands: Commands) -> None:
    parser = commands.add_parser("inspect", help="print each utterance's words, as JSON lines")
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.set_defaults(run=_inspect)


def _inspect(arguments: argparse.Namespace) -> int:
    import msgspec

    from chatcompare.chat.utterance_words import read_words

    exit_code = 0
    for path in arguments.files:
        file = printable(path)
        try:
            utterances, warnings = read_words(path)
        except InputError as error:
            print(f"error: {error}", file=sys.stderr)
            exit_code = error.exit_code
            continue
        rows = [{"file": file, **each._asdict()} for each in utterances]
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(rows))
        for warning in warnings:
            print(f"warning: {warning.describe(file)}", file=sys.stderr)
    return exit_code
