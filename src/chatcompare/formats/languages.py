"""Language codes and names as the three letters that CHAT uses."""

import re
from functools import cache

UNDETERMINED = "und"
_OPENING = b"@UTF8\n@Begin\n@Languages:\t"
_UNKNOWN = _OPENING + UNDETERMINED.encode() + b"\n"
_LANGUAGES = re.compile(rb"(?:\A|[\r\n])@Languages:[ \t]*+([a-z][a-z, ]*+)", re.IGNORECASE)
# Whisper's names that ISO 639 writes otherwise.
_OTHER_NAMES = {"greek": "ell", "mandarin": "cmn", "cantonese": "yue"}


@cache
def chat_language(written: str) -> str:
    """`fr`, `fr-CA`, `fra` and `French` all give `fra`. Gives "" for what is no language."""
    name = written.strip().lower()
    if name in _OTHER_NAMES:
        return _OTHER_NAMES[name]
    code = re.split("[-_]", name)[0]
    if re.fullmatch("[a-z]{3}", code):
        return code
    from iso639 import Lang
    from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

    try:
        return str(Lang(code if len(code) == 2 else name.title()).pt3)
    except DeprecatedLanguageValue as error:
        return chat_language(error.change_to) if error.change_to else ""
    except InvalidLanguageValue:
        return ""


def sharing_language(one: bytes, other: bytes) -> tuple[bytes, bytes]:
    """Two CHAT files, of which one that does not know its language has taken the other's."""
    return _with_language_of(one, other), _with_language_of(other, one)


def _with_language_of(chat: bytes, other: bytes) -> bytes:
    if chat.startswith(_UNKNOWN) and (stated := _LANGUAGES.search(other)):
        return _OPENING + stated[1] + b"\n" + chat[len(_UNKNOWN) :]
    return chat
