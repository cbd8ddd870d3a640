"""The Snakemake driver: what the Snakefile calls, and what its jobs run."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_BUNDLED = _PACKAGE / "bundled"

# The packaged Snakefile, or the checkout's when the package runs from its source.
SNAKEFILE = (_BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parents[1]) / "Snakefile"
