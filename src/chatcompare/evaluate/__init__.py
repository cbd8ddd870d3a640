"""Evaluators: pure functions from the bytes of artifacts to a result."""
