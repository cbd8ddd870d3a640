"""Aligns the words of two transcripts, where a stretch of speech may be read in several ways."""
