"""Keeps Snakemake's Slurm plugin from waiting for ever, or from running the wrong batch."""

import os
import shlex
import shutil
import subprocess
from contextlib import suppress

from chatcompare.errors import InputError
from chatcompare.files import printable, replacing, write_bytes
from chatcompare.pipeline.workflow.invocation import Invocation
from chatcompare.pipeline.workflow.work_files import WORK

# The plugin takes `CANCELLED by UID`, and `PREEMPTED` with no requeue, for a running job. It finds
# its status commands on the PATH, where this script reports both as cancelled, so they are retried.
_STATUS_SCRIPT = """#!/bin/sh
states=$({query}) || exit
printf '%s\\n' "$states" | sed -E 's/[|](CANCELLED by [^|]*|PREEMPTED)([|]|$)/|CANCELLED\\2/'
"""
# With no accounting, `sacct` lists no job, yet the plugin polls it, with the jobs' name last.
# It also asks with `-j` why a job failed, which only accounting knows.
_QUEUE_FOR_ACCOUNTS = """
case "$*" in (*JobIdRaw,State*) ;; (-j*) exit ;; (*) exec {sacct} "$@" ;; esac
for name; do :; done
{squeue} --noheader --states=all --format='%i|%T' --name "$name"
"""


def prepare(started: Invocation) -> None:
    for text in (os.getcwd(), *started.typed_config):
        _check_survives_a_shell(text)
    if started.garbles_array_jobs:
        raise InputError(
            "--slurm-array-jobs: with slurm-pass-command-as-script, which config/slurm sets, the "
            "plugin would run the first batch in every task; leave one of the two out"
        )
    folder = os.path.abspath(f"{WORK}/bin")
    others = os.pathsep.join(each for each in os.get_exec_path() if each != folder)
    found = {name: shutil.which(name, path=others) for name in ("sacct", "squeue")}
    programs = {name: shlex.quote(path) for name, path in found.items() if path}
    queries = {name: f'{program} "$@"' for name, program in programs.items()}
    if len(programs) == len(found) and _lacks_accounting():
        queries["sacct"] = _QUEUE_FOR_ACCOUNTS.format(**programs)
    os.makedirs(folder, exist_ok=True)
    for name, query in queries.items():
        with replacing(f"{folder}/{name}") as path:
            write_bytes(path, os.fsencode(_STATUS_SCRIPT.format(query=query)))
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
    with suppress(OSError):
        config = subprocess.run(["scontrol", "show", "config"], capture_output=True, check=False)
        return config.returncode == 0 and b"accounting_storage/slurmdbd" not in config.stdout
    return False
