"""Analyses files into records."""

from collections.abc import Iterator

import msgspec

from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.lexicon import Lexicon
from chatcompare.chat.transcript import Transcript
from chatcompare.evaluate.l2.results import FileResult
from chatcompare.evaluate.l2.words import analyse
from chatcompare.pipeline.model import Loaded, Unread
from chatcompare.pipeline.reading import read_together
from chatcompare.runs.store import Record


def analyse_files(group: list[Loaded], lexicon: Lexicon) -> Iterator[Record]:
    if together := read_together(group, lexicon):
        results = analyse(together[0])
    else:
        results = [_analyse_alone(each.contents[0], lexicon) for each in group]
    return map(msgspec.msgpack.encode, results)


def _analyse_alone(data: bytes | Unread, lexicon: Lexicon) -> FileResult:
    if isinstance(data, Unread):
        return FileResult(error=f": {data.cause}")
    try:
        return analyse(Transcript(data, lexicon))[0]
    except ChatError as error:
        more = (f"; line {line}: {cause}" for line, cause in error.faults[1:])
        return FileResult(error=f":{error.line}: {error.cause}{''.join(more)}")
