"""`chatcompare workflow`: the packaged Snakemake workflow, from any folder."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from chatcompare.cli.arguments import Commands


def register(commands: Commands) -> None:
    commands.add_parser("workflow", help="run the Snakemake workflow; takes Snakemake's arguments")


def snakefile() -> Path:
    """The packaged Snakefile, or the checkout's when the package runs from its source."""
    package = Path(__file__).parent.parent
    packaged = package / "bundled" / "Snakefile"
    return packaged if packaged.exists() else package.parent.parent / "Snakefile"


def run(arguments: Sequence[str]) -> int:
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(snakefile()), *arguments]
    os.execv(sys.executable, command)
