"""Reads a transcript with rustling at its fastest on one core: lenient, and with no %mor."""

from collections import defaultdict
from pathlib import Path

from rustling.chat import CHAT  # type: ignore[import-not-found]

_PUNCTUATION = frozenset({".", "?", "!", ",", "‡", "„", "+...", "+/.", "+//.", '+"/.', '+".'})


def words_by_speaker(file: Path) -> dict[str, str]:
    chat = CHAT.from_files([str(file)], strict=False, parallel=False, mor_tier=None, gra_tier=None)
    words: defaultdict[str, list[str]] = defaultdict(list)
    for utterance in chat.utterances():
        if speaker := utterance.participant:
            words[speaker] += [
                w for token in utterance.tokens if (w := token.word) not in _PUNCTUATION
            ]
    return {speaker: " ".join(said).lower() for speaker, said in words.items() if said}
