"""Measures chatcompare beside its peers. Run `python -m benchmarks --help`."""
