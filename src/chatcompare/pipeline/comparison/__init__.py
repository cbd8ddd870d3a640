"""Comparing two runs, as a kind of job."""
