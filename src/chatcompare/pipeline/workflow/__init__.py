"""The Snakemake driver: what the Snakefile calls, and what its jobs run."""
