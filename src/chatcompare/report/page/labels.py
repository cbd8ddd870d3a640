"""Puts the sides' labels into our own sentences, which speak of the left and the right."""

import re
from collections.abc import Mapping

from chatcompare.report.page.embedding import clipped

Labels = Mapping[str, str]

_LONGEST = 100
_LONGEST_REASON = 5000  # A refusal lists up to 20 faulty lines.
_COUNTED = r"word|file|phone|speaker|utterance|recording|character|mixed unit"
# A bare "right" may mean correct, and "left" omitted. Quoted text is the user's.
_SIDE = re.compile(
    r"""(?<!\w)(?:'[^']*'|"[^"]*")"""
    r"|(?<!\S)[Tt]he (left|right)(?: side)?(?=$|[\s,;:)']|\.(?!\w))"
    rf"|(?<!\S)([Ll]eft|[Rr]ight)(?= (?:{_COUNTED}|and \d|%\w))"
    r"|\b([Rr]ight)(?= (?:-|minus) left\b)|(?:(?<=ight - )|(?<=ight minus ))(left)\b"
)


def short_labels(labels: Labels) -> dict[str, str]:
    return {side: clipped(label, _LONGEST) for side, label in labels.items()}


def labelled_reason(reason: str, labels: Labels, *files: str) -> str:
    """Why a pair is unpairable. The names of its files stay as they are."""
    pieces = re.split(f"({'|'.join(map(re.escape, files))})", clipped(reason, _LONGEST_REASON))
    pieces[::2] = [labelled(each, labels) for each in pieces[::2]]
    return "".join(pieces)


def labelled(text: str, labels: Labels) -> str:
    def replaced(match: re.Match[str]) -> str:
        side = match[match.lastindex].lower() if match.lastindex else ""
        return match[0] if labels.get(side, side) == side else labels[side]

    return _SIDE.sub(replaced, text)
