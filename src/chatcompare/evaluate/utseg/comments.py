"""Sets aside the comments that batchalign3 generates, which differ from run to run."""

import re
from typing import NamedTuple

from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.document import Document, Entry, Header
from chatcompare.chat.transcript import naming

_STAMP_OPENING = re.compile(r"\[(?:fc-)?ba3 ")
_WARNINGS = (
    re.compile(r"fc-ba3 \S+, ASR engine (.+)\. Unchecked output of ASR model, DO NOT USE\."),
    re.compile(
        r"Batchalign \S+, ASR Engine (.+)\. Unchecked output of ASR model(?:, DO NOT USE)?\."
    ),
)


class Comparable(NamedTuple):
    """`lines` are headers and whole utterances. `set_aside` describes the comments left out."""

    lines: list[Entry]
    set_aside: list[dict[str, str]]


def without_generated_comments(document: Document, name: str) -> Comparable:
    comparable = Comparable([], [])
    with naming(name):
        for entry in document.entries:
            if generated := _generated(entry):
                comparable.set_aside.append(generated)
            else:
                comparable.lines.append(entry)
    return comparable


def _generated(entry: Entry) -> dict[str, str] | None:
    if not (isinstance(entry, Header) and entry.name.lower() == "comment"):
        return None
    text = entry.body.replace("\n\t", " ")
    if opening := _STAMP_OPENING.match(text):
        try:
            return {"kind": "stamp", "command": _stamp_command(text[opening.end() :])}
        except ValueError as fault:
            raise ChatError(entry.line, f"damaged stamp: {fault}") from None
    for form in _WARNINGS:
        if warning := form.fullmatch(text):
            return {"kind": "unchecked_asr_warning", "engine": warning[1]}
    return None


def _stamp_command(stamp: str) -> str:
    """Check `COMMAND | KEY=VALUE ; KEY=VALUE | TIME]`, in which the fields are optional."""
    if not stamp.endswith("]"):
        raise ValueError("it does not end in ']'")
    command, _, rest = stamp[:-1].partition(" |")
    if not command.strip():
        raise ValueError("it names no command")
    if not rest.startswith(" "):
        raise ValueError("' | ' must follow the command")
    fields, has_fields, time = rest[1:].partition(" | ")
    if not (time if has_fields else fields).strip():
        raise ValueError("it has no time")
    keys = set()
    for field in fields.split(" ; ") if has_fields else ():
        key, equals, _ = field.partition("=")
        if not (key and equals):
            raise ValueError(f"the field {field!r} is not KEY=VALUE")
        if key in keys:
            raise ValueError(f"the key {key!r} is repeated")
        keys.add(key)
    return command
