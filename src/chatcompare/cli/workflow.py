"""`chatcompare workflow`: the packaged Snakemake workflow, from any folder."""

import os
import runpy
import sys
from collections.abc import Sequence

from chatcompare.cli.arguments import Commands
from chatcompare.errors import InputError

_SLURM_PROFILE = "config/slurm"


def register(commands: Commands) -> None:
    commands.add_parser("workflow", help="run the Snakemake workflow; takes Snakemake's arguments")


def run(arguments: Sequence[str]) -> int:
    from chatcompare.pipeline.workflow import SNAKEFILE

    command = ["snakemake", "--snakefile", str(SNAKEFILE)]
    for argument in arguments:
        option, equals, value = argument.rpartition("=")
        is_profile = (option if equals else command[-1]) == "--profile"
        if is_profile and value.rstrip("/") == _SLURM_PROFILE and not os.path.exists(value):
            _require_slurm_plugin()
            value = str(SNAKEFILE.parent / _SLURM_PROFILE)
        command.append(option + equals + value)
    # In this process, so that signals and the exit code are Snakemake's own on every system.
    sys.argv = command
    # A user's yaml.py in the working directory must not stand in for the library.
    sys.path[:] = [each for each in sys.path if each not in ("", os.getcwd())]
    runpy.run_module("snakemake", run_name="__main__")
    return 0


def _require_slurm_plugin() -> None:
    from importlib.util import find_spec

    if find_spec("snakemake_executor_plugin_slurm") is None:
        raise InputError(
            f"--profile {_SLURM_PROFILE} needs snakemake-executor-plugin-slurm; "
            "install chatcompare with its extra, `slurm`"
        )
