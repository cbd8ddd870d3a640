"""Finds the headers and tiers in files' bytes, without reading inside them."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import (
    Bools,
    Ints,
    byte_table,
    ending_in,
    gaps,
    ranges,
    slices,
    where,
    where_sparse,
)
from chatcompare.chat.diagnostics import LINE_BITS, MISSING_END, ChatError, Warnings
from chatcompare.chat.headers import Headers
from chatcompare.chat.tier_text import BLOCK_BYTES, TIER_START, joined_tiers
from chatcompare.files import TOO_LARGE
from chatcompare.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, megabytes

HEADER, MAIN, DEPENDENT, CONTINUATION, BLANK = b"@*%\t\n"

# A tab before `*CHI: ` may continue a comment that quotes a line, but never a main tier.
_INDENTED_TIER = re.compile(r"\s+(?=[*%][^\s:]+:\t)|[^\S\t]\s*(?=[*%][^\s:]+:\s|@End\s*$)")
_INDENTED_UTTERANCE = re.compile(r"\s+(?=\*[^\s:]+:\s)")
_LABEL = re.compile(r"[@*%]([^:\t\n]*):?\s*")
_LOWER_CASE = int.from_bytes(b"\0   ", "little")  # Sets the case bit of three letters.
_ENDS_LABEL = byte_table(*b": \t\n")
_OPENS_ENTRY = byte_table(HEADER, MAIN, DEPENDENT)


class Tiers(NamedTuple):
    """The dependent tiers of one name, at most one an utterance."""

    utterances: Ints
    lines: Ints
    texts: Iterator[bytes]  # Their bodies, joined.
    repeated: Ints  # Utterances that have the tier more than once.


class Layout:
    """Files as *entries*: each header or tier with its continuation lines.

    `file_entries` says where each file's entries start.
    """

    def __init__(self, files: Sequence[bytes]) -> None:
        self.warnings = Warnings()
        texts = list(map(_checked_text, files))
        # The padding lets every line be found, and every label be read, without a special case.
        self._data = b"\n".join([b"", *texts, b" " * BLOCK_BYTES])
        self._bytes = np.frombuffer(self._data, np.uint8)
        self._find_entries(np.cumsum([1, *(len(text) + 1 for text in texts)]))
        self.utterance_entries = where(self.kinds == MAIN)
        self.headers = self._read_headers()

    def _find_entries(self, file_starts: Ints) -> None:
        starts = where_sparse(self._bytes == BLANK) + 1
        first_lines = starts.searchsorted(file_starts)
        files = np.arange(len(first_lines) - 1)
        lines = ranges((files << LINE_BITS) + 1, gaps(first_lines))
        if len(self._data) > MAX_LINE_BYTES:
            for line in lines[gaps(starts) > MAX_LINE_BYTES + 1][:1].tolist():
                limit = megabytes(MAX_LINE_BYTES)
                raise ChatError(line, f"the line is longer than the limit of {limit}")
        kinds = self._bytes.take(starts[:-1])
        if kinds.tobytes().translate(None, b"@*%\n"):
            self._classify_other_lines(starts, kinds, lines)
        listed = kinds.tobytes()
        for first, end in pairwise(first_lines.tolist()):
            _check_beginning(listed[first:end], int(lines[first]))
        opening = where(_OPENS_ENTRY.take(kinds))
        self.kinds = kinds.take(opening)
        self.lines = lines.take(opening)
        self.file_entries = opening.searchsorted(first_lines)
        self._starts = starts.take(opening)
        self._ends = ending_in(self._starts[1:], starts[-1])

    def _classify_other_lines(self, starts: Ints, kinds: Ints, lines: Ints) -> None:
        """Settle, in place, the lines that are neither an entry's first nor plainly its next."""
        second = self._bytes.take(starts[:-1] + 1)
        plain = (kinds == CONTINUATION) & (second > ord(" ")) & ~_OPENS_ENTRY.take(second)
        entry_above = np.maximum.accumulate(np.arange(len(kinds)) * _OPENS_ENTRY.take(kinds))
        for index in where(~(plain | _OPENS_ENTRY.take(kinds) | (kinds == BLANK))).tolist():
            line = self._data[starts[index] : starts[index + 1]].decode()
            if line.isspace():
                kinds[index] = BLANK
            elif indent := _INDENTED_TIER.match(line) or (
                kinds[entry_above[index]] == MAIN and _INDENTED_UTTERANCE.match(line)
            ):
                kinds[index] = ord(line[indent.end()])
                starts[index] += len(indent[0].encode())
                self.warnings.add("indented_tier", [int(lines[index])])
            elif line[0].isspace():
                kinds[index] = CONTINUATION
            else:
                raise ChatError(
                    int(lines[index]),
                    f"the line {line.strip()[:40]!r} is of no known kind: "
                    "a CHAT line starts with @, *, % or a tab",
                )

    def _read_headers(self) -> list[Headers]:
        entries = where(self.kinds == HEADER)
        of_files = slices(
            list(zip(entries.tolist(), self.texts(entries), strict=True)),
            entries.searchsorted(self.file_entries),
        )
        kinds = self.kinds.tobytes()
        found = []
        for of_file, end in zip(of_files, self.file_entries[1:].tolist(), strict=True):
            headers = Headers()
            for entry, text in of_file:
                if headers.add(text) == b"end" and (late := kinds.find(MAIN, entry, end)) >= 0:
                    cause = f"an utterance follows the @End of line {self.lines[entry]}"
                    raise ChatError(int(self.lines[late]), cause)
            if b"end" not in headers.bodies:
                self.warnings.add(MISSING_END, [int(self.lines[end - 1])])
            found.append(headers)
        return found

    def texts(self, entries: Ints) -> list[bytes]:
        data = self._data
        starts, ends = self._starts.take(entries).tolist(), self._ends.take(entries).tolist()
        return [data[start:end] for start, end in zip(starts, ends, strict=True)]

    def main_tiers(self) -> Iterator[bytes]:
        """All of them, joined, with `TIER_START` in place of each `*`."""
        entries = self.utterance_entries
        return joined_tiers(
            self._data, self._starts.take(entries), self._ends.take(entries), TIER_START
        )

    @cached_property
    def owners(self) -> Ints:
        """For each entry, the utterance that it is part of, or -1 if a header comes between."""
        is_head = self.kinds != DEPENDENT
        is_head[self.file_entries[:-1]] = True
        heads = where(is_head)
        is_main = self.kinds.take(heads) == MAIN
        return np.where(is_main, is_main.cumsum() - 1, -1).repeat(
            gaps(ending_in(heads, len(is_head)))
        )

    def tiers(self, name: bytes, only: Ints | None = None) -> Tiers:
        """The usable tiers with this three-letter name, of all utterances or `only` some."""
        entries = where(self._labelled(name))
        owners = self.owners.take(entries)
        orphaned = owners < 0
        repeated = (np.bincount(owners + 1).take(owners + 1) > 1) & ~orphaned
        usable = ~(orphaned | repeated)
        if not usable.all():
            self.warnings.add("orphan_tier", self.lines[entries[orphaned]].tolist())
            self.warnings.add("repeated_tier", self.lines[entries[repeated]].tolist())
        if only is not None:
            usable &= np.bincount(only, minlength=len(self.utterance_entries) + 1).take(owners) > 0
        entries = entries[usable]
        # The label's last letter and its colon make room for the mark and a space.
        starts = self._starts.take(entries) + len(name)
        texts = joined_tiers(self._data, starts, self._ends.take(entries), TIER_START + b" ")
        return Tiers(owners[usable], self.lines.take(entries), texts, owners[repeated])

    def _labelled(self, name: bytes) -> Bools:
        wanted = int.from_bytes(b"%" + name, "little")
        labels = np.ndarray(len(self._data) - 3, "<u4", self._data, strides=(1,))[self._starts]
        ends_label = _ENDS_LABEL.take(self._bytes.take(self._starts + 4))
        found: Bools = (labels | _LOWER_CASE == wanted) & ends_label
        return found


