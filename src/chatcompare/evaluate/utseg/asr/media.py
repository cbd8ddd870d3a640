"""The name in the @Media header."""

import re
from pathlib import PurePosixPath

from chatcompare.chat.document import Document
from chatcompare.errors import InputError
from chatcompare.files import printable

_NAME_IN_HEADER = re.compile(r'"[^"]*"|[^,]*')
_WRITABLE = re.compile(r'"[^"\r\n]+"|[^,"\r\n]+')


def media_stem(media_name: str) -> str:
    """What a run writes for this media file: its name without folder or last extension."""
    file = PurePosixPath(printable(media_name)).name
    stem = file.rpartition(".")[0] or file
    if stem != stem.strip() or not _WRITABLE.fullmatch(stem):
        raise InputError(
            f"--media-name {media_name!r}: no document can be built: a name in @Media cannot be "
            'empty, start or end with a space, or hold a line break, a comma or a "'
        )
    return stem


def media_name_in(document: Document) -> str | None:
    matches = (_NAME_IN_HEADER.match(header.body) for header in document.headers("Media"))
    return next((match[0].strip() for match in matches if match), None)
