"""Keeps Snakemake's Slurm plugin from waiting for ever, or from running the wrong batch."""

import os
import shlex
import shutil
import subprocess
from contextlib import suppress
from typing import Any

from chatcompare.errors import InputError
from chatcompare.files import printable, replacing, write_bytes
from chatcompare.pipeline.workflow.work_files import WORK

# The plugin takes `CANCELLED by UID`, and `PREEMPTED` with no requeue, for a running job. It finds
# its status commands on the PATH, where this script reports both as cancelled, so they are retried.
_STATUS_SCRIPT = """#!/bin/sh
states=$({program} "$@") || exit
printf '%s\\n' "$states" | sed -E 's/[|](CANCELLED by [^|]*|PREEMPTED)([|]|$)/|CANCELLED\\2/'
"""


def prepare(settings: Any, typed_config: list[str]) -> None:
    """`settings` are those of the executor, which need not be Slurm's."""
    for text in (os.getcwd(), *typed_config):
        _check_survives_a_shell(text)
    if not hasattr(settings, "status_command"):
        return
    if settings.array_jobs and settings.pass_command_as_script:
        raise InputError(
            "--slurm-array-jobs: with slurm-pass-command-as-script, which config/slurm sets, the "
            "plugin would run the first batch in every task; leave one of the two out"
        )
    if settings.status_command == "sacct" and _lacks_accounting():
        settings.status_command = "squeue"
    folder = os.path.abspath(f"{WORK}/bin")
    others = os.pathsep.join(each for each in os.get_exec_path() if each != folder)
    os.makedirs(folder, exist_ok=True)
    for name in ("sacct", "squeue"):
        if program := shutil.which(name, path=others):
            with replacing(f"{folder}/{name}") as path:
                write_bytes(path, os.fsencode(_STATUS_SCRIPT.format(program=shlex.quote(program))))
                os.chmod(path, 0o755)
    os.environ["PATH"] = folder + os.pathsep + others


def _check_survives_a_shell(text: str) -> None:
    """Snakemake quotes a remote job's arguments as Python would, and hands them to a shell."""
    quoted = repr(text)
    if quoted[1:-1] != text or (quoted[0] == '"' and set(text) & set("$`")):
        raise InputError(
            f"{printable(text)}: Snakemake cannot pass this to a cluster job; "
            "work in a folder with a plainer name, and give such paths in a config file"
        )


def _lacks_accounting() -> bool:
    """The plugin polls `sacct` wherever it is installed, though it then lists no job."""
    with suppress(OSError):
        config = subprocess.run(["scontrol", "show", "config"], capture_output=True, check=False)
        return config.returncode == 0 and b"accounting_storage/slurmdbd" not in config.stdout
    return False
