"""One invented recording, which depends on nothing but its kind, number and length."""

from functools import cache

import numpy as np

from benchmarks.corpus.kinds import KINDS
from benchmarks.corpus.notation import Side
from benchmarks.corpus.speech import revise, speak
from benchmarks.corpus.vocabulary import Vocabulary


class Recording:
    def __init__(self, kind: str, number: int, words: int) -> None:
        self.name, self.number = f"rec{number:05}", number
        chance = np.random.default_rng([number, *kind.encode()])
        speech = speak(KINDS[kind], words, chance)
        self.left = Side(speech, _vocabulary(kind), is_left=True)
        self.right = Side(revise(KINDS[kind], speech, chance), _vocabulary(kind), is_left=False)

    def chat(self, side: Side) -> str:
        return side.chat(self.name, self.number)

    def pair_files(self) -> dict[str, str]:
        return {
            f"left/{self.name}.cha": self.chat(self.left),
            f"right/{self.name}.cha": self.chat(self.right),
        }


@cache
def _vocabulary(kind: str) -> Vocabulary:
    return Vocabulary(KINDS[kind])
