"""Puts the sides' labels into our own sentences, which speak of the left and the right."""

import re
from collections.abc import Mapping

from chatcompare.report.page.embedding import clipped

Labels = Mapping[str, str]

_LONGEST = 100
_COUNTED = r"word|file|phone|speaker|utterance|recording|character|mixed unit"
# A bare "right" may mean correct, and "left" omitted. Quoted text is the user's.
_SIDE = re.compile(
    r"""(?<!\w)(?:'[^']*'|"[^"]*")"""
    r"|(?<!\S)[Tt]he (left|right)(?: side)?(?=$|[\s,;:)']|\.(?!\w))"
    rf"|(?<!\S)([Ll]eft|[Rr]ight)(?= (?:{_COUNTED}|and \d))"
    r"|(?<=\()(right)(?= - left\))|(?<=right - )(left)(?=\))"
)


def short_labels(labels: Labels) -> dict[str, str]:
    return {side: clipped(label, _LONGEST) for side, label in labels.items()}


def labelled(text: str, labels: Labels) -> str:
    def replaced(match: re.Match[str]) -> str:
        side = match[match.lastindex].lower() if match.lastindex else ""
        return match[0] if labels.get(side, side) == side else labels[side]

    return _SIDE.sub(replaced, text)
