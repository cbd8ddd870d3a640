"""`chatcompare compare-runs`: manifests and the three comparisons."""

import argparse
import sys
from typing import TYPE_CHECKING

from chatcompare.cli.arguments import Commands
from chatcompare.cli.running import add_job_flags, run_job
from chatcompare.errors import InputError
from chatcompare.files import print_path
from chatcompare.runs.provenance import IDENTITY_KEYS

if TYPE_CHECKING:
    from chatcompare.pipeline.model import Job

_MODES = {
    "transcribe": "compare the words",
    "morphotag": "compare %%mor and %%gra",
    "align": "compare the word times of %%wor",
}
_FOLDER_FLAGS = (
    "left",
    "right",
    "match",
    "ignore",
    "speaker_map",
    "hold_out",
    "exclude",
    "words",
    "unit",
    "normalize",
)
_PLACE = "command line"


def register(commands: Commands) -> None:
    parser = commands.add_parser("compare-runs", help="compare two runs, or write a run's manifest")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    for mode, purpose in _MODES.items():
        _add_comparison(actions.add_parser(mode, help=purpose), mode)
    manifest = actions.add_parser("manifest", help="record what a run is and the hash of each file")
    kinds = manifest.add_subparsers(required=True, metavar="KIND")
    for kind in IDENTITY_KEYS:
        _add_manifest(kinds.add_parser(kind, help=f"for a run that a {kind} made"), kind)


def _add_comparison(parser: argparse.ArgumentParser, mode: str) -> None:
    parser.add_argument("--plan", metavar="FILE", help="a TOML plan")
    parser.add_argument("--output", metavar="DIR", help="where results go; overrides a plan's")
    add_job_flags(parser)
    folders = parser.add_argument_group("two folders, without a plan")
    folders.add_argument("--left", metavar="DIR")
    folders.add_argument("--right", metavar="DIR")
    folders.add_argument(
        "--match", choices=("path", "name", "pid"), help="how files pair (default: path)"
    )
    repeated = {
        "--ignore": ("GLOB", "leave these files out"),
        "--speaker-map": ("LEFT=RIGHT", "pair these speakers instead of inferring"),
        "--hold-out": ("FILE=REASON", "keep this left file's pair out of the pooled figures"),
    }
    if mode == "transcribe":
        repeated["--exclude"] = ("WORD", "do not score this word")
        repeated["--normalize"] = ("RULE", "fillers, contractions, colloquial or compounds")
        folders.add_argument(
            "--words", choices=("mor", "spoken"), help="spoken keeps retraces and fillers"
        )
        folders.add_argument("--unit", choices=("auto", "word", "character"))
    for flag, (metavar, purpose) in repeated.items():
        folders.add_argument(flag, action="append", metavar=metavar, help=f"{purpose} (repeatable)")
    parser.set_defaults(run=_compare, mode=mode, **dict.fromkeys(_FOLDER_FLAGS))


def _compare(arguments: argparse.Namespace) -> int:
    outcome = run_job(_job(arguments), arguments)
    if outcome is None:
        return 0
    print(outcome.describe(), file=sys.stderr)
    print_path(outcome.folder)
    return outcome.exit_code


def _job(arguments: argparse.Namespace) -> "Job":
    from chatcompare.pipeline.comparison.assembly import job_from_folders

    if arguments.plan is not None:
        from chatcompare.pipeline.comparison.loading import job_from_plan_file

        for name in _FOLDER_FLAGS:
            if getattr(arguments, name) is not None:
                raise InputError(
                    f"--{name.replace('_', '-')} does not go with --plan; set it in the plan"
                )
        return job_from_plan_file(arguments.plan, [arguments.mode], arguments.output)
    if None in (arguments.left, arguments.right, arguments.output):
        raise InputError("give --plan FILE, or all of --left DIR --right DIR --output DIR")
    transcription = {key: getattr(arguments, key) for key in ("words", "unit", "normalize")}
    held_out = _assignments("--hold-out", arguments.hold_out)
    return job_from_folders(
        arguments.left,
        arguments.right,
        arguments.output,
        [arguments.mode],
        _PLACE,
        match=arguments.match,
        ignore=arguments.ignore,
        speaker_map=_assignments("--speaker-map", arguments.speaker_map) or None,
        held_out=[{"left": name, "reason": reason} for name, reason in held_out.items()] or None,
        exclusion_tokens=arguments.exclude,
        transcription={key: value for key, value in transcription.items() if value} or None,
    )


def _add_manifest(parser: argparse.ArgumentParser, kind: str) -> None:
    parser.add_argument("--artifacts", required=True, metavar="DIR", help="the run's folder")
    parser.add_argument("--output", required=True, metavar="FILE", help="never overwritten")
    parser.add_argument("--run-id", required=True, metavar="ID", help="names the run")
    parser.add_argument(
        "--source-id", required=True, metavar="ID", help="names what it was made from"
    )
    for key in IDENTITY_KEYS[kind]:
        parser.add_argument(f"--{key}", required=True, metavar="NAME")
    parser.add_argument(
        "--argument", action="append", metavar="KEY=VALUE", help="an option of the run (repeatable)"
    )
    parser.set_defaults(run=_write_manifest, kind=kind)


def _write_manifest(arguments: argparse.Namespace) -> int:
    from chatcompare.runs.manifest import author_manifest
    from chatcompare.runs.manifest_schema import RunDescription
    from chatcompare.validation import validate

    identity_keys = ("kind", *IDENTITY_KEYS[arguments.kind])
    table = {
        "run_id": arguments.run_id,
        "source_id": arguments.source_id,
        "identity": {key: getattr(arguments, key) for key in identity_keys},
        "arguments": _assignments("--argument", arguments.argument),
    }
    provenance = validate(RunDescription, table, _PLACE).provenance()
    author_manifest(arguments.artifacts, arguments.output, provenance)
    print_path(arguments.output)
    return 0


def _assignments(flag: str, given: list[str] | None) -> dict[str, str]:
    table: dict[str, str] = {}
    for assignment in given or ():
        key, sign, value = assignment.partition("=")
        if not sign or key in table:
            problem = f"repeats {key!r}" if sign else "has no '='"
            raise InputError(f"{flag} {assignment!r} {problem}")
        table[key] = value
    return table
