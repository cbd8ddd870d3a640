"""`chatcompare compare-runs`: manifests and comparisons."""

import argparse
import sys

from chatcompare.cli.arguments import Commands, assignments
from chatcompare.cli.option_flags import add_flag, flag_of, given_keys
from chatcompare.cli.running import add_job_flags, run_job
from chatcompare.compare.mode import Mode
from chatcompare.compare.modes import MODES
from chatcompare.errors import InputError
from chatcompare.files import print_path
from chatcompare.pipeline.comparison.gate_keys import Bounds
from chatcompare.pipeline.comparison.loading import job_from_folders, job_from_plan_file
from chatcompare.pipeline.comparison.option_keys import OptionKey, option_keys
from chatcompare.pipeline.comparison.plan_schema import flagged_keys
from chatcompare.pipeline.model import Job
from chatcompare.runs.manifest import author_manifest
from chatcompare.runs.manifest_schema import RunDescription
from chatcompare.runs.provenance import IDENTITY_KEYS
from chatcompare.validation import validate

_PLACE = "command line"


def register(commands: Commands) -> None:
    parser = commands.add_parser("compare-runs", help="compare two runs, or write a run's manifest")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    for mode in MODES.values():
        _add_comparison(actions.add_parser(mode.name, help=mode.purpose.replace("%", "%%")), mode)
    manifest = actions.add_parser("manifest", help="record what a run is and the hash of each file")
    kinds = manifest.add_subparsers(required=True, metavar="KIND")
    for kind in IDENTITY_KEYS:
        _add_manifest(kinds.add_parser(kind, help=f"for a run that a {kind} made"), kind)


def _add_comparison(parser: argparse.ArgumentParser, mode: Mode) -> None:
    parser.add_argument("--plan", metavar="FILE", help="a TOML plan")
    parser.add_argument("--output", metavar="DIR", help="where results go; overrides a plan's")
    add_job_flags(parser)
    folders = parser.add_argument_group("two folders or files, without a plan")
    folders.add_argument("--left", metavar="PATH")
    folders.add_argument("--right", metavar="PATH")
    folders.add_argument(
        "--hold-out",
        action="append",
        metavar="FILE=REASON",
        help="Keep this left file's pair out of the pooled figures (repeatable)",
    )
    for option in _flagged(mode):
        add_flag(folders, option)
    parser.set_defaults(run=_compare, mode=mode.name)


def _flagged(mode: Mode) -> list[OptionKey]:
    return [*flagged_keys(), *option_keys(mode)]


def _compare(arguments: argparse.Namespace) -> int:
    outcome = run_job(_job(arguments), arguments)
    if outcome is None:
        return 0
    print(outcome.describe(), file=sys.stderr)
    print_path(outcome.folder)
    return outcome.exit_code


def _job(arguments: argparse.Namespace) -> Job:
    options, modes = _flagged(MODES[arguments.mode]), [arguments.mode]
    if arguments.plan is not None:
        flags = {"left": "--left", "right": "--right", "hold_out": "--hold-out"}
        for name, flag in (flags | {each.name: flag_of(each) for each in options}).items():
            if getattr(arguments, name) is not None and name not in Bounds.model_fields:
                raise InputError(f"{flag} does not go with --plan; set it in the plan")
        return job_from_plan_file(
            arguments.plan, modes, arguments.output, **given_keys(arguments, options)
        )
    if None in (arguments.left, arguments.right, arguments.output):
        raise InputError("give --plan FILE, or all of --left DIR --right DIR --output DIR")
    held_out = assignments("--hold-out", arguments.hold_out)
    return job_from_folders(
        *(arguments.left, arguments.right, arguments.output, modes, _PLACE),
        held_out=[{"left": name, "reason": reason} for name, reason in held_out.items()],
        **given_keys(arguments, options),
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
    identity_keys = ("kind", *IDENTITY_KEYS[arguments.kind])
    table = {
        "run_id": arguments.run_id,
        "source_id": arguments.source_id,
        "identity": {key: getattr(arguments, key) for key in identity_keys},
        "arguments": assignments("--argument", arguments.argument),
    }
    provenance = validate(RunDescription, table, _PLACE).provenance()
    author_manifest(arguments.artifacts, arguments.output, provenance)
    print_path(arguments.output)
    return 0
