"""Language codes and names as the three letters that CHAT uses."""

import re
from functools import cache

UNDETERMINED = "und"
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
