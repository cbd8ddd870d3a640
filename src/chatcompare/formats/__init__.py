"""Converts what recognisers, aligners and diarizers write to CHAT: a file for each format."""
