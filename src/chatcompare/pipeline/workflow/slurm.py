"""What Snakemake and its Slurm plugin would leave a user waiting on."""

import subprocess
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from chatcompare.errors import InputError
from chatcompare.files import printable


def check_survive_a_shell(texts: Iterable[str]) -> None:
    """Snakemake quotes a remote job's arguments as Python would, and hands them to a shell."""
    for text in texts:
        quoted = repr(text)
        if quoted[1:-1] != text or (quoted[0] == '"' and set(text) & set("$`")):
            raise InputError(
                f"{printable(text)}: Snakemake cannot pass this to a cluster job; "
                "work in a folder with a plainer name, and give such paths in a config file"
            )


def avoid_absent_accounting(executor_settings: Any) -> None:
    """The plugin polls `sacct` wherever it is installed, for ever if the cluster keeps no books."""
    if getattr(executor_settings, "status_command", None) != "sacct":
        return
    with suppress(OSError):
        config = subprocess.run(["scontrol", "show", "config"], capture_output=True, check=False)
        if config.returncode == 0 and b"accounting_storage/slurmdbd" not in config.stdout:
            executor_settings.status_command = "squeue"
