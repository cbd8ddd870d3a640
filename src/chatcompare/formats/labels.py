"""Speakers' names at the start of lines of plain text, as in `Speaker 1: hello`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from chatcompare.formats.speakers import NO_SPEAKER

_LABEL = re.compile(r"\s*+[\[*]?([^\W\d_][\w.'’-]*+(?: [\w.'’-]++){0,3})\]?(?::(?!\S)|：)")
_NUMBERED = re.compile(r"(?i:speaker|spk)(?:[ _]?\d+|[ _][A-Z])")


def with_speakers(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each line's speaker, and its text. A line with no label goes on with the speaker before.

    A sentence too can begin `Listen:`. So unless it is a numbered speaker, a name counts only in
    a file in which most lines begin with a name that recurs.
    """
    labels = list(map(_LABEL.match, lines))
    times = Counter(label[1] for label in labels if label)
    recurring = {name for name, count in times.items() if count > 1}
    names = set(filter(_NUMBERED.fullmatch, times))
    if 2 * sum(map(times.__getitem__, recurring)) > sum(bool(line.strip()) for line in lines):
        names |= recurring | set(filter(_is_capitalised, times))
    speaker = NO_SPEAKER
    for line, label in zip(lines, labels, strict=True):
        if label and label[1] in names:
            speaker = label[1]
            yield speaker, line[label.end() :]
        else:
            yield speaker, line


def _is_capitalised(name: str) -> bool:
    return all(word[0].isupper() or word[0].isdigit() for word in name.split())
