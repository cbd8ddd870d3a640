"""Replays utterance timing recovery: a transcript's words matched to a recogniser's."""

from chatcompare.evaluate.utr.replay import AlignmentCounts, AlignmentReplay, replay_alignment

__all__ = ["AlignmentCounts", "AlignmentReplay", "replay_alignment"]
