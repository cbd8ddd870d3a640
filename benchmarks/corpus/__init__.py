"""Seeded, invented corpora with the statistics of real ones."""
