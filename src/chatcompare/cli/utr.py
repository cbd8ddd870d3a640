"""`chatcompare eval utr-alignment`."""

import argparse
import sys
from contextlib import suppress

from chatcompare.cli.arguments import Commands
from chatcompare.errors import InputError


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "utr-alignment",
        help="replay the word matching behind utterance timing recovery",
        description="Match a transcript's words to timed ASR words, and write a JSON report with"
        " the time proposed for each utterance.",
    )
    parser.add_argument("--chat", required=True, metavar="FILE", help="the CHAT transcript")
    parser.add_argument("--tokens", required=True, metavar="FILE", help="the ASR tokens, as JSON")
    parser.add_argument(
        "--output", required=True, metavar="FILE", help="the report; it must not exist yet"
    )
    parser.add_argument(
        "--fuzzy-threshold",
        type=_threshold,
        metavar="0..1",
        help="also match words at least this alike by Jaro-Winkler (default: exact matching)",
    )
    parser.add_argument(
        "--participation",
        choices=["all-utterances", "exclude-marked-overlap"],
        default="all-utterances",
        help="which utterances take part (default: %(default)s)",
    )
    parser.set_defaults(run=run)


def _threshold(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (threshold := float(text)) <= 1:
            return threshold
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1, such as 0.85")


def run(arguments: argparse.Namespace) -> int:
    from chatcompare.evaluate.artifacts import read_artifact
    from chatcompare.evaluate.utr import replay_alignment
    from chatcompare.files import create_file, printable

    chat, tokens = read_artifact(arguments.chat), read_artifact(arguments.tokens)
    replay = replay_alignment(
        chat,
        tokens,
        fuzzy_threshold=arguments.fuzzy_threshold,
        participation=arguments.participation,
    )
    output = printable(arguments.output)
    try:
        create_file(arguments.output, replay.report)
    except FileExistsError:
        raise InputError(f"{output}: already exists; give --output a new file name") from None
    except FileNotFoundError, NotADirectoryError, IsADirectoryError:
        raise InputError(f"{output}: --output should name a file in a folder that exists") from None
    for warning in replay.warnings:
        print(f"warning: {warning.describe(chat.path)}", file=sys.stderr)
    return 0
