"""Reads a group's short files as one transcript, which shares out numpy's cost per call."""

from contextlib import suppress

from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.pipeline.model import Loaded


def read_together(group: list[Loaded], lexicon: Lexicon) -> list[Transcript] | None:
    """The items' first files as one transcript, their second files as another, and so on.

    None if there is only one item or any file is refused: each must then be read alone.
    """
    files = [data for each in group for data in each.contents if isinstance(data, bytes)]
    sides = len(group[0].contents)
    if len(group) > 1 and len(files) == sides * len(group):
        with suppress(ChatError):
            return [Transcript(files[side::sides], lexicon) for side in range(sides)]
    return None
