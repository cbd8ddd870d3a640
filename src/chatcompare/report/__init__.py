"""Aggregates, statistics, tables and the review page."""
