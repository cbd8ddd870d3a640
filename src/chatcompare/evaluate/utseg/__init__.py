"""Applies a run's recorded utterance boundaries again, and compares the result with its output."""

from chatcompare.evaluate.utseg.post_chat import replay_post_chat
from chatcompare.evaluate.utseg.pre_asr import RunOptions, replay_pre_asr, retained_options
from chatcompare.evaluate.utseg.verdict import Replay

__all__ = ["Replay", "RunOptions", "replay_post_chat", "replay_pre_asr", "retained_options"]
