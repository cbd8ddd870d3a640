"""What a file's headers say."""

from functools import cached_property

from chatcompare.chat.words import visible

# The corpus that the `@ID` headers of a file name if we converted it from another format.
CONVERTED_CORPUS = "chatcompare"

# A comment that says that equal speaker codes in two files need not be one person.
ARBITRARY_CODES = "Speaker codes are arbitrary"
# And one that says that conversion supplied every terminator.
UNPUNCTUATED = "The source has no sentence punctuation"

_TAB = ord("\t")


class Headers:
    def __init__(self) -> None:
        self.bodies: dict[bytes, list[bytes]] = {}  # By lower-case name.

    def add(self, text: bytes) -> bytes:
        """Keep a whole header, and give its name."""
        label, _, body = text.partition(b":")
        if _TAB in label:
            label, _, body = text.partition(b"\t")
        if not label.isascii():
            label = visible(label.decode()).encode()
        name = label[1:].strip().lower()
        self.bodies.setdefault(name, []).append(body)
        return name

    def _texts(self, name: bytes) -> list[str]:
        return [visible(body.decode()) for body in self.bodies.get(name, ())]

    @cached_property
    def is_ca(self) -> bool:
        return any("CA" in _entries(body.upper()) for body in self._texts(b"options"))

    @property
    def is_converted(self) -> bool:
        return any(body.split("|")[1:2] == [CONVERTED_CORPUS] for body in self._texts(b"id"))

    def _has_comment(self, text: str) -> bool:
        return text.encode() in map(bytes.strip, self.bodies.get(b"comment", ()))

    @cached_property
    def has_arbitrary_codes(self) -> bool:
        return self._has_comment(ARBITRARY_CODES)

    @property
    def is_unpunctuated(self) -> bool:
        return self._has_comment(UNPUNCTUATED)

    @property
    def media(self) -> str:
        """The name of the recording, or ""."""
        return next((body.partition(",")[0].strip() for body in self._texts(b"media")), "")

    @cached_property
    def languages(self) -> list[str]:
        return [code for body in self._texts(b"languages") for code in _entries(body.lower())]

    @cached_property
    def participants(self) -> dict[str, str]:
        """Each speaker in `@Participants`, with their role or ""."""
        entries = [
            each.split() for body in self._texts(b"participants") for each in body.split(",")
        ]
        return {entry[0]: entry[-1] if entry[1:] else "" for entry in entries if entry}

    def role_of(self, speaker: str) -> str:
        """The speaker's role from `@Participants`, or else from `@ID`, or else ""."""
        return self.participants.get(speaker) or self._roles_in_ids.get(speaker, "")

    @cached_property
    def _roles_in_ids(self) -> dict[str, str]:
        records = (body.split("|") for body in reversed(self._texts(b"id")))
        return {each[2].strip(): " ".join(each[7].split()) for each in records if len(each) > 7}


def _entries(body: str) -> list[str]:
    return body.replace(",", " ").split()
