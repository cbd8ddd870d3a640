"""Finds the headers and tiers in a file's bytes, without reading inside them."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Bools, Ints, ending_in, gaps, where, where_sparse
from chatcompare.chat.diagnostics import MISSING_END, ChatError, Warnings
from chatcompare.chat.tier_text import BLOCK_BYTES, TIER_START, joined_tiers
from chatcompare.files import TOO_LARGE
from chatcompare.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, megabytes

HEADER, MAIN, DEPENDENT, CONTINUATION, BLANK = b"@*%\t\n"

# A tab before `*CHI: ` may be a comment that quotes a line; any other indent is a slip.
_INDENTED_TIER = re.compile(r"\s+(?=[*%][^\s:]+:\t)|[^\S\t]\s*(?=[*%][^\s:]+:\s|@End\s*$)")
_LABEL = re.compile(r"[@*%]([^:\t\n]*):?\s*")
_LOWER_CASE = int.from_bytes(b"\0   ", "little")  # Sets the case bit of three letters.
_ENDS_LABEL = np.isin(np.arange(256), list(b": \t\n"))
_OPENS_ENTRY = np.isin(np.arange(256), [HEADER, MAIN, DEPENDENT])


class Tiers(NamedTuple):
    """The dependent tiers of one name, at most one an utterance."""

    utterances: Ints
    lines: Ints
    texts: Iterator[bytes]  # Their bodies, joined.
    repeated: Ints  # Utterances that have the tier more than once.


class Layout:
    """A file as *entries*: each header or tier with its continuation lines."""

    def __init__(self, data: bytes) -> None:
        self.warnings = Warnings()
        # The padding lets every line be found, and every label be read, without a special case.
        self._data = b"".join((b"\n", _checked_text(data), b"\n", b" " * BLOCK_BYTES))
        self._bytes = np.frombuffer(self._data, np.uint8)
        self._find_entries()
        self.utterance_entries = where(self.kinds == MAIN)
        self.headers = self._read_headers()

    def _find_entries(self) -> None:
        starts = where_sparse(self._bytes == BLANK) + 1
        if len(self._data) > MAX_LINE_BYTES:
            for index in where(gaps(starts) > MAX_LINE_BYTES + 1)[:1].tolist():
                limit = megabytes(MAX_LINE_BYTES)
                raise ChatError(index + 1, f"the line is longer than the limit of {limit}")
        kinds = self._bytes.take(starts[:-1])
        others = kinds.tobytes().translate(None, b"@*%\n")
        if others:
            self._classify_other_lines(starts, kinds)
        opening = where(_OPENS_ENTRY.take(kinds))
        if not len(opening) or not kinds.tobytes().translate(None, b"%\t\n"):
            raise ChatError(1, "this is not a CHAT file: it has no header and no utterance")
        if others and (stranded := kinds[: opening[0]].tobytes().find(CONTINUATION)) >= 0:
            raise ChatError(stranded + 1, "an indented line has no line above it to continue")
        self.kinds = kinds.take(opening)
        self.lines = opening + 1
        self._starts = starts.take(opening)
        self._ends = ending_in(self._starts[1:], starts[-1])

    def _classify_other_lines(self, starts: Ints, kinds: Ints) -> None:
        """Settle, in place, the lines that are neither an entry's first nor plainly its next."""
        second = self._bytes.take(starts[:-1] + 1)
        plain = (kinds == CONTINUATION) & (second > ord(" ")) & ~_OPENS_ENTRY.take(second)
        for index in where(~(plain | _OPENS_ENTRY.take(kinds) | (kinds == BLANK))).tolist():
            line = self._data[starts[index] : starts[index + 1]].decode()
            if line.isspace():
                kinds[index] = BLANK
            elif indent := _INDENTED_TIER.match(line):
                kinds[index] = ord(line[indent.end()])
                starts[index] += len(indent[0].encode())
                self.warnings.add("indented_tier", [index + 1])
            elif line[0].isspace():
                kinds[index] = CONTINUATION
            else:
                raise ChatError(
                    index + 1,
                    f"the line {line.strip()[:40]!r} is of no known kind: "
                    "a CHAT line starts with @, *, % or a tab",
                )

    def _read_headers(self) -> dict[bytes, list[bytes]]:
        headers: dict[bytes, list[bytes]] = {}
        entries = where(self.kinds == HEADER)
        for entry, text in zip(entries.tolist(), self.texts(entries), strict=True):
            label, _, body = text.partition(b":")
            if b"\t" in label:
                label, _, body = text.partition(b"\t")
            name = label[1:].strip().lower()
            if name == b"end" and (late := self.kinds[entry:].tobytes().find(MAIN)) >= 0:
                raise ChatError(
                    int(self.lines[entry + late]),
                    f"an utterance follows the @End of line {self.lines[entry]}",
                )
            headers.setdefault(name, []).append(body)
        if b"end" not in headers:
            self.warnings.add(MISSING_END, [int(self.lines[-1])])
        return headers

    def header(self, name: str) -> list[str]:
        """The bodies of the headers with this lower-case name, each on one line."""
        return [" ".join(body.decode().split()) for body in self.headers.get(name.encode(), ())]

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
        heads = where(self.kinds != DEPENDENT)
        is_main = self.kinds.take(heads) == MAIN
        numbers = np.where(is_main, is_main.cumsum() - 1, -1)
        owners = np.full(len(self.kinds), -1)
        owners[heads[0] :] = numbers.repeat(gaps(ending_in(heads, len(owners))))
        return owners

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
