"""`chatcompare fixtures run` and `chatcompare fixtures new`."""

import argparse
from pathlib import Path

from chatcompare.cli.arguments import Commands, positive_integer
from chatcompare.cli.paths import typed_path
from chatcompare.errors import InputError
from chatcompare.evaluate.fixtures.commands import COMMANDS

_DEFAULT_ROOTS = "$BATCHALIGN3_PRIVATE_FIXTURES_DIR, then ./test-fixtures"


def register(commands: Commands) -> None:
    fixtures = commands.add_parser("fixtures", help="turn reported bugs into permanent checks")
    actions = fixtures.add_subparsers(required=True, metavar="ACTION")
    _register_run(actions)
    _register_new(actions)


def _register_run(actions: Commands) -> None:
    parser = actions.add_parser(
        "run",
        help="judge transcripts by the fixtures' assertions",
        description="Judge each fixture's actual.cha, or else the transcripts of --producer or "
        "--outputs. Exits 1 if a fixture fails, and 2 if one is invalid.",
    )
    parser.add_argument(
        "roots", nargs="*", metavar="ROOT", help=f"folders of fixtures (default: {_DEFAULT_ROOTS})"
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--producer",
        metavar="TEMPLATE",
        help="run this for each fixture, as in 'my-tool {command} {input} {output_dir}'",
    )
    source.add_argument("--outputs", metavar="DIR", help="judge DIR/COMMAND/NAME.cha")
    parser.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="for each producer run (default: 600)"
    )
    parser.add_argument(
        "--only", action="append", metavar="NAME", help="run this fixture only; can be repeated"
    )
    parser.add_argument("--json", type=_report_file, metavar="FILE", help="write a JSON report")
    parser.add_argument("--junit", type=_report_file, metavar="FILE", help="write a JUnit report")
    parser.set_defaults(run=_run)


def _register_new(actions: Commands) -> None:
    parser = actions.add_parser("new", help="stage a fixture from a part of a transcript")
    parser.add_argument("command", choices=COMMANDS, help="the command that showed the bug")
    parser.add_argument("--from", dest="transcript", type=_path, required=True, metavar="FILE.cha")
    parser.add_argument(
        "--utterances",
        type=_utterance_range,
        required=True,
        metavar="FIRST-LAST",
        help="the utterances to keep, counted from 1",
    )
    parser.add_argument("--audio", type=_path, metavar="FILE", help="the recording; needs ffmpeg")
    parser.add_argument(
        "--root", type=_path, metavar="DIR", help=f"where to stage it (default: {_DEFAULT_ROOTS})"
    )
    parser.set_defaults(run=_new)


def _utterance_range(text: str) -> tuple[int, int]:
    start, dash, end = text.partition("-")
    first, last = positive_integer(start), positive_integer(end if dash else start)
    if first > last:
        raise argparse.ArgumentTypeError(f"{text!r} ends before it starts")
    return first, last


def _path(text: str) -> Path:
    return Path(typed_path(text))


def _report_file(text: str) -> Path:
    file = _path(text)
    if file.name == "source.json" or file.suffix.lower() == ".cha":
        raise argparse.ArgumentTypeError(f"{text!r} is named like an input; choose another name")
    return file


def _run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from chatcompare.files import replace_file
    from chatcompare.pipeline.fixtures.run import run_fixtures
    from chatcompare.pipeline.fixtures.settings import FixtureSettings
    from chatcompare.validation import validate

    if arguments.json and arguments.json == arguments.junit:
        raise InputError("--json and --junit name the same file")
    given = {key: getattr(arguments, key) for key in FixtureSettings.model_fields}
    given = {key: value for key, value in given.items() if value is not None}
    run = run_fixtures(
        validate(FixtureSettings, given, "fixtures run"),
        lambda fixtures: tqdm(fixtures, unit="fixture", delay=1, leave=False, disable=None),
    )
    try:
        for file, report in ((arguments.json, run.json), (arguments.junit, run.junit)):
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
                replace_file(file, report)
    finally:
        print(run.text, end="")
    return run.exit_code


def _new(arguments: argparse.Namespace) -> int:
    from chatcompare.files import printable
    from chatcompare.pipeline.fixtures.staging import stage_fixture

    first, last = arguments.utterances
    staged = stage_fixture(
        arguments.command, arguments.transcript, first, last, arguments.audio, arguments.root
    )
    print(f"staged {printable(staged.folder)} (git-ignored)", *staged.notes, sep="\n")
    print("next: describe the bug and add assertions in its source.json")
    return 0