def split_entry(text: bytes) -> tuple[str, str]:
    """An entry's label, without its first character, and its body, without blank lines."""
    entry = "\n\t".join(filter(None, map(str.strip, text.decode().split("\n"))))
    label = _LABEL.match(entry)
    assert label is not None
    return label[1].strip(), entry[label.end() :]


def _check_beginning(kinds: bytes, first_line: int) -> None:
    if HEADER not in kinds and MAIN not in kinds:
        raise ChatError(first_line, "this is not a CHAT file: it has no header and no utterance")
    blank = len(kinds) - len(kinds.lstrip(b"\n"))
    if kinds[blank] == CONTINUATION:
        raise ChatError(first_line + blank, "an indented line has no line above it to continue")


def _checked_text(data: bytes) -> bytes:
    """The file as UTF-8 with LF line ends."""
    if len(data) > MAX_FILE_BYTES:
        raise ChatError(1, TOO_LARGE)
    data = data.removeprefix(BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    fault = data.find(b"\0")
    if fault < 0 and not data.isascii():
        try:
            data.decode()
        except UnicodeDecodeError as error:
            fault = error.start
    if fault >= 0:
        line = data.count(b"\n", 0, fault) + 1
        raise ChatError(line, "the file is not UTF-8 text; save it as UTF-8")
    return data
