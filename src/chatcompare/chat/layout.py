"""Finds the headers and tiers in files' bytes, without reading inside them."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from functools import cached_property
from io import BytesIO
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import (
    Ints,
    are_among,
    byte_table,
    ending_in,
    gaps,
    ranges,
    slices,
    where,
    where_sparse,
)
from chatcompare.chat.bullets import WINDOW_BYTES, closing_bullets
from chatcompare.chat.diagnostics import (
    FAULTS_KEPT,
    LINE_BITS,
    MISSING_END,
    ChatError,
    Fault,
    Warnings,
    quoted,
    refuse,
)
from chatcompare.chat.digits import parse_numbers
from chatcompare.chat.headers import Headers
from chatcompare.chat.tier_text import BLOCK_BYTES, TIER_START, joined_tiers
from chatcompare.chat.words import visible
from chatcompare.files import TOO_LARGE
from chatcompare.limits import MAX_FILE_BYTES, MAX_ITEMS, MAX_LINE_BYTES, megabytes

HEADER, MAIN, DEPENDENT, CONTINUATION, BLANK = b"@*%\t\n"

# A tab before `*CHI: ` may continue a comment that quotes a line, but never a main tier.
_INDENTED_TIER = re.compile(r"\s+(?=[*%][^\s:]+:\t)|[^\S\t]\s*(?=[*%][^\s:]+:\s|@End\s*$)")
_INDENTED_UTTERANCE = re.compile(r"\s+(?=\*[^\s:]+:\s)")
_LABEL = re.compile(r"[@*%]([^:\t\n]*):?\s*")
# Each can end a word or a mark, or starts a character of a script that may have no spaces.
_ITEM_BYTES = b" \t\n,;?!<[" + bytes(range(0xE0, 0xF5))
_NOT_UTF8 = "the file is not UTF-8 text; save it as UTF-8"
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

    `file_entries` says where each file's entries start. Whoever reads on must refuse the `faults`.
    """

    def __init__(self, files: Sequence[bytes]) -> None:
        self.warnings = Warnings()
        self.faults: list[Fault] = []
        texts = list(map(_checked_text, files))
        # The padding lets every line be found, and every label be read, without a special case.
        self._data = b"\n".join([b" " * WINDOW_BYTES, *texts, b" " * BLOCK_BYTES])
        self._bytes = np.frombuffer(self._data, np.uint8)
        self._find_entries(np.cumsum([WINDOW_BYTES + 1, *(len(text) + 1 for text in texts)]))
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
            self._check_beginning(listed[first:end], int(lines[first]))
        opening = where(are_among(kinds, _OPENS_ENTRY))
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
            written = self._data[starts[index] : starts[index + 1]].decode()
            line = visible(written)
            if line.isspace():
                kinds[index] = BLANK
            elif line[0] in "@*%":
                kinds[index] = ord(line[0])
                starts[index] += written.encode().index(ord(line[0]))
            elif indent := _INDENTED_TIER.match(line) or (
                kinds[entry_above[index]] == MAIN and _INDENTED_UTTERANCE.match(line)
            ):
                kinds[index] = ord(line[indent.end()])
                starts[index] += written.encode().index(int(kinds[index]))
                self.warnings.add("indented_tier", [int(lines[index])])
            elif line[0].isspace():
                kinds[index] = CONTINUATION
            else:
                kinds[index] = DEPENDENT  # Keeps its text out of the tier above.
                cause = (
                    f"the line {quoted(line)} is of no known kind: "
                    "a CHAT line starts with @, *, % or a tab"
                )
                self.faults.append(Fault(int(lines[index]), cause))
                if len(self.faults) == FAULTS_KEPT:
                    self._check_beginning(kinds.tobytes(), int(lines[0]))
                    refuse(self.faults)

    def _check_beginning(self, kinds: bytes, first_line: int) -> None:
        if HEADER not in kinds and MAIN not in kinds:
            cause = "this is not a CHAT file: it has no header and no utterance"
            raise ChatError(first_line, cause)
        blank = len(kinds) - len(kinds.lstrip(b"\n"))
        if kinds[blank] == CONTINUATION:
            cause = "an indented line has no line above it to continue"
            self.faults.append(Fault(first_line + blank, cause))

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
                if headers.add(text) == b"end" and kinds.find(MAIN, entry, end) >= 0:
                    cause = f"an utterance follows the @End of line {self.lines[entry]}"
                    late = entry + where(self.kinds[entry:end] == MAIN)[:FAULTS_KEPT]
                    self.faults += [Fault(line, cause) for line in self.lines[late].tolist()]
                    break
            if b"end" not in headers.bodies:
                self.warnings.add(MISSING_END, [int(self.lines[end - 1])])
            found.append(headers)
        return found

    def texts(self, entries: Ints) -> list[bytes]:
        data = self._data
        starts, ends = self._starts.take(entries).tolist(), self._ends.take(entries).tolist()
        return [data[start:end] for start, end in zip(starts, ends, strict=True)]

    def main_tiers(self, utterances: Ints | None = None) -> Iterator[bytes]:
        """These or all of them, joined, with `TIER_START` in place of each `*`."""
        entries = self.utterance_entries
        if utterances is not None:
            entries = entries.take(utterances)
        return joined_tiers(
            self._data, self._starts.take(entries), self._ends.take(entries), TIER_START
        )

    def main_tiers_for_words(self) -> Iterator[bytes]:
        """All of them, less the plain bullets that close them, which is quicker than a search."""
        ends = self._ends.take(self.utterance_entries)
        timed, firsts, _ = closing_bullets(self._data, ends)
        ends[timed] = firsts
        return joined_tiers(self._data, self._starts.take(self.utterance_entries), ends, TIER_START)

    def closing_times(self, utterances: Ints) -> tuple[Ints, Ints, Ints]:
        """Which of these end in a plain bullet, and the starts and ends of those bullets."""
        ends = self._ends.take(self.utterance_entries.take(utterances))
        timed, firsts, middles = closing_bullets(self._data, ends)
        starts_ms = parse_numbers(self._data, firsts + 1, middles)
        ends_ms = parse_numbers(self._data, middles + 1, ends.take(timed) - len("\x15\n"))
        assert starts_ms is not None
        assert ends_ms is not None
        return timed, starts_ms, ends_ms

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

    def labelled(self, *names: str) -> Ints:
        """The dependent tiers with the first of these names that their utterance has.

        A name has three or four letters.
        """
        entries = self._labelled(names[0])
        for name in names[1:]:
            if len(others := self._labelled(name)):
                is_free = ~np.isin(self.owners.take(others), self.owners.take(entries))
                entries = np.union1d(entries, others[is_free])
        return entries

    def tiers_holding(self, pattern: re.Pattern[bytes]) -> Ints:
        """The dependent tiers, of any name, in which a match of the pattern starts."""
        offsets = np.fromiter(map(re.Match.start, pattern.finditer(self._data)), np.intp)
        entries = np.unique(self._starts.searchsorted(offsets, "right") - 1)
        found: Ints = entries[self.kinds.take(entries) == DEPENDENT]
        return found

    def tiers(self, entries: Ints, only: Ints | None = None) -> Tiers:
        """The usable ones among these `labelled` tiers, of all utterances or `only` some."""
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
        lines = self.lines.take(entries)
        return Tiers(owners[usable], lines, self.bodies(entries), owners[repeated])

    def bodies(self, entries: Ints) -> Iterator[bytes]:
        """The bodies of `labelled` tiers, joined."""
        # The label's last letter and its colon make room for the mark and a space.
        starts = self._starts.take(entries) + len("mor")
        starts += ~_ENDS_LABEL.take(self._bytes.take(starts + 1))
        return joined_tiers(self._data, starts, self._ends.take(entries), TIER_START + b" ")

    @cached_property
    def _labels(self) -> tuple[Ints, Ints]:
        """The dependent tiers, and the four bytes after the `%` of each, letters in lower case."""
        entries = where(self.kinds == DEPENDENT)
        windows = np.ndarray(len(self._data) - 4, "<u4", self._data, offset=1, strides=(1,))
        return entries, windows[self._starts.take(entries)] | int.from_bytes(b"    ")

    def _labelled(self, name: str) -> Ints:
        entries, labels = self._labels
        wanted = int.from_bytes(name.encode(), "little")
        entries = entries[labels & (1 << 8 * len(name)) - 1 == wanted]
        after = self._bytes.take(self._starts.take(entries) + 1 + len(name))
        found: Ints = entries[_ENDS_LABEL.take(after)]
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
    if len(data) > MAX_ITEMS and len(data) - len(data.translate(None, _ITEM_BYTES)) > MAX_ITEMS:
        raise ChatError(1, f"the file has more items than the limit of {MAX_ITEMS:,}")
    data = data.removeprefix(BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    if b"\r" in data:  # CR CR LF is what converting the line ends twice leaves.
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if (zero := data.find(b"\0")) >= 0:
        raise ChatError(data.count(b"\n", 0, zero) + 1, _NOT_UTF8)
    if not _is_utf8(data):
        lines = (number for number, line in enumerate(BytesIO(data), 1) if not _is_utf8(line))
        refuse(Fault(line, _NOT_UTF8) for line in islice(lines, FAULTS_KEPT))
    return data


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False
