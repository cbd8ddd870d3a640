"""The three comparisons: pure functions from two transcripts to a result."""
